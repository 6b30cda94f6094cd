"""A player's pages keep to one discipline, stay on the scale, and offer only links that open."""

import pytest
from django.utils import timezone

from accounts.models import Player
from castles.castle_settings import change_castle
from ratings import ladder
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.forms import make_odds_fields
from ratings.handicaps import HandicapSuggester, calculate_handicap, describe_odds
from ratings.visibility import get_chart_points, get_rating_effects, get_shown_ratings
from tests.club import ago, api, browser, person, standing
from tests.ratings.pages import links_of, words


@pytest.fixture
def mixed(club):
    """Ana and Kid have a number in go, and a chess game since."""
    club.takes_up("go", ana="2d", ben="2d", kid="2d")
    for player in club.ana, club.kid:
        club.season(player, 6, "1/2-1/2", opponents=[club.ben])
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go"])
    club.enter(club.ana, club.cat)
    club.enter(club.kid, club.cat)


def test_links_to_players_keep_the_discipline_and_headings_say_which(club, mixed):
    for end in "", "head-to-head/", "level/", "new-rank/", "numbers/":
        page = browser(club.ana).get(f"/players/{club.ana.pk}/{end}?discipline=go")
        about_players = [each for each in links_of(page) if each.startswith("/players/")]
        assert about_players
        assert all(each.endswith("?discipline=go") for each in about_players), end
        assert " · Go" in words(page), end


@pytest.mark.parametrize("role", ["guardian", "new guardian", "ex-member", "new phone", "organizer"])
def test_a_players_page_offers_no_link_that_its_viewer_cannot_open(club, mixed, role):
    viewer, player, parent = club.ana, club.ana, person("Parent")
    hidden = {"privacy": "only_me", "recovered_at": timezone.now()}
    club.castle.certificates.create(player=club.ana, discipline="go", dan=1, awarded_at=ago(days=1))
    if role.endswith("guardian"):
        Player.objects.filter(pk=club.kid.pk).update(guardian=parent, **(hidden if "new" in role else {}))
        viewer, player = parent, club.kid
    elif role == "ex-member":
        club.castle.memberships.filter(player=club.ana).update(status="left")
    elif role == "new phone":
        Player.objects.filter(pk=club.ana.pk).update(**hidden)
    else:
        change_castle(actor=club.otto, castle=club.elsewhere, disciplines=["go"])
        viewer, player = club.olga, club.admit(club.kid, club.elsewhere)

    client = browser(viewer)
    for end in "", "head-to-head/":
        path = f"/players/{player.pk}/{end}"
        for link in links_of(client.get(f"{path}?discipline=go")):
            target = path + link if link.startswith("?") else link
            assert client.get(target, follow=True).status_code == 200, link


def test_a_certificate_stays_within_reach_when_the_castle_gives_up_the_game(club, mixed):
    held = club.castle.certificates.create(player=club.ana, discipline="go", dan=1, awarded_at=ago(days=1))
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess"])
    page = browser(club.ana).get(f"/players/{club.ana.pk}/?discipline=go")
    assert held.get_absolute_url() in links_of(page)
    assert "Games · Go" in words(page)


@pytest.mark.parametrize(("discipline", "shown"), [("go", ("30k?", "-900?")), ("shogi", ("20k?", "1?"))])
def test_what_is_shown_stops_at_the_end_of_the_scale_and_the_rating_does_not(club, discipline, shown):
    club.takes_up(discipline, ana="40k", ben="40k")
    games = club.season(club.ana, 7, "0-1", opponents=[club.ben])
    club.correct(games[0], result="void")

    now = get_shown_ratings(club.ana, discipline, [club.ana])[club.ana.pk]

    assert (now.rank, now.text) == shown
    assert DESCRIPTIONS[discipline].shown(standing(club.ana)[0]) < -1500
    assert {point.low for point in get_chart_points(club.ana, discipline, club.ana)} == {now.number}
    assert get_rating_effects(club.ana, [games[-1].pk])[games[-1].pk].effects[club.ana.pk].change == 0
    assert not club.ana.adjustments.exists()
    assert "The scale ends here" in browser(club.ana).get(club.ana.get_absolute_url()).text


@pytest.mark.parametrize(
    ("discipline", "weaker", "size", "odds", "is_beyond"),
    [
        ("go", "1d", 19, ("", 6.5), False),
        ("go", "19k", 19, ("9", -99.5), False),
        ("go", "20k", 19, ("9", -99.5), True),
        ("go", "30k", 19, ("9", -99.5), True),
        ("go", "15k", 9, ("3", -4), False),
        ("go", "16k", 9, ("3", -4), True),
        ("shogi", "7k", None, ("six pieces", None), False),
        ("shogi", "8k", None, ("six pieces", None), True),
    ],
)
def test_a_gap_beyond_the_largest_handicap_is_called_that(db, discipline, weaker, size, odds, is_beyond):
    asked = {"discipline": discipline, "one": weaker, "other": "1d"} | ({"board_size": size} if size else {})
    found = calculate_handicap(**asked)
    assert (found.odds[:2], found.is_beyond_handicaps) == (odds, is_beyond)
    assert ("beyond any handicap" in browser().get("/handicap/", asked).text) == is_beyond


def test_a_suggestion_by_ranks_or_by_classes_has_the_same_bound(club):
    club.takes_up("go", ana="30k", ben="1d")
    change_castle(actor=club.olga, castle=club.castle, has_ladder=True)
    for player in club.ana, club.ben:
        ladder.join_ladder(actor=player, castle=club.castle, player=player)
        found = api(club.ana).get(
            "/api/v1/castles/rooks/suggestion/", {"one": club.ana.pk, "other": club.ben.pk}
        )
        assert (found.data["komi"], found.data["is_beyond_handicaps"]) == (-99.5, True)
    assert not HandicapSuggester(club.castle, "chess", []).is_beyond_handicaps(club.ana, club.ben)


def test_the_words_and_the_form_say_who_gives_a_shogi_handicap():
    shogi = DESCRIPTIONS["shogi"]
    assert describe_odds(shogi, Odds("rook"), "Ben") == "Ben gives: rook"
    assert describe_odds(shogi, Odds("sente"), "Ana") == "Ana receives: the first move"
    choices = dict(make_odds_fields(shogi)["handicap"].choices)
    assert (choices["sente"], choices["rook"]) == ("Gote gives the first move", "Sente gives: rook")
