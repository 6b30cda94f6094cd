"""Tournaments through the API: whole events, what members may see, and polling."""

import pytest
from django.utils import timezone

from nights.tv_links import make_screen
from tests.club import api
from tests.rookery.api.caller import Caller
from tests.tournaments.steps import Event, add_members


def list_pairs(round_):
    return {frozenset((each["first"]["name"], each["second"]["name"])) for each in round_["boards"]}


def test_a_swiss_from_its_making_to_its_prizes(evening, club):
    callers = {each.name: Caller(each) for each in (club.olga, club.ana, club.ben, club.cat, club.dan)}
    olga, ana, ben, cat, dan = callers.values()
    wanted = {"rounds": 3, "scoring": {"requested_bye": 0}, "class_prizes": ["1500"], "tiebreaks": ["BH"]}
    made = olga("POST castles/rooks/tournaments/", 201, name="Cup", arbiters=[club.dan.pk], sections=[wanted])
    section = f"sections/{made['sections'][0]['id']}/"
    assert dan(f"GET tournaments/{made['id']}/")["may_run"]

    entrants = {}
    for player, rating in (club.ana, 1900), (club.ben, 1800), (club.cat, 1700):
        entrants[player.name] = callers[player.name](f"POST {section}entrants/", 201, player=player.pk)["id"]
        dan(f"PATCH entrants/{entrants[player.name]}/", rating=rating)
    entrants["Kid"] = dan(f"POST {section}entrants/", 201, player=club.kid.pk, rating=1200)["id"]

    # Round 1: one game is confirmed on the phones, and the other has one report, which the arbiter accepts.
    draft = dan(f"POST {section}rounds/1/pair/", 202)
    assert (draft["state"], draft["warnings"], draft["problem"]) == ("draft", [], None)
    assert list_pairs(dan(f"POST {section}rounds/1/publish/")) == {
        frozenset(("Ana", "Cat")),
        frozenset(("Ben", "Kid")),
    }
    for caller in ana, ben:
        [board] = caller("GET me/boards/")["to_play"]
        game = board["game"]
        assert game["tournament"] == {"id": made["id"], "section": draft["section"], "round": 1}
        caller(
            f"POST games/{game['id']}/report/", result="1-0" if game["first"] == board["player"] else "0-1"
        )
    [waiting] = cat("GET me/open-games/")["results"]
    cat(f"POST games/{waiting['id']}/confirm/", claim=waiting["claims"][0]["id"])
    assert dan(f"POST {section}rounds/1/accept-reports/") == {"accepted": 1}

    # Round 2: Cat is away, so Kid has the bye, and Ana beats Ben.
    away = cat(f"PUT entrants/{entrants['Cat']}/absences/2/")
    assert away["absences"] == [{"round": 2, "outcome": "requested_bye"}]
    dan(f"POST {section}rounds/2/pair/", 202)
    second = dan(f"POST {section}rounds/2/publish/")
    assert [(each["first"]["name"], each["outcome"]) for each in second["byes"]] == [
        ("Cat", "requested_bye"),
        ("Kid", "pairing_bye"),
    ]
    [board] = second["boards"]
    outcome = "first_won" if board["first"]["name"] == "Ana" else "second_won"
    assert dan(f"PUT boards/{board['id']}/outcome/", outcome=outcome)["status"] == "confirmed"

    # Round 3: Kid does not come to play Ana, and Ben draws with Cat.
    dan(f"POST {section}rounds/3/pair/", 202)
    for board in dan(f"POST {section}rounds/3/publish/")["boards"]:
        assert not cat(f"GET {section}standings/")["is_finished"]
        outcome = {"Kid": "first_forfeited", "Ana": "second_forfeited"}.get(board["first"]["name"], "draw")
        dan(f"PUT boards/{board['id']}/outcome/", outcome=outcome)

    standings = cat(f"GET {section}standings/")
    assert standings["is_finished"]
    assert [(row["place"], row["entrant"]["name"], row["points"]) for row in standings["rows"]] == [
        (1, "Ana", 3),
        (2, "Ben", 1.5),
        (3, "Kid", 1),
        (4, "Cat", 0.5),
    ]
    assert {prize["title"]: [each["name"] for each in prize["winners"]] for prize in standings["prizes"]} == {
        "First": ["Ana"],
        "Second": ["Ben"],
        "Third": ["Kid"],
        "Best up to 1500": ["Kid"],
    }
    card = cat(f"GET entrants/{entrants['Ana']}/card/")
    assert [(line["result"], line["opponent"]["name"]) for line in card["lines"]] == [
        ("win", "Cat"),
        ("win", "Ben"),
        ("forfeit_win", "Kid"),
    ]
    assert (card["standing"], card["tiebreaks"][0]["name"]) == (standings["rows"][0], "Buchholz")
    assert ana(f"GET games/{card['lines'][0]['game']}/")["counting"] == "counted"
    [played] = cat(f"GET players/{club.ana.pk}/tournaments/")["results"]
    assert [played[name] for name in ("name", "games", "points", "place", "entrants")] == ["Cup", 2, 3, 1, 4]


