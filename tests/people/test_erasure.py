from contextlib import suppress
from datetime import date
from functools import partial

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.guests import create_guest
from accounts.models import Player
from castles.access_links import issue_link
from castles.closing import set_closed
from castles.membership import add_player, admit_member, ask_to_join, end_membership
from castles.models import Castle
from games.models import Game, Statement
from games.reports import report_result
from games.terms import Changes
from nights.pairing import pair_by_hand
from nights.room import Room
from people.erasure import erase_player
from publishing.models import Publication
from tests.club import ago, api, browser, command, standing
from tests.forms import form_at
from tests.threads import at_once
from transfers.uploads import start_upload

pytestmark = pytest.mark.both_databases


def everything():
    return str([list(model.objects.values()) for model in apps.get_models()]).casefold()


def erase_on_the_page(client, player):
    return form_at(client, f"/players/{player.pk}/erase/", "Erase").send(sure="on", follow=True)


def test_the_name_given_at_the_poster_goes_with_the_claimed_player(club):
    phone = browser()
    phone.post(club.castle.invitations.get().get_absolute_url(), {"name": "Zebulon"})
    admit_member(actor=club.olga, membership=club.membership(Player.objects.get(name="Zebulon")))
    club.correct(club.enter(club.ana, club.ben), result="0-1")
    Statement.objects.exclude(reason="").update(reason="Zebulon saw it")
    phone.post(issue_link(actor=club.olga, player=club.kid, kind="claim")[1])

    erase_on_the_page(phone, club.kid)

    assert "zebulon" not in everything()


def test_the_name_leaves_event_titles_and_no_rating_moves(club, write):
    sheet = write("date,first,second,result,event\n2026-03-03,Zebulon,Kid,1-0,The Zebulon Cup\n")
    command("import_results", sheet, "--castle", "rooks")
    before = standing(club.kid)
    erase_player(actor=club.olga, player=Player.objects.get(name="Zebulon"))
    assert ("zebulon" in everything(), Game.objects.get().event, standing(club.kid)) == (
        False,
        "The … Cup",
        before,
    )
    command("verify_ratings")


def test_the_name_leaves_the_schedule_the_seasons_and_the_public_page(club):
    zed, castle = club.admit(Player.objects.create(name="Zebulon Quill")), club.castle
    days = {"first_day": date(2026, 1, 1), "last_day": date(2026, 2, 1)}
    castle.scheduled_nights.create(
        weekday=1, starts_at="19:00", title="Simul with Zebulon Quill", place="At Zebulon Quill's"
    )
    castle.cancellations.create(reason="Zebulon Quill is ill", **days)
    for name in "Zebulon Quill Cup", "… Cup":
        castle.seasons.create(name=name, **days)
    Publication.objects.create(castle=castle, about="Ring ZEBULON QUILL.")

    erase_player(actor=club.olga, player=zed)

    assert "zebulon" not in everything()
    assert set(castle.seasons.values_list("name", flat=True)) == {"… Cup", "… Cup…"}
    assert Publication.objects.get().about == "Ring …."


@pytest.mark.parametrize(
    ("name", "reason", "left"),
    [
        ("山田太郎", "山田太郎さんが投了", "…さんが投了"),
        ("山田太郎", "山田 太郎vs佐藤", "…vs佐藤"),
        ("山田 太郎", "山田太郎杯で山田さんが投了", "…杯で…さんが投了"),
        ("山﨑 太郎", "山﨑太郎杯で山﨑さんが投了", "…杯で…さんが投了"),
        ("김민수", "김민수가 기권", "…가 기권"),
        ("Zebulon", "相手のZebulonさん", "相手の…さん"),
        ("森", "森 が森林で", "… が森林で"),
    ],
)
def test_a_name_leaves_a_sentence_that_has_no_spaces(club, name, reason, left):
    player = club.admit(create_guest(name).player)
    report_result(actor=club.ana, game=club.play(player, club.ana), changes=Changes(), reason=reason)
    erase_player(actor=player, player=player)
    assert Statement.objects.last().reason == left


