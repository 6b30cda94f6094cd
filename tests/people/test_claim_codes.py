import csv
import html
import re
from smtplib import SMTPRecipientsRefused
from unittest.mock import patch
from urllib.parse import unquote

import pytest
from django.core import mail
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.models import Player
from accounts.rate_limits import CLAIM_MAILS
from castles.claim_codes import issue_claim_codes
from castles.claim_mail import queue_claim_mails, set_invitation_email
from castles.membership import end_membership
from castles.tasks import send_claim_mails
from people.erasure import erase_player
from people.merges import propose_merge, undo_merge
from people.personal_data import export_personal_data
from tests.club import browser, later
from tests.forms import form_at, form_in
from tests.product.world import stored_rows
from tests.transfers.import_page import Page

ADDRESS = "kid@example.org"
MOVING_IN = "/c/rooks/moving-in/"


@pytest.fixture(autouse=True)
def _kid_has_an_address(club):
    club.kid.memberships.update(invitation_email=ADDRESS)


@pytest.fixture
def with_mail(settings):
    settings.EMAIL_URL = "filemail://"


def issue(club, channel="slip", player=None):
    chosen = [(player or club.kid).pk]
    return issue_claim_codes(actor=club.olga, castle=club.castle, player_ids=chosen, channel=channel)[0]


def queue(club):
    chosen = [club.kid.pk, club.ana.pk]
    return queue_claim_mails(actor=club.olga, castle=club.castle, player_ids=chosen, site="https://club.test")


def works(path):
    return browser().get(path).status_code == 200


def codes_on(page):
    return re.findall(r'class="code">([^<]+)<', page.text)


def test_a_slips_code_can_be_typed_anyhow_works_once_and_is_not_stored(club):
    [code] = codes_on(form_at(browser(club.olga), MOVING_IN, "Print codes").send())
    assert code.replace(" ", "") not in str(stored_rows())
    phone = browser()

    page = form_at(phone, "/join/", "Continue").send(code=code.lower().replace(" ", "-"), follow=True)
    form_in(page, "that is me").send()

    assert Player.objects.get(user=phone.session["_auth_user_id"]) == club.kid
    assert club.membership(club.kid).invitation_email == ""
    assert "No invitation has that code" in browser().post("/join/", {"code": code}).text


def test_a_code_expires_and_is_not_for_its_issuer_or_past_the_limit_of_wrong_codes(evening, club):
    code = issue(club)
    assert browser(club.olga).post(code.path).status_code == 403
    with later(days=29):
        assert works(code.path)
    with later(days=30):
        assert not works(code.path)
    for _ in range(100):
        browser().post("/join/", {"code": "2222 2222 2222"})
    assert browser().post("/join/", {"code": code.code}).status_code == 429


def test_a_parent_uses_a_code_to_become_the_guardian_and_the_other_codes_stop(club):
    slip, link = issue(club), issue(club, "list")

    form_at(browser(), f"{slip.path}?for=child", "I look after them").send(name="Mum")

    club.kid.refresh_from_db()
    assert (club.kid.guardian.name, club.kid.user) == ("Mum", None)
    assert (club.membership(club.kid).invitation_email, works(link.path)) == ("", False)


def test_reprinting_asks_first_and_stops_only_the_slips_that_it_replaces(club):
    old, link = issue(club), issue(club, "list")
    club.admit(Player.objects.create(name="Newt"))
    olga = browser(club.olga)
    question = form_in(form_at(olga, MOVING_IN, "Print codes").send(), "Replace")

    assert len(codes_on(question.send("who have none"))) == 1
    assert works(old.path)
    assert len(codes_on(question.send("Replace"))) == 2
    assert (works(old.path), works(link.path)) == (False, True)


def test_codes_are_only_for_this_castles_members_with_no_login_or_guardian(club):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.ana))
    far = club.admit(Player.objects.create(name="Far"), club.elsewhere)
    request = {"castle": club.castle, "player_ids": [club.ana.pk, ward.pk, far.pk], "channel": "slip"}
    assert issue_claim_codes(actor=club.olga, **request) == []
    with pytest.raises(PermissionDenied):
        issue_claim_codes(actor=club.ana, **request)


def test_the_list_of_links_has_a_mailto_and_a_csv_in_which_a_name_stays_text(club):
    Player.objects.filter(pk=club.kid.pk).update(name="=Zoë & <b>")

    page = form_at(browser(club.olga), MOVING_IN, "Send links").send("Send links").text

    text = unquote(html.unescape(re.search(r'href="data:text/csv;charset=utf-8,([^"]+)"', page)[1]))
    [row] = csv.DictReader(text.removeprefix("\ufeff").splitlines())
    assert (row["name"], row["email"], works(row["link"])) == ("'=Zoë & <b>", ADDRESS, True)
    assert row["link"] in unquote(re.search(rf'href="mailto:{ADDRESS}\?([^"]+)"', page)[1])
    assert "& <b>" not in page


