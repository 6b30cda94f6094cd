"""Follows the links that the pages offer to one person."""

import re
from collections import Counter, deque
from html import unescape
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from accounts.models import Player
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.models import Entry, Rating
from tests.club import browser

CANARY = 2873.0
_CANARIES = re.compile(
    r"(?<![\w.,-])("
    + "|".join(str(round(each.shown(CANARY))) for each in DESCRIPTIONS.values())
    + r")(?![\w/-])"
)
_LINK = re.compile(r'<a\s[^>]*?href="([^"]*)"')
# Pages of one route differ by who and what they are about, so a few of each are opened.
_PAGES_A_ROUTE = 4


def plant_canaries():
    """Give every hidden rating one telltale value. Return their owners. The ratings no longer verify."""
    owners = list(Player.objects.filter(privacy="only_me", ratings__games__gte=5).distinct())
    Rating.objects.filter(player__in=owners).update(rating=CANARY)
    for side in "first", "second":
        theirs = Entry.objects.filter(**{f"{side}_id__in": [each.pk for each in owners]})
        theirs.exclude(first_games=None).update(**{f"{side}_rating": CANARY})
    return owners


def crawl(viewer, pages_a_route=_PAGES_A_ROUTE):
    """Return the links that do not open, the pages that show a canary, and the routes that were reached."""
    client, queue, seen = browser(viewer), deque([("/", "the start")]), {"/"}
    broken, leaks, opened = [], [], Counter()
    while queue:
        url, source = queue.popleft()
        route = resolve(urlsplit(url).path).view_name
        if opened[route] >= pages_a_route:
            continue
        opened[route] += 1
        response = client.get(url, follow=True)
        if response.status_code != 200:
            broken.append(f"{response.status_code} for {viewer} at {url}, from {source}")
            continue
        text = (
            response.content.decode(errors="replace") if "spreadsheet" not in response["Content-Type"] else ""
        )
        if _CANARIES.search(text):
            leaks.append(url)
        here = response.redirect_chain[-1][0] if response.redirect_chain else url
        for link in _LINK.findall(text):
            target = urljoin(here, unescape(link)).removeprefix("http://testserver").partition("#")[0]
            if target.startswith("/") and target not in seen:
                seen.add(target)
                queue.append((target, url))
    return broken, leaks, set(opened)


def check_every_link(viewers, pages_a_route=_PAGES_A_ROUTE):
    """Return the routes that were reached, and whether anyone was shown their own canary."""
    owners, routes, is_shown_to_owner = plant_canaries(), set(), False
    for viewer in viewers:
        broken, leaks, reached = crawl(viewer, pages_a_route)
        routes |= reached
        assert broken == []
        if viewer and any(viewer.acts_for(each) for each in owners):
            is_shown_to_owner |= bool(leaks)
        else:
            assert leaks == [], viewer
    return routes, is_shown_to_owner