def test_a_tournament_is_changed_copied_and_deleted(club):
    olga = Caller(club.olga)
    made = olga("POST castles/rooks/tournaments/", 201, name="Winter", sections=[{"system": "keizer"}])
    path, first = f"tournaments/{made['id']}/", made["sections"][0]["id"]
    changed = olga(f"PATCH sections/{first}/", rounds=2, days=["2031-01-07"], settings={"paid_absences": 3})
    assert (changed["days"], changed["settings"]["paid_absences"]) == (["2031-01-07", None], 3)
    juniors = olga(f"POST {path}sections/", 201, name="Juniors", juniors_only=True)
    assert (juniors["system"], juniors["settings"]) == ("keizer", changed["settings"])
    assert olga(f"PATCH {path}", speed="slow", arbiters=[club.ana.pk])["arbiters"][0]["name"] == "Ana"

    copy = olga(f"POST {path}copy/", 201, name="Spring")
    assert (copy["speed"], [each["previous"] for each in copy["sections"]]) == (
        "slow",
        [first, juniors["id"]],
    )
    olga(f"DELETE sections/{juniors['id']}/", 204)
    assert [each["name"] for each in olga(f"GET {path}")["sections"]] == ["Main"]
    olga(f"DELETE {path}", 204)
    assert [each["name"] for each in Caller(club.cat)("GET castles/rooks/tournaments/")["results"]] == [
        "Spring"
    ]


def test_each_system_takes_the_settings_and_tie_breaks_that_it_lists(club):
    club.takes_up("go")
    olga = Caller(club.olga)
    systems = olga("GET tournament-systems/?entrants=6")["results"]
    assert [each["name"] for each in systems] == ["swiss", "round_robin", "keizer", "mcmahon"]
    assert systems[1]["rounds"]["suggested"] == 5
    for system in systems:
        wanted = {
            "system": system["name"],
            "tiebreaks": [each["code"] for each in system["tiebreaks"]],
            **{
                part: {each["name"]: each["default_value"] for each in system[part]}
                for part in ("settings", "scoring")
            },
        }
        [section] = olga("POST castles/rooks/tournaments/", 201, name="Cup", sections=[wanted])["sections"]
        assert {name: section[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        ({"system_name": "swiss", "scoring": {"draw": 0.33}}, ["BH/C1", "BH", "SB"]),
        ({"system_name": "round_robin", "is_any_order": True}, ["DE", "WIN", "SB"]),
        ({"system_name": "keizer"}, []),
        ({"system_name": "mcmahon", "tiebreaks": ["SOS"]}, ["MMS", "SOS"]),
    ],
    ids=lambda each: each["system_name"] if isinstance(each, dict) else "",
)
def test_each_system_is_paired_explained_and_ranked(club, settings, codes):
    club.takes_up("go", ana="5k", ben="6k", cat="7k")
    event = Event(club, [club.ana, club.ben, club.cat], **settings)
    olga, section = Caller(club.olga), f"sections/{event.section.pk}/"
    olga(f"POST {section}rounds/1/pair/", 202)
    assert olga(f"GET {section}rounds/1/explanation/")["count"] == 3
    [board] = olga(f"POST {section}rounds/1/publish/")["boards"]
    olga(f"PUT boards/{board['id']}/outcome/", outcome="draw")

    standings = olga(f"GET {section}standings/")
    assert [each["code"] for each in standings["tiebreaks"]] == codes
    assert [list(row["tiebreaks"]) for row in standings["rows"]] == [codes] * 3


