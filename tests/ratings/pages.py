"""Reading a page as a person and their browser would."""

import html
import re

from django.utils.html import strip_tags


def words(response):
    return " ".join(html.unescape(strip_tags(response.text.replace("><", "> <"))).split())


def _main(response):
    return response.text.partition("<main")[2].partition("</main>")[0]


def links_of(response):
    return [html.unescape(each) for each in re.findall(r'<a [^>]*href="([^"]+)"', _main(response))]


def fields_of(response):
    """What the page's first form would send, untouched."""
    sent = {}
    for tag in re.findall(r"<input[^>]*>", _main(response).partition("</form>")[0]):
        attributes = {name: html.unescape(value) for name, value in re.findall(r'(\w+)="([^"]*)"', tag)}
        if attributes.get("type") not in ("radio", "checkbox") or " checked" in tag:
            sent[attributes["name"]] = attributes.get("value", "")
    return sent


def told(player, kind):
    return list(player.notices.filter(kind=kind).order_by("pk").values_list("outcome", flat=True))
