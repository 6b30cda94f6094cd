import re

from allauth.account.models import EmailAddress
from django.core import mail

from tests.club import api, browser


def test_links_by_mail_name_the_sites_address_and_not_the_one_that_was_asked(club, settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "filemail://", "http://rooks.example"
    EmailAddress.objects.create(user=club.ana.user, verified=True, email="ana@example.org")

    browser().post("/password/reset/", {"email": "ana@example.org"})
    api().post("/api/v1/auth/reset/", {"email": "ana@example.org"})
    browser(club.ben).post("/settings/email/", {"email": "ben@example.org", "action_add": ""})

    links = [re.search(r"(https?://[^/]+)(/\S+)", each.body).groups() for each in mail.outbox]
    assert [site for site, _path in links] == ["http://rooks.example"] * 3
    assert "password1" in browser().get(links[0][1], follow=True).text
    assert "ben@example.org" in browser(club.ben).get(links[2][1]).text