@pytest.mark.parametrize(
    ("name", "about", "left"),
    [
        ("Ben Carter", "Carter, Ben has the key", "… has the key"),
        ("Silva, Ana", "Ring Ana Silva, or SILVA Ana", "Ring …, or …"),
        (
            "田中",
            "田中さんが田中町公民館で待っています。連絡: 田中",
            "…さんが田中町公民館で待っています。連絡: …",
        ),
        ("田中", "第3回田中杯は田中が担当、連絡は田中先生まで", "第3回…杯は…が担当、連絡は…先生まで"),
        ("王伟", "请联系王伟", "请联系…"),
        ("あい", "ごあいさつ、あいちゃん", "ごあいさつ、…ちゃん"),
    ],
)
def test_the_clubs_texts_lose_the_name_as_people_write_it_and_no_other_word(club, name, about, left):
    Publication.objects.create(castle=club.castle, about=about)
    erase_player(actor=club.olga, player=club.admit(Player.objects.create(name=name)))
    assert Publication.objects.get().about == left


def test_only_files_that_may_name_the_player_are_deleted_and_their_uploader_is_told(club):
    zed = club.admit(create_guest("Zebulon Quill").player)
    for data in b"Ana,Ben,1-0", '"QUILL, Z",Ben,1-0'.encode("utf-16"), b"PK\3\4\0\0\x81":
        start_upload(actor=club.olga, castle=club.castle, data=data)
    erase_player(actor=zed, player=zed)
    assert [bytes(each.data) for each in club.castle.uploads.all()] == [b"Ana,Ben,1-0"]
    assert browser(club.olga).get("/notices/").text.count("not yet imported was deleted") == 2


def test_a_file_that_is_named_after_the_player_is_deleted(club):
    zed = club.admit(create_guest("Zebulon Quill").player)
    start_upload(actor=club.olga, castle=club.castle, data=b"Ana,Ben,1-0", name="Quill_games.csv")
    erase_player(actor=zed, player=zed)
    assert not club.castle.uploads.exists()


def test_a_removed_player_with_no_login_can_be_found_and_erased(club):
    end_membership(actor=club.olga, membership=club.membership(club.kid))
    page = f"/c/rooks/members/{club.kid.pk}/"
    assert page in browser(club.olga).get("/c/rooks/manage/?q=kid").text
    assert f"/players/{club.kid.pk}/erase/" in browser(club.olga).get(page).text
    assert browser(club.ana).get(f"/players/{club.kid.pk}/erase/").status_code == 403
    erase_on_the_page(browser(club.olga), club.kid)
    assert add_player(actor=club.olga, castle=club.castle, name="Former player").player != club.kid


def test_erasure_frees_the_opponent_and_leaves_no_game_waiting_for_nobody(evening, club):
    night = club.night(club.ana, club.ben)
    pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.ben)
    waiting = club.enter(club.ana, club.cat, at=ago(days=900))
    erase_player(actor=club.ana, player=club.ana)
    assert [each.player for each in Room(night).waiting] == [club.ben]
    assert Game.objects.get(pk=waiting.pk).status == "void"


def test_a_report_during_the_reporters_erasure_leaves_no_reason_behind(club):
    def dispute(player, game):
        with suppress(ValidationError, PermissionDenied):
            report_result(actor=player, game=game, changes=Changes("0-1"), reason="My secret")

    for number in range(10):
        player = club.admit(create_guest(f"Guest {number}").player)
        late = partial(dispute, Player.objects.get(pk=player.pk), club.add(club.ana, player))
        at_once(late, partial(erase_player, actor=player, player=player))
        late()
    assert "my secret" not in everything()


def test_a_correction_of_a_game_that_has_just_been_deleted_is_refused(club):
    game = club.enter(club.ana, club.ben, friendly=True)
    Game.objects.all().delete()
    with pytest.raises(ValidationError, match="just been deleted"):
        club.correct(game, result="0-1")


