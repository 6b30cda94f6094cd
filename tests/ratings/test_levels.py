import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from castles.founding import change_castle
from ratings.levels import (
    answer_level_request,
    choose_level,
    declare_rank,
    declared_level_in_words,
    level_of,
    ranks_to_ask_for,
    with_declared_ranks,
)
from ratings.templatetags.disciplines import declared_ranks
from tests.club import browser, standing, worker_away

pytestmark = pytest.mark.both_databases


def choose(actor, level, player=None):
    return choose_level(actor=actor, player=player or actor, discipline="chess", level=level)


@pytest.mark.parametrize(
    ("level", "rating"),
    [("new", 800), ("casual", 1100), ("regular", 1400), ("club", 1700), ("strong", 1900), ("unknown", 1500)],
)
def test_a_rating_starts_at_the_chosen_level(club, level, rating):
    for player in club.ana, club.ben:
        choose(player, "casual")
        choose(player, level)
    club.play(club.ana, club.ben, "1/2-1/2")
    assert standing(club.ana)[0] == rating


def test_after_a_first_game_a_new_level_takes_an_organizer_and_is_logged_and_replayed(club):
    club.play(club.ana, club.ben, "1/2-1/2")
    browser(club.ana).post(f"/players/{club.ana.pk}/level/", {"level": "strong"})
    assert standing(club.ana)[0] == 1500
    assert "Ana asks for a new starting level" in browser(club.olga).get("/inbox/").text

    browser(club.olga).post(f"/levels/{club.ana.level_requests.get().pk}/approve/")

    assert standing(club.ana)[0] > 1800
    assert standing(club.ben)[0] > 1500
    assert (club.castle.log.first().action, club.castle.log.first().player) == ("level_set", club.ana)


def test_a_confirmed_game_closes_the_choice_before_it_is_rated(club):
    with worker_away():
        club.play(club.ana, club.ben)
        assert choose(club.ben, "strong") is not None


def test_a_declined_level_changes_nothing(club):
    club.play(club.ana, club.ben)
    answer_level_request(actor=club.olga, request_id=choose(club.ana, "strong").pk, approve=False)
    assert level_of(club.ana, "chess") == "unknown"
    assert not club.ana.level_requests.exists()


def test_an_organizer_does_not_approve_their_own_level(club):
    club.play(club.olga, club.ben)
    with pytest.raises(Http404):
        answer_level_request(actor=club.olga, request_id=choose(club.olga, "strong").pk, approve=True)


def test_an_organizer_chooses_only_for_players_without_a_login(club):
    choose(club.olga, "new", club.kid)
    assert level_of(club.kid, "chess") == "new"
    for actor, player in (club.olga, club.ana), (club.ana, club.kid), (club.otto, club.kid):
        with pytest.raises(PermissionDenied):
            choose(actor, "strong", player)


def test_a_sole_organizer_is_told_that_nobody_can_approve(club):
    club.play(club.olga, club.ben)
    page = browser(club.olga).post(f"/players/{club.olga.pk}/level/", {"level": "strong"}, follow=True)
    assert "waits for a second organizer" in page.text


def test_a_rank_is_asked_for_only_where_there_is_no_level_and_no_game(club):
    club.takes_up("go", ana="5k")
    club.play(club.ben, club.cat)
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go", "shogi"])
    asked = [ranks_to_ask_for(each, club.castle) for each in (club.ana, club.ben, club.dan)]
    assert asked == [["shogi"], ["shogi"], ["go", "shogi"]]


def test_a_list_shows_the_latest_declared_ranks_with_no_query_for_each_row(club, django_assert_num_queries):
    club.takes_up("go", ana="5k", kid="20k")
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go", "shogi"])
    choose(club.ben, "club")
    choose_level(actor=club.ana, player=club.ana, discipline="shogi", level="shodan")
    declare_rank(actor=club.olga, player=club.kid, discipline="go", rank="15k")

    with django_assert_num_queries(3):
        rows = {
            each.player: declared_ranks(each) for each in with_declared_ranks(club.castle.memberships.all())
        }

    assert [rows[each] for each in (club.ana, club.ben, club.kid)] == ["Go: 5k · Shogi: 1d", "", "Go: 15k"]
    assert declared_level_in_words(club.ben, "chess") == "Club player"
