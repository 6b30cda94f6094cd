"""Bad input to the tournament API gets a code that names the cause, and changes nothing."""

import pytest

from castles.founding import found_castle
from tests.club import api
from tests.rookery.api.caller import Caller
from tests.threads import at_once
from tests.tournaments.steps import Event
from tournaments.entries import enter_players
from tournaments.models import Tournament
from tournaments.tournament_settings import create_tournament


@pytest.fixture
def event(club):
    return Event(club, [club.ana, club.ben, club.cat, club.dan])


@pytest.fixture
def olga(club):
    return Caller(club.olga)


@pytest.fixture
def section(event):
    return f"sections/{event.section.pk}/"


def test_more_rounds_than_the_field_allows(olga, section):
    assert olga(f"PATCH {section}", 400, rounds=31)["code"] == "past_round_limit"
    olga(f"PATCH {section}", rounds=4)
    assert olga(f"POST {section}rounds/1/pair/", 400) == {
        "code": "too_many_rounds",
        "detail": "With 4 entrants, the most rounds possible is 3.",
    }
    assert olga(f"GET {section}rounds/1/draft/")["state"] == "planned"


@pytest.mark.both_databases
def test_a_round_paired_twice(club, event, olga, section):
    clients = [api(club.olga) for _ in range(2)]
    replies = at_once(*(lambda each=each: each.post(f"/api/v1/{section}rounds/1/pair/") for each in clients))
    assert {(each.status_code, each.json().get("code")) for each in replies} == {
        (202, None),
        (400, "has_draft"),
    }

    published = olga(f"POST {section}rounds/1/publish/")
    assert olga(f"POST {section}rounds/1/pair/", 400, redo=True)["code"] == "paired_already"
    assert olga(f"POST {section}rounds/1/publish/", 400)["code"] == "paired_already"
    assert olga(f"POST {section}rounds/2/pair/", 400)["code"] == "earlier_round_unfinished"
    assert olga(f"POST {section}rounds/3/pair/", 400)["code"] == "not_next_round"
    assert olga(f"GET {section}rounds/1/") == published
    assert club.castle.games.count() == 2


def test_a_result_for_a_withdrawn_entrant(club, event, olga):
    event.pair()
    board = f"boards/{event.board_of(club.ana).pk}/"
    olga(f"PUT {board}outcome/", outcome="postponed")
    Caller(club.ana)(f"POST entrants/{event.entrant(club.ana).pk}/withdraw/", 204)
    forfeited = olga(f"GET {board}")

    assert olga(f"PUT {board}outcome/", 400, outcome="draw") == {
        "code": "withdrawn",
        "detail": "Ana has withdrawn. Enter them again first.",
    }
    assert olga(f"GET {board}") == forfeited


def test_no_legal_pairing_is_said_and_the_round_is_paired_by_hand(event, olga, section):
    path = f"{section}rounds/1/"
    ana, *others = (each.pk for each in event.section.entrants.all())
    for other in others:
        olga(f"POST {path}draft/forbid/", first=ana, second=other)

    stuck = olga(f"POST {path}pair/", 202, redo=True)
    assert (stuck["problem"]["code"], stuck["boards"]) == ("no_legal_pairing", [])
    assert olga(f"POST {path}publish/", 400)["code"] == "no_draft"

    olga(f"POST {path}draft/fix/", first=ana, second=others[0])
    by_hand = olga(f"POST {path}draft/fix/", first=others[1], second=others[2])
    assert ([each["code"] for each in by_hand["warnings"]], by_hand["problem"]) == (["forbidden_pair"], None)
    assert len(olga(f"POST {path}publish/")["boards"]) == 2


