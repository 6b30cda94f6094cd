"""Resets, the class ladder and certificates."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from castles.castle_settings import change_castle
from castles.host import make_host
from games.suspension import set_suspended
from games.tasks import run_queued_rebuilds
from ratings import certificates, ladder, level_requests, rank_resets, starting_levels
from ratings.engine.disciplines import RANKED
from ratings.handicaps import HandicapSuggester
from ratings.models import Adoption, Certificate
from ratings.pending_changes import queue_rebuild
from ratings.visibility import get_shown_ratings
from tests.club import ago, api, browser, command, later, standing
from tests.ratings.pages import fields_of, told, words

pytestmark = pytest.mark.both_databases


def declare(player, rank):
    return level_requests.declare_rank(actor=player, player=player, discipline="go", rank=rank)


def approve(club, asked):
    level_requests.answer_level_request(actor=club.olga, request_id=asked.pk, approve=True)


def test_an_approved_jump_restarts_the_rating_from_when_it_was_declared(club):
    club.takes_up("go", ana="12k", ben="9k")
    old = club.season(club.ana, 5, "0-1", opponents=[club.ben])
    asked = declare(club.ana, "9 kyu")
    club.play(club.ana, club.cat, "1/2-1/2", friendly=True)
    assert "Ana declares a new rank" in browser(club.olga).get("/inbox/").text

    approve(club, asked)

    assert standing(club.ana) == (RANKED["go"].read_level("9k").rating, 250, 0.06, 5)
    assert told(club.ana, "reset") == ["approved"]
    assert "A rank reset of yours" in browser(club.ana).get(club.ana.get_absolute_url()).text
    club.correct(old[0], result="1-0")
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


def rank_of(player):
    return get_shown_ratings(player, "go", [player])[player.pk].plain_rank


def test_a_reset_takes_a_rank_above_the_ratings_too(club):
    club.takes_up("go", ana="20k", ben="12k")
    club.season(club.ana, 6, opponents=[club.ben])
    reached = rank_of(club.ana)
    for rank in "18k", reached:
        with pytest.raises(ValidationError, match=f"above {reached}, which the rating"):
            declare(club.ana, rank)
    approve(club, declare(club.ana, f"{int(reached[:-1]) - 1}k"))


@pytest.mark.parametrize(("games", "privacy"), [(6, "castles"), (6, "only_me"), (4, "castles")])
def test_a_reset_that_would_demote_by_now_is_not_approved_and_tells_of_no_hidden_rank(club, games, privacy):
    club.takes_up("go", ana="20k", ben="12k")
    Player.objects.filter(pk=club.ana.pk).update(privacy=privacy)
    asked = declare(club.ana, "18k")
    club.season(club.ana, games, opponents=[club.ben])
    before = standing(club.ana)

    page = browser(club.olga).post(f"/levels/{asked.pk}/approve/", follow=True)

    assert (standing(club.ana), club.ana.resets.count()) == (before, 0)
    is_shown = (games, privacy) == (6, "castles")
    assert ("which the rating had reached" in page.text, "cannot be granted" in page.text) == (
        is_shown,
        not is_shown,
    )


def test_trying_ranks_tells_nothing_of_a_rating_that_has_no_number_yet(club):
    club.takes_up("go", ana="20k", ben="12k")
    club.season(club.ana, 4, opponents=[club.ben])
    assert all(declare(club.ana, f"{kyu}k") for kyu in range(18, 8, -1))


def test_wins_since_declaring_go_on_top_of_the_reset(club):
    club.takes_up("go", ana="20k", ben="12k", cat="12k")
    asked = declare(club.ana, "18k")
    for opponent in [club.ben, club.cat] * 3:
        club.play(club.ana, opponent)
    before = standing(club.ana)[0]
    approve(club, asked)
    assert standing(club.ana)[0] > before


def test_a_declined_reset_is_told(club):
    club.takes_up("go", ana="10k")
    level_requests.answer_level_request(actor=club.olga, request_id=declare(club.ana, "5k").pk, approve=False)
    assert told(club.ana, "reset") == ["declined"]


def test_cancelling_a_reset_asks_first_and_tells_the_player(club):
    club.takes_up("go", ana="10k")
    approve(club, declare(club.ana, "5k"))
    olga, path = browser(club.olga), f"/c/rooks/resets/{club.ana.resets.get().pk}/cancel/"
    assert f'href="{path}"' in olga.get("/c/rooks/handicaps/").text
    assert "Cancel the reset of Ana to 5k?" in olga.get(path).text
    assert club.ana.resets.exists()

    olga.post(path)

    assert (club.ana.resets.count(), told(club.ana, "reset")) == (0, ["approved", "cancelled"])


def test_only_a_sole_organizer_resets_their_own_rank_or_cancels_that(club):
    club.takes_up("go", olga="10k")
    assert declare(club.olga, "8k") is declare(club.olga, "5k") is None
    assert (club.castle.log.first().action, club.castle.log.first().player) == ("reset", club.olga)
    first, second = club.olga.resets.order_by("pk")
    rank_resets.cancel_reset(actor=club.olga, castle=club.castle, reset_id=second.pk)

    club.admit(club.otto, role="organizer")

    assert declare(club.olga, "5k") is not None
    assert browser(club.olga).get(f"/c/rooks/resets/{first.pk}/cancel/").status_code == 404
    assert "/cancel/" not in browser(club.olga).get("/c/rooks/handicaps/").text


def test_handicap_settings_left_open_ask_before_overwriting(club):
    club.takes_up("go")
    olga = browser(club.olga)
    opened = fields_of(olga.get("/c/rooks/handicaps/"))
    change_castle(actor=club.olga, castle=club.castle, has_ladder=True)
    question = olga.post("/c/rooks/handicaps/", opened | {"handicap_reduction": "1"})
    assert (question.status_code, "Keep a class ladder: yes" in question.text) == (409, True)


@pytest.mark.parametrize(("discipline", "is_offered"), [("go", True), ("shogi", False)])
def test_only_a_go_castle_is_told_of_small_boards_and_the_ladder(club, discipline, is_offered):
    club.takes_up(discipline)
    page = browser(club.olga).get("/c/rooks/manage/").text

    assert "Ranks and handicaps" in page
    assert ("Small boards, the ladder" in page) is is_offered


def suspend(club, suspended=True):
    make_host(club.otto.user)
    set_suspended(actor=club.otto, castle=club.castle, suspended=suspended)


@pytest.fixture
def on_ladder(club):
    club.takes_up("go", ana="1k", ben="3d", cat="1d")
    change_castle(actor=club.olga, castle=club.castle, has_ladder=True)
    club.enter(club.ana, club.ben, at=ago(days=1))
    for player in club.ana, club.ben:
        ladder.join_ladder(actor=player, castle=club.castle, player=player)


def test_classes_move_with_counted_games_and_follow_a_correction(club, on_ladder):
    assert ladder.compute_classes(club.castle) == {club.ben: 15, club.ana: 21}
    games = [club.play(club.ana, club.ben) for _ in range(4)]
    club.play(club.ana, club.cat, friendly=True)
    assert ladder.compute_classes(club.castle) == {club.ben: 18, club.ana: 18}

    club.correct(games[0], result="0-1")

    assert ladder.compute_classes(club.castle) == {club.ben: 16, club.ana: 20}
    assert HandicapSuggester(club.castle, "go", [club.ana, club.ben]).suggest(club.ben, club.ana) == (
        club.ana,
        club.ben,
        ("2", -5.5, 19),
    )


def test_only_those_who_chose_to_join_have_a_class(club, on_ladder):
    assert api(club.olga).put(f"/api/v1/castles/rooks/ladder/{club.cat.pk}/").status_code == 403
    assert api(club.dan).put(f"/api/v1/castles/rooks/ladder/{club.dan.pk}/").data["code"] == "no_rank"
    browser(club.ana).post(f"/c/rooks/ladder/{club.ana.pk}/leave/")
    browser(club.cat).post("/c/rooks/ladder/", {"player": club.cat.pk, "rank": "2 kyu"})
    assert ladder.compute_classes(club.castle) == {club.ben: 15, club.cat: 23}


def test_a_reset_lifts_a_class_until_it_is_cancelled(club, on_ladder):
    club.play(club.ana, club.ben, "0-1")
    approve(club, declare(club.ana, "2d"))
    club.play(club.ana, club.ben)
    assert ladder.compute_classes(club.castle)[club.ana] == 16
    rank_resets.cancel_reset(actor=club.olga, castle=club.castle, reset_id=club.ana.resets.get().pk)
    assert ladder.compute_classes(club.castle)[club.ana] == 21


def test_a_reset_counts_if_approved_after_joining_and_never_lowers_a_class(club, on_ladder):
    for player, rank in (club.cat, ""), (club.dan, "6d"):
        starting_levels.choose_level(actor=player, player=player, discipline="go", level="1d")
        asked = declare(player, "3d")
        ladder.join_ladder(actor=player, castle=club.castle, player=player, rank=rank)
        approve(club, asked)
    assert ladder.compute_classes(club.castle, [club.cat, club.dan]) == {club.cat: 15, club.dan: 9}


def test_leaving_the_ladder_asks_and_joining_again_picks_no_class(club, on_ladder):
    club.play(club.ana, club.ben, "0-1")
    ana, path = browser(club.ana), f"/c/rooks/ladder/{club.ana.pk}/leave/"
    assert "Take Ana off the ladder?" in ana.get(path).text
    assert club.ana in ladder.compute_classes(club.castle)
    ana.post(path)
    assert club.ana not in ladder.compute_classes(club.castle)
    assert 'name="rank"' not in ana.get("/c/rooks/ladder/").text

    api(club.ana).put(f"/api/v1/castles/rooks/ladder/{club.ana.pk}/", {"rank": "7d"})

    assert ladder.compute_classes(club.castle)[club.ana] == 22


def test_the_ladder_stands_through_a_suspension_and_its_end(club, on_ladder):
    change_castle(actor=club.otto, castle=club.elsewhere, disciplines=["go"])
    club.play(*(club.admit(each, club.elsewhere) for each in (club.ana, club.ben)), castle=club.elsewhere)
    for _ in range(3):
        club.play(club.ana, club.ben)
    seen = [ladder.compute_classes(club.castle)]
    for suspended in True, False:
        suspend(club, suspended)
        seen.append(ladder.compute_classes(club.castle))
        run_queued_rebuilds()
        seen.append(ladder.compute_classes(club.castle))
    assert seen == [{club.ben: 17, club.ana: 19}] * 5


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
    assert certificates.get_certificate_progress(club.ana, club.castle, club.ana).earned == 0
    assert (
        "The host tuned the rating on" in browser(club.ana).get(f"/c/rooks/members/{club.ana.pk}/dan/").text
    )
    club.enter(club.ana, club.ben, "1/2-1/2")
    with later(days=2):
        assert certificates.get_certificate_progress(club.ana, club.castle, club.ana).earned == 2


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
    progress = certificates.get_certificate_progress(club.ana, club.castle, club.ana)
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
    assert not certificates.get_certificates_to_answer(club.olga)

    club.correct(run_of_games[3], result="void")

    assert "conditions for this certificate are no longer met" in browser(club.olga).get("/inbox/").text
    certificates.answer_certificate(actor=club.olga, certificate_id=asked.pk, approve=True)
    assert (Certificate.objects.get().basis, list(certificates.get_certificates_to_answer(club.olga))) == (
        "waived",
        [],
    )
    assert told(club.ana, "certificate") == ["awarded", "in_doubt", "upheld"]


def ask(club):
    return certificates.ask_for_certificate(actor=club.ana, castle=club.castle, player=club.ana)


def answer(club, certificate, *, approve):
    certificates.answer_certificate(actor=club.olga, certificate_id=certificate.pk, approve=approve)


def test_a_calibration_that_removes_the_basis_is_told_and_so_is_its_undoing(club, run_of_games):
    answer(club, ask(club), approve=True)
    for trust, basis in (0.5, "lost"), (1, "holds"), (0.5, "lost"):
        queue_rebuild("go", "calibrated", level_trust=trust)
        run_queued_rebuilds()
        assert Certificate.objects.get().basis == basis
    assert "In doubt" in browser(club.ana).get(f"/c/rooks/members/{club.ana.pk}/dan/").text
    answer(club, Certificate.objects.get(), approve=False)
    assert told(club.ana, "certificate") == ["awarded", "in_doubt", "upheld", "in_doubt", "withdrawn"]


def test_a_request_stops_saying_that_it_meets_the_conditions_when_it_does_not(club, run_of_games):
    asked, olga = ask(club), browser(club.olga)
    for result, meets in ("void", False), ("1/2-1/2", True):
        club.correct(run_of_games[3], result=result)
        inbox = olga.get("/inbox/").text
        assert ("Meets the conditions" in inbox, ">Award<" in inbox) == (meets, meets)
    answer(club, asked, approve=False)
    assert told(club.ana, "certificate") == ["in_doubt", "declined"]


def test_the_dan_page_says_why_a_suspension_shows_no_progress(club, run_of_games):
    suspend(club)
    run_queued_rebuilds()
    page = words(browser(club.ana).get(f"/c/rooks/members/{club.ana.pk}/dan/"))
    assert ("has suspended Rooks" in page, "Not yet" in page) == (True, False)
    ana, path = api(club.ana), f"/api/v1/castles/rooks/members/{club.ana.pk}/dan/"
    assert (ana.get(path).data["is_suspended"], ana.post(path).data["code"]) == (True, "suspended")


def test_a_game_between_a_restoration_and_its_rebuild_puts_no_certificate_in_doubt(club, run_of_games):
    answer(club, ask(club), approve=True)
    suspend(club)
    run_queued_rebuilds()
    suspend(club, False)
    club.play(club.ana, club.ben)
    run_queued_rebuilds()
    assert told(club.ana, "certificate") == ["awarded"]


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
        run_queued_rebuilds()
        assert Certificate.objects.get().basis == "holds"
        return list(certificates.get_certificates_to_answer(club.olga))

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
    starting_levels.choose_level(actor=club.ana, player=club.ana, discipline="go", level="5k")
    assert list(level_requests.get_level_requests(club.olga)) == [asked]


def test_a_yearly_tournament_is_one_event_each_year(club, write):
    club.takes_up("go", ana="2d", ben="2d", cat="2d")
    days = [ago(days=days).date() for days in (740, 375, 10)]
    rows = "".join(f"{day},Ana,{name},jigo,Open\n" for day in days for name in ("Ben", "Cat") * 3)
    command(
        "import_results", write("date,black,white,result,event\n" + rows), "--castle", "rooks", "--game", "go"
    )
    assert certificates.get_certificate_progress(club.ana, club.castle, club.ana).earned == 2
