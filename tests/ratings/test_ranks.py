"""Resets, the class ladder and certificates."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from castles.founding import change_castle
from castles.hosting import make_host
from games.suspending import set_suspended
from games.tasks import rebuild_owed
from ratings import certificates, ladder, levels
from ratings.engine.disciplines import RANKED
from ratings.handicaps import Suggester
from ratings.models import Adoption, Certificate
from tests.club import ago, api, browser, command, later, standing

pytestmark = pytest.mark.both_databases


def declare(player, rank):
    return levels.declare_rank(actor=player, player=player, discipline="go", rank=rank)


def approve(club, asked):
    levels.answer_level_request(actor=club.olga, request_id=asked.pk, approve=True)


def test_an_approved_jump_restarts_the_rating_from_when_it_was_declared(club):
    club.takes_up("go", ana="12k", ben="9k")
    old = club.season(club.ana, 5, opponents=[club.ben])
    asked = declare(club.ana, "9 kyu")
    club.play(club.ana, club.cat, "1/2-1/2", friendly=True)
    assert "Ana declares a new rank" in browser(club.olga).get("/inbox/").text

    approve(club, asked)

    assert standing(club.ana) == (RANKED["go"].read_level("9k").rating, 250, 0.06, 5)
    assert "A rank reset of yours" in browser(club.ana).get(club.ana.get_absolute_url()).text
    club.correct(old[0], result="0-1")
    assert standing(club.ana)[1:] == (250, 0.06, 5)
    command("verify_ratings")


@pytest.mark.parametrize(
    ("earlier", "new", "is_jump"),
    [("5k", "4k", False), ("5k", "3k", True), ("1k", "2d", True), ("1p", "2p", True), ("2p", "2p", False)],
)
def test_a_reset_takes_two_grades_or_one_for_a_professional(club, earlier, new, is_jump):
    club.takes_up("go", ana=earlier)
    reply = api(club.ana).post(f"/api/v1/players/{club.ana.pk}/new-rank/", {"rank": new})
    assert reply.data.get("code") == (None if is_jump else "jump_too_small")


def test_a_jump_is_from_the_highest_rank_ever_declared(club):
    club.takes_up("go", ana="10k")
    approve(club, declare(club.ana, "5k"))
    with pytest.raises(ValidationError, match="above 5k"):
        declare(club.ana, "4k")


@pytest.fixture
def on_ladder(club):
    club.takes_up("go", ana="1k", ben="3d", cat="1d")
    change_castle(actor=club.olga, castle=club.castle, has_ladder=True)
    club.enter(club.ana, club.ben, at=ago(days=1))
    for player in club.ana, club.ben:
        ladder.join_ladder(actor=player, castle=club.castle, player=player)


def test_classes_move_with_counted_games_and_follow_a_correction(club, on_ladder):
    assert ladder.classes(club.castle) == {club.ben: 15, club.ana: 21}
    games = [club.play(club.ana, club.ben) for _ in range(4)]
    club.play(club.ana, club.cat, friendly=True)
    assert ladder.classes(club.castle) == {club.ben: 18, club.ana: 18}

    club.correct(games[0], result="0-1")

    assert ladder.classes(club.castle) == {club.ben: 16, club.ana: 20}
    assert Suggester(club.castle, "go", [club.ana, club.ben]).suggest(club.ben, club.ana) == (
        club.ana,
        club.ben,
        ("2", -5.5, 19),
    )


def test_only_those_who_chose_to_join_have_a_class(club, on_ladder):
    assert api(club.olga).put(f"/api/v1/castles/rooks/ladder/{club.cat.pk}/").status_code == 403
    assert api(club.dan).put(f"/api/v1/castles/rooks/ladder/{club.dan.pk}/").data["code"] == "no_rank"
    browser(club.ana).post(f"/c/rooks/ladder/{club.ana.pk}/leave/")
    browser(club.cat).post("/c/rooks/ladder/", {"player": club.cat.pk, "rank": "2 kyu"})
    assert ladder.classes(club.castle) == {club.ben: 15, club.cat: 23}


@pytest.fixture
def run_of_games(club):
    """Ana holds 2 dan through eleven events of one game."""
    club.takes_up("go", ana="2d", ben="2d")
    return club.season(club.ana, 11, "1/2-1/2", opponents=[club.ben])


def test_a_player_who_qualifies_asks_and_an_organizer_awards(club, run_of_games):
    ana, page = browser(club.ana), f"/c/rooks/members/{club.ana.pk}/dan/"
    assert "Ask for the 2 dan certificate" in ana.get(page).text
    ana.post(page)
    certificate = Certificate.objects.get()
    assert ana.get(certificate.get_absolute_url()).status_code == 404

    browser(club.olga).post(f"/certificates/{certificate.pk}/approve/")

    printed = ana.get(certificate.get_absolute_url()).text
    assert all(words in printed for words in ("Rooks certifies", "2 dan in Go", "own award"))


def test_a_calibration_alone_earns_no_certificate(club, run_of_games):
    Adoption.objects.create(discipline="go", replaced={}, at=ago(hours=12))
    assert certificates.progress_for(club.ana, club.castle, club.ana).earned == 0
    club.enter(club.ana, club.ben, "1/2-1/2")
    with later(days=2):
        assert certificates.progress_for(club.ana, club.castle, club.ana).earned == 2


def test_games_elsewhere_or_today_make_no_run(evening, club, run_of_games):
    club.correct(run_of_games[-1], result="void")
    club.play(club.ana, club.ben, "1/2-1/2")
    change_castle(actor=club.otto, castle=club.elsewhere, disciplines=["go"])
    club.play(
        club.admit(club.ana, club.elsewhere),
        club.admit(club.ben, club.elsewhere),
        "1/2-1/2",
        ago(days=1),
        castle=club.elsewhere,
    )
    progress = certificates.progress_for(club.ana, club.castle, club.ana)
    assert (progress.reached, progress.games, progress.has_run) == (2, 9, False)
    with pytest.raises(ValidationError, match="not met"):
        certificates.ask_for_certificate(actor=club.ana, castle=club.castle, player=club.ana)


def test_the_organizer_is_told_when_a_correction_removes_the_basis_but_not_when_strength_falls(
    club, run_of_games
):
    asked = certificates.ask_for_certificate(actor=club.ana, castle=club.castle, player=club.ana)
    certificates.answer_certificate(actor=club.olga, certificate_id=asked.pk, approve=True)
    for opponent in club.cat, club.dan:
        club.play(club.ana, opponent, "0-1")
    assert not certificates.certificates_to_answer(club.olga)

    club.correct(run_of_games[3], result="void")

    assert "conditions for this certificate are no longer met" in browser(club.olga).get("/inbox/").text
    certificates.answer_certificate(actor=club.olga, certificate_id=asked.pk, approve=True)
    assert (Certificate.objects.get().basis, list(certificates.certificates_to_answer(club.olga))) == (
        "waived",
        [],
    )


def test_a_request_stays_in_the_inbox_when_the_castle_drops_the_game(club, run_of_games):
    asked = certificates.ask_for_certificate(actor=club.ana, castle=club.castle, player=club.ana)
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess"])
    olga, award = browser(club.olga), f"/certificates/{asked.pk}/approve/"

    assert award in olga.get("/inbox/").text
    olga.post(award)
    assert "2 dan in Go" in browser(club.ana).get(asked.get_absolute_url()).text


@pytest.mark.parametrize("is_awarded", [False, True])
def test_a_suspension_leaves_a_certificate_as_it_is(club, run_of_games, is_awarded):
    asked = certificates.ask_for_certificate(actor=club.ana, castle=club.castle, player=club.ana)
    if is_awarded:
        certificates.answer_certificate(actor=club.olga, certificate_id=asked.pk, approve=True)
    change_castle(actor=club.otto, castle=club.elsewhere, disciplines=["go"])
    club.play(*(club.admit(each, club.elsewhere) for each in (club.ana, club.ben)), castle=club.elsewhere)
    make_host(club.otto.user)

    def in_the_inbox(*, suspended):
        set_suspended(actor=club.otto, castle=club.castle, suspended=suspended)
        rebuild_owed()
        assert Certificate.objects.get().basis == "holds"
        return list(certificates.certificates_to_answer(club.olga))

    assert in_the_inbox(suspended=True) == []
    assert in_the_inbox(suspended=False) == ([] if is_awarded else [asked])


def test_progress_tells_of_no_strength_before_the_fifth_game_or_to_organizers(club):
    club.takes_up("go", ana="3d", ben="3d")
    club.season(club.ana, 4, "1/2-1/2", opponents=[club.ben])
    Player.objects.filter(pk=club.ana.pk).update(privacy="public")
    path = f"/api/v1/castles/rooks/members/{club.ana.pk}/dan/"
    assert (api(club.ana).get(path).data["reached"], api(club.olga).get(path).status_code) == (None, 403)


def test_saving_the_starting_level_leaves_a_declared_rank_waiting(club):
    club.takes_up("go", ana="5k")
    asked = declare(club.ana, "2k")
    levels.choose_level(actor=club.ana, player=club.ana, discipline="go", level="5k")
    assert list(levels.level_requests_for(club.olga)) == [asked]


def test_a_yearly_tournament_is_one_event_each_year(club, write):
    club.takes_up("go", ana="2d", ben="2d", cat="2d")
    days = [ago(days=days).date() for days in (740, 375, 10)]
    rows = "".join(f"{day},Ana,{name},jigo,Open\n" for day in days for name in ("Ben", "Cat") * 3)
    command(
        "import_results", write("date,black,white,result,event\n" + rows), "--castle", "rooks", "--game", "go"
    )
    assert certificates.progress_for(club.ana, club.castle, club.ana).earned == 2