@pytest.mark.parametrize(("chosen", "member_sees"), [("only_me", False), ("public", True)])
def test_a_guardians_erasure_makes_no_rating_more_visible(club, chosen, member_sees):
    Player.objects.filter(pk=club.kid.pk).update(guardian=club.cat, privacy=chosen)
    erase_player(actor=club.cat, player=club.cat)
    path = f"/api/v1/players/{club.kid.pk}/"
    assert (api(club.olga).get(path).json()["rating"] is not None) == member_sees

    club.kid.refresh_from_db()
    browser().post(issue_link(actor=club.olga, player=club.kid, kind="guardian")[1], {"name": "New"})
    assert api().get(path).status_code == 404
    assert (api(Player.objects.get(name="New")).get(path).json()["rating"] is not None) == member_sees


def test_the_only_organizer_closes_the_castle_before_erasing_themselves(club):
    pat, quin = (add_player(actor=club.otto, castle=club.elsewhere, name=name).player for name in "PQ")
    club.add(pat, quin, by=club.otto, castle=club.elsewhere)
    client = browser(club.otto)
    assert "close or delete it" in erase_on_the_page(client, club.otto).text
    assert api(club.otto).delete("/api/v1/castles/elsewhere/").json()["code"] == "has_games"

    form_at(client, "/c/elsewhere/close/", "Close it").send()

    with pytest.raises(ValidationError, match="is closed"):
        club.add(pat, quin, by=club.otto, castle=Castle.objects.get(slug="elsewhere"))
    assert "Erased." in erase_on_the_page(client, club.otto).text


def test_a_castle_made_by_mistake_is_deleted_with_its_players_names(club):
    add_player(actor=club.otto, castle=club.elsewhere, name="Zebulon")
    club.admit(club.ana, club.elsewhere)
    form = form_at(browser(club.otto), "/c/elsewhere/close/", "Delete it")
    assert [form.send("Delete it").url for _ in range(2)] == ["/", "/"]
    assert ("elsewhere" in everything(), "zebulon" in everything()) == (False, False)
    assert "has been deleted" in browser(club.ana).get("/notices/").text


@pytest.mark.parametrize(
    ("is_admitted", "left"), [(False, "May saw it, and may say"), (True, "… saw it, and may say")]
)
def test_a_name_that_is_also_a_word_blanks_no_more_than_it_must(club, is_admitted, left):
    may = create_guest("May").player
    asked = ask_to_join(actor=may, invitation=club.castle.invitations.get())
    if is_admitted:
        admit_member(actor=club.olga, membership=asked)
    report_result(
        actor=club.ana,
        game=club.play(club.ana, club.ben),
        changes=Changes(),
        reason="May saw it, and may say",
    )
    erase_player(actor=may, player=may)
    assert Statement.objects.last().reason == left


def test_a_player_who_has_just_been_erased_joins_no_castle(club):
    in_flight = Player.objects.get(pk=club.ana.pk)
    erase_player(actor=club.ana, player=club.ana)
    with pytest.raises(ValidationError, match="merged or erased"):
        ask_to_join(actor=in_flight, invitation=club.elsewhere.invitations.get())


def test_a_closed_castle_keeps_an_organizer_while_someone_could_be_one(club):
    set_closed(actor=club.olga, castle=club.castle, closed=True)
    with pytest.raises(ValidationError, match="Promote someone else"):
        erase_player(actor=club.olga, player=club.olga)


def test_parts_of_the_name_leave_the_players_own_games(club):
    zed, sister = (club.admit(create_guest(name).player) for name in ("Zebulon Quill-Hart", "Ada Hart"))
    report_result(
        actor=sister,
        game=club.play(zed, sister),
        changes=Changes(),
        reason="Zebulon told Mr Quill and Ada Hart",
    )
    erase_player(actor=zed, player=zed)
    assert Statement.objects.last().reason == "… told Mr … and Ada Hart"
