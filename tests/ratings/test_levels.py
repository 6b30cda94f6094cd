"""Choosing a starting level, and its approval once the player has played."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404

from accounts.models import Player
from castles.castle_settings import change_castle
from castles.founding import found_castle
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.level_names import describe_declared_level, get_level_name, prefetch_declared_ranks
from ratings.level_requests import answer_level_request, declare_rank
from ratings.starting_levels import choose_level, list_missing_ranks, propose_level
from ratings.templatetags.disciplines import declared_ranks
from tests.club import browser, standing
from tests.ratings.pages import fields_of, told, words
from tests.threads import worker_away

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
    assert told(club.ana, "level") == ["approved"]


def test_a_confirmed_game_closes_the_choice_before_it_is_rated(club):
    with worker_away():
        club.play(club.ana, club.ben)
        assert choose(club.ben, "strong") is not None


def test_a_declined_level_changes_nothing(club):
    club.play(club.ana, club.ben)
    answer_level_request(actor=club.olga, request_id=choose(club.ana, "strong").pk, approve=False)
    assert get_level_name(club.ana, "chess") == "unknown"
    assert not club.ana.level_requests.exists()
    assert told(club.ana, "level") == ["declined"]


def test_an_organizer_does_not_approve_their_own_level_where_another_could(club):
    club.admit(club.otto, role="organizer")
    club.play(club.olga, club.ben)
    with pytest.raises(Http404):
        answer_level_request(actor=club.olga, request_id=choose(club.olga, "strong").pk, approve=True)


def test_an_organizer_chooses_only_for_players_without_a_login(club):
    choose(club.olga, "new", club.kid)
    assert get_level_name(club.kid, "chess") == "new"
    for actor, player in (club.olga, club.ana), (club.ana, club.kid), (club.otto, club.kid):
        with pytest.raises(PermissionDenied):
            choose(actor, "strong", player)


@pytest.mark.parametrize("whose", ["olga", "kid"])
def test_a_sole_organizer_mends_their_own_level_or_their_wards_and_it_is_logged(club, whose):
    player, olga = getattr(club, whose), browser(club.olga)
    club.kid.guardian = club.olga
    club.kid.save()
    club.agree(club.ben, club.enter(player, club.ben, "1/2-1/2"))
    path = f"/players/{player.pk}/level/"
    assert "applies at once" in olga.get(path).text

    page = olga.post(path, {"level": "strong"}, follow=True)

    assert "No other organizer could approve it" in page.text
    assert standing(player)[0] > 1800
    entry = club.castle.log.first()
    assert (entry.actor, entry.action, entry.player) == (club.olga, "level_set", player)


def test_founding_a_castle_is_no_way_round_the_organizers_of_another(club):
    club.play(club.ana, club.ben)
    found_castle(actor=club.ana, name="Mine")
    assert choose(club.ana, "strong") is not None


def test_a_member_with_nobody_to_ask_is_told_that_it_waits(club):
    club.play(club.ana, club.ben)
    club.castle.memberships.filter(player=club.ana).update(status="left")
    page = browser(club.ana).post(f"/players/{club.ana.pk}/level/", {"level": "strong"}, follow=True)
    assert "waits until there is an organizer" in page.text
    assert not club.ana.levels.exists()


def test_a_player_who_has_just_gone_gets_no_level(club):
    Player.objects.filter(pk=club.ana.pk).update(gone="erased")
    with pytest.raises(ValidationError, match="merged or erased"):
        choose(club.ana, "strong")


def find_online(player, discipline, site, number):
    """What a look-up does when the site answers."""
    player.lookups.update(status="found")
    with transaction.atomic():
        propose_level(player, discipline, DESCRIPTIONS[discipline].read_level(number), site)


@pytest.mark.parametrize(("discipline", "site"), [("chess", "lichess"), ("go", "ogs")])
@pytest.mark.parametrize("has_played", [False, True])
@pytest.mark.parametrize("is_reloaded", [False, True])
def test_saving_after_a_look_up_keeps_what_was_found(club, discipline, site, has_played, is_reloaded):
    club.takes_up(discipline)
    if has_played:
        club.play(club.ana, club.ben)
    ana, path = browser(club.ana), f"/players/{club.ana.pk}/level/"
    page = ana.post(path, {"site": site, "username": "ana"}, follow=True)
    find_online(club.ana, discipline, site, "1873")

    page = ana.post(path, fields_of(ana.get(path) if is_reloaded else page), follow=True)

    assert "The level stays as it is" in page.text
    kept = (club.ana.level_requests if has_played else club.ana.levels).get()
    assert (kept.source, round(DESCRIPTIONS[discipline].shown(kept.rating))) == (site, 1873)


def test_a_choice_on_a_page_older_than_the_level_asks_first(club):
    ana, path = browser(club.ana), f"/players/{club.ana.pk}/level/"
    opened = fields_of(ana.get(path))
    find_online(club.ana, "chess", "lichess", "1873")

    question = ana.post(path, opened | {"level": "casual"})

    assert (question.status_code, get_level_name(club.ana, "chess")) == (409, "lichess")
    assert "Starting level: Strong (Lichess)" in question.text
    assert "1873" not in words(question)
    ana.post(path, fields_of(question))
    assert get_level_name(club.ana, "chess") == "casual"


def test_choosing_the_old_level_again_takes_back_a_request(club):
    choose(club.ana, "casual")
    club.play(club.ana, club.ben)
    choose(club.ana, "strong")
    ana, path = browser(club.ana), f"/players/{club.ana.pk}/level/"
    ana.post(path, fields_of(ana.get(path)) | {"level": "casual"})
    assert (get_level_name(club.ana, "chess"), club.ana.level_requests.count()) == ("casual", 0)


def test_a_rank_is_asked_for_only_where_there_is_no_level_and_no_game(club):
    club.takes_up("go", ana="5k")
    club.play(club.ben, club.cat)
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go", "shogi"])
    asked = [list_missing_ranks(each, club.castle) for each in (club.ana, club.ben, club.dan)]
    assert asked == [["shogi"], ["shogi"], ["go", "shogi"]]


def test_a_list_shows_the_latest_declared_ranks_with_no_query_for_each_row(club, django_assert_num_queries):
    club.takes_up("go", ana="5k", kid="20k")
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go", "shogi"])
    choose(club.ben, "club")
    choose_level(actor=club.ana, player=club.ana, discipline="shogi", level="shodan")
    declare_rank(actor=club.olga, player=club.kid, discipline="go", rank="15k")

    with django_assert_num_queries(3):
        rows = {
            each.player: declared_ranks(each)
            for each in prefetch_declared_ranks(club.castle.memberships.all())
        }

    assert [rows[each] for each in (club.ana, club.ben, club.kid)] == ["Go: 5k · Shogi: 1d", "", "Go: 15k"]
    assert describe_declared_level(club.ben, "chess") == "Club player"