def test_an_entrant_of_another_section_or_castle(club, event, olga, section):
    foreign = create_tournament(actor=club.otto, castle=club.elsewhere, name="Theirs").sections.get()
    [unknown] = enter_players(actor=club.otto, section=foreign, players=[club.otto])
    known, own = Event(club, name="Other").enter(club.kid), event.entrant(club.ana).pk
    event.play()

    for stranger, code in (known.pk, "not_entered"), (unknown.pk, "invalid"):
        for action in "2/draft/fix", "2/draft/swap", "2/draft/forbid", "1/boards":
            assert olga(f"POST {section}rounds/{action}/", 400, first=own, second=stranger)["code"] == code
        assert olga(f"POST {section}rounds/2/pair/", 400, absent=[stranger])["code"] == code
        olga(f"PUT {section}rounds/1/byes/{stranger}/", 404, outcome="absence")
    assert olga(f"GET {section}rounds/2/draft/")["state"] == "planned"
    assert olga(f"POST {section}entrants/", 400, player=club.otto.pk)["code"] == "invalid"

    assert olga(f"PATCH {section}", 400, previous=foreign.pk)["code"] == "invalid"
    second_castle = found_castle(actor=club.olga, name="Second")
    hers = create_tournament(actor=club.olga, castle=second_castle, name="Hers").sections.get()
    assert olga(f"PATCH {section}", 400, previous=hers.pk)["code"] == "bad_previous"


BAD_SECTIONS = [
    (7, "invalid"),
    ([[]], "invalid"),
    ({"round": 5}, "invalid"),
    ({"name": "a\x00"}, "invalid"),
    ({"name": "\ud800"}, "parse_error"),
    ({"settings": {"\ud800": 1}}, "parse_error"),
    ({"system": "knockout"}, "invalid"),
    ({"system": "mcmahon"}, "needs_ranks"),
    ({"rounds": 10**30}, "past_round_limit"),
    ({"rounds": -(10**30)}, "too_few_rounds"),
    ({"days": ["0001-01-01"]}, "bad_date"),
    ({"settings": {"a\x00": 1}}, "unknown_setting"),
    ({"system": "keizer", "settings": {"rematch_gap": True}}, "bad_setting"),
    ({"system": "keizer", "settings": {"rematch_gap": 10**30}}, "setting_out_of_range"),
    ({"scoring": {"win": None}}, "bad_setting"),
    ({"scoring": {"win": "1"}}, "invalid"),
    ({"scoring": {"draw": 1e-300}}, "invalid"),
    ({"scoring": {"draw": 2}}, "scoring_out_of_order"),
    ({"tiebreaks": ["SOS"]}, "unknown_tiebreak"),
    ({"is_any_order": True}, "not_a_round_robin"),
    ({"previous": 10**30}, "invalid"),
    ({"class_prizes": ["5k"]}, "bad_level"),
]


@pytest.mark.both_databases
def test_bad_settings_make_no_tournament(olga):
    def refuse(**body):
        return olga("POST castles/rooks/tournaments/", 400, name="Cup", **body)

    assert [(each, refuse(sections=[each])["code"]) for each, _code in BAD_SECTIONS] == BAD_SECTIONS
    assert refuse(sections=[{}, {"name": "Juniors"}])["code"] == "bad_name"
    assert refuse(board_size=10**30)["code"] == "bad_terms"
    assert refuse(sections=[{"rounds": "x"}])["detail"] == "sections: 0: rounds: A valid integer is required."
    assert not Tournament.objects.exists()


@pytest.mark.both_databases
def test_bad_details_enter_nobody(club, olga, section):
    for details, code in [
        ({"rating": 10**30}, "bad_level"),
        ({"correction": -(10**30)}, "bad_correction"),
        ({"rank": "5k"}, "bad_level"),
        ({"rank": "\x00"}, "invalid"),
    ]:
        assert olga(f"POST {section}entrants/", 400, player=club.kid.pk, **details)["code"] == code
    assert olga(f"GET {section}entrants/")["count"] == 4


def test_dates_that_are_centuries_apart_are_not_carried_on(olga, section):
    olga(f"PATCH {section}", rounds=2, days=["2000-01-01", "2999-01-01"])
    assert olga(f"PATCH {section}", rounds=30)["days"][2:] == [None] * 28