def test_pairing_and_publishing_are_safe_to_send_again_with_a_key(club):
    event, olga = Event(club, [club.ana, club.ben], rounds=1), api(club.olga)
    for action, status in ("pair", 202), ("publish", 200):
        path = f"/api/v1/sections/{event.section.pk}/rounds/1/{action}/"
        first, again = (olga.post(path, HTTP_IDEMPOTENCY_KEY=action) for _ in range(2))
        assert (again.status_code, again.json()) == (status, first.json())
    assert club.castle.games.count() == 1


def test_an_arbiter_changes_a_draft_and_a_published_round(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan])
    olga, path = Caller(club.olga), f"sections/{event.section.pk}/rounds/1/"
    ana, ben, cat, dan = (each.pk for each in event.section.entrants.all())

    by_hand = olga(f"POST {path}draft/fix/", first=ana, second=ben)
    assert [(each["code"], each["entrants"]) for each in by_hand["warnings"]] == [
        ("left_out", [cat]),
        ("left_out", [dan]),
    ]
    redone = olga(f"POST {path}pair/", 202, redo=True)
    assert list_pairs(redone) == {frozenset(("Ana", "Ben")), frozenset(("Cat", "Dan"))}
    assert len(redone["fixed_boards"]) == 1
    swapped = olga(f"POST {path}draft/swap/", first=ben, second=dan)
    assert list_pairs(swapped) == {frozenset(("Ana", "Dan")), frozenset(("Cat", "Ben"))}
    facts = olga(f"GET {path}explanation/")["results"]
    assert [each["opponent"]["name"] for each in facts] == ["Dan", "Cat", "Ben", "Ana"]

    olga(f"POST {path}publish/")
    olga(f"DELETE boards/{event.board_of(club.ben).pk}/", 204)
    assert olga(f"PUT {path}byes/{ben}/", outcome="full_point_bye")["outcome"] == "full_point_bye"
    assert olga(f"POST {path}boards/", 201, first=ben, second=cat)["status"] == "unreported"
    assert olga(f"GET {path}")["byes"] == []

    olga(f"POST {path}take-back/", 204)
    assert list_pairs(olga(f"GET {path}draft/")) == list_pairs(swapped)
    olga(f"DELETE {path}draft/", 204)
    assert olga(f"POST {path}pair/", 202, absent=[ana, ben])["byes"][0]["outcome"] == "absence"