def test_the_worker_mails_a_working_link_once_however_often_it_is_asked_for(club, with_mail):
    olga = browser(club.olga)
    form = form_in(form_at(olga, MOVING_IN, "Send links").send("Send links"), "E-mail 1 member")
    assert "1 e-mail is on its way" in form.send("E-mail", follow=True).text
    assert mail.outbox == []

    for _ in range(2):
        send_claim_mails()
        assert queue(club) == []

    [sent] = mail.outbox
    assert sent.to == [ADDRESS]
    assert works(link := re.search(r"http://testserver/link/\w+/", sent.body)[0])
    set_invitation_email(actor=club.olga, membership=club.membership(club.kid), email="right@example.org")
    assert not works(link)
    assert len(queue(club)) == 1


def test_a_mail_waits_while_the_server_is_down_and_a_refused_one_is_shown(club, with_mail):
    queue(club)
    for error, shown in (
        (ConnectionRefusedError(), "on their way"),
        (SMTPRecipientsRefused({"kid@example.org": (450, b"Greylisted")}), "on their way"),
        (SMTPRecipientsRefused({}), "not be sent"),
    ):
        with patch("core.mail.send_mail", side_effect=error):
            send_claim_mails()
        assert shown in browser(club.olga).get(MOVING_IN).text
    send_claim_mails()
    assert mail.outbox == []


def test_nothing_is_mailed_without_mail_or_to_someone_who_has_left(club, settings):
    with pytest.raises(ValidationError, match="cannot send e-mail"):
        queue(club)
    settings.EMAIL_URL = "filemail://"
    queue(club)
    end_membership(actor=club.olga, membership=club.membership(club.kid))
    send_claim_mails()
    assert mail.outbox == []


def test_changing_an_address_does_not_reset_the_daily_limit(evening, club, with_mail):
    with patch("castles.claim_mail.CLAIM_MAILS", CLAIM_MAILS._replace(most=1)):
        assert len(queue(club)) == 1
        set_invitation_email(actor=club.olga, membership=club.membership(club.kid), email="next@example.org")
        with pytest.raises(ValidationError, match="in a day"):
            queue(club)
        with later(days=1):
            assert len(queue(club)) == 1


def test_a_suspended_castle_sends_no_mail(club, with_mail):
    club.castle.is_suspended = True

    with pytest.raises(ValidationError, match="suspended"):
        queue(club)


def test_another_castles_slip_leaves_this_castles_working(club):
    slip = issue(club)
    club.admit(club.kid, club.elsewhere)

    assert issue_claim_codes(actor=club.otto, castle=club.elsewhere, player_ids=[club.kid.pk], channel="slip")
    assert works(slip.path)


def test_a_claim_also_deletes_the_address_that_a_member_list_replaced(club):
    Page(club, "Name,E-mail\nKid,newer@example.org\n").commit()
    assert ADDRESS in str(stored_rows())

    browser().post(issue(club).path)

    assert "@example.org" not in str(stored_rows())


def test_the_address_is_for_organizers_and_the_download_and_goes_with_an_erasure(club):
    for path in "/c/rooks/manage/members/", f"/c/rooks/members/{club.kid.pk}/":
        assert ADDRESS in browser(club.olga).get(path).text
    for path in "/c/rooks/", "/api/v1/castles/rooks/members/", club.kid.get_absolute_url():
        assert ADDRESS not in browser(club.ana).get(path).text
    [place] = export_personal_data(actor=club.olga, player=club.kid)["castles"]
    assert (place["invitation_email"], place["is_unnamed"]) == (ADDRESS, False)

    erase_player(actor=club.olga, player=club.kid)

    assert ADDRESS not in str(stored_rows())


def test_a_merge_carries_the_address_and_the_wish_to_be_unnamed_and_an_undo_returns_the_address(club):
    kept = club.admit(Player.objects.create(name="Kit"))
    club.kid.memberships.update(is_unnamed=True)

    merge = propose_merge(actor=club.olga, castle=club.castle, kept=kept, duplicate=club.kid)
    assert (club.membership(kept).invitation_email, club.membership(kept).is_unnamed) == (ADDRESS, True)

    undo_merge(actor=club.olga, castle=club.castle, merge_id=merge.pk)
    places = [club.membership(each) for each in (kept, club.kid)]
    assert [(each.invitation_email, each.is_unnamed) for each in places] == [("", True), (ADDRESS, True)]


def test_a_bad_address_on_the_members_page_is_named_and_kept_in_the_form(club):
    form = form_at(browser(club.olga), f"/c/rooks/members/{club.kid.pk}/", "Save")
    assert 'value="kid at home"' in form.send(invitation_email="kid at home").text
    form.send(invitation_email="")
    assert club.membership(club.kid).invitation_email == ""