def test_a_postponed_game_is_started_at_a_night(evening, club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.pair()
    event.decide(event.board_of(club.ana), "postponed")
    ana, night = Caller(club.ana), club.night(club.ana, club.ben)
    [board] = ana("GET me/boards/")["to_arrange"]

    started = ana(f"POST nights/{night.pk}/games/{board['game']['id']}/start/")

    assert Caller(club.ben)("GET me/boards/") == {
        "to_play": [started | {"player": {"id": club.ben.pk, "name": "Ben"}}],
        "to_arrange": [],
    }


def test_members_get_no_draft_no_seed_and_no_order_that_follows_the_seeds(club):
    event = Event(club, [club.dan, club.cat, club.ben, club.ana], tournament={"arbiters": [club.ben]})
    event.draft()
    ana, arbiter, section = Caller(club.ana), Caller(club.ben), f"sections/{event.section.pk}/"

    seen = ana(f"GET {section}entrants/")["results"]
    assert [(each["player"]["name"], each["seeding"]) for each in seen] == [
        (name, None) for name in ("Ana", "Ben", "Cat", "Dan")
    ]
    assert ana(f"GET {section}rounds/1/")["boards"] == []
    assert ana(f"GET {section}standings/")["rows"] == []
    assert ana(f"GET entrants/{seen[0]['id']}/card/")["lines"] == []
    assert ana("GET me/boards/")["to_play"] == []
    ana(f"GET {section}rounds/1/draft/", 403)
    ana(f"GET boards/{arbiter(f'GET {section}rounds/1/draft/')['boards'][0]['id']}/", 404)
    assert arbiter(f"GET entrants/{seen[0]['id']}/")["seeding"] == {
        "starting_number": 4,
        "rating": 1970,
        "seen_rating": None,
        "correction": 0,
    }


@pytest.mark.parametrize(("system", "shown"), [("swiss", ""), ("mcmahon", "5k")])
def test_members_get_a_stated_rank_only_where_the_start_shows_it(club, system, shown):
    club.takes_up("go")
    entrant = Event(club, system_name=system).enter(club.ana, rank="5k")
    assert Caller(club.ben)(f"GET entrants/{entrant.pk}/")["rank"] == shown
    assert Caller(club.olga)(f"GET entrants/{entrant.pk}/")["rank"] == "5k"


def test_members_get_no_tie_break_that_shows_a_given_rating(club):
    event = Event(club, [club.ana, club.ben], rounds=1, tiebreaks=["ARO", "WIN"])
    event.play()
    for viewer, opponents_rating in (club.ana, None), (club.olga, 1990):
        [top, _] = Caller(viewer)(f"GET sections/{event.section.pk}/standings/")["rows"]
        assert top["tiebreaks"] == {"ARO": opponents_rating, "WIN": 1}
        assert Caller(viewer)(f"GET entrants/{top['entrant']['id']}/card/")["standing"] == top


def test_the_tv_follows_a_tournament_from_its_entrants_to_its_prizes(evening, club):
    event = Event(club, [club.cat, club.ben, club.ana], rounds=1, days=[timezone.now().date()])
    tv, path = api(), f"/api/v1/tv/{make_screen(actor=club.olga, castle=club.castle).code}/"
    reply = tv.get(path)
    assert reply.data["sections"][0]["entrants"] == ["Ana", "Ben", "Cat"]

    first_round = event.pair()
    reply = tv.get(path, {"version": reply["X-Version"]})
    assert [
        (each["name"], each["board"], each["opponent"]) for each in reply.data["sections"][0]["pairings"]
    ] == [
        ("Ana", 0, None),
        ("Ben", 1, "Cat"),
        ("Cat", 1, "Ben"),
    ]

    event.decide(event.board_of(club.ben), "draw")
    [shown] = tv.get(path, {"version": reply["X-Version"]}).json()["sections"]
    assert (shown["round"], [each["outcome"] for each in shown["results"]]) == (first_round.number, ["draw"])
    assert [each["scores"][0] for each in shown["standings"]] == ["1", "½", "½"]
    assert shown["prizes"][0] == {"title": "First", "winners": ["Ana"]}


def test_a_keizer_sum_is_for_its_entrant_and_for_arbiters(club):
    event = Event(club, [club.ana, club.ben, *add_members(club, 2)], system_name="keizer")
    event.play()
    request = f"GET entrants/{event.entrant(club.ana).pk}/card/"
    card = Caller(club.ana)(request)
    assert sum(line["points"] for line in card["keizer_sum"]) == card["standing"]["points"] > 0
    assert Caller(club.olga)(request) == card
    assert Caller(club.ben)(request) == card | {"keizer_sum": []}


def test_each_poll_gets_204_until_its_answer_changes(club):
    event = Event(club, [club.olga, club.ben, club.cat, club.dan])
    olga, section = api(club.olga), f"/api/v1/sections/{event.section.pk}/"
    paths = {
        "draft": f"{section}rounds/1/draft/",
        "round": f"{section}rounds/1/",
        "own": "/api/v1/me/boards/",
        "standings": f"{section}standings/",
    }
    versions = dict.fromkeys(paths, "")

    def list_changed():
        replies = {name: olga.get(path, {"version": versions[name]}) for name, path in paths.items()}
        versions.update({name: reply["X-Version"] for name, reply in replies.items()})
        return {name for name, reply in replies.items() if reply.status_code != 204}

    assert list_changed() == set(paths)
    assert list_changed() == set()
    event.draft()
    assert list_changed() == {"draft"}
    event.publish()
    assert list_changed() == set(paths)
    event.decide(event.board_of(club.ben), "draw")
    assert list_changed() == {"draft", "round"}
