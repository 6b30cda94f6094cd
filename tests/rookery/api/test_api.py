import pytest
from drf_spectacular.validation import validate_schema

from accounts.models import AnsweredRequest, ApiToken
from games.models import Game
from tests.club import api, command, person
from tests.threads import at_once

GAMES = "/api/v1/games/"


def new_game(club, **more):
    return {"castle": "rooks", "first": club.ana.pk, "second": club.ben.pk, "result": "1-0", **more}


def test_a_club_from_founding_to_a_void(club):
    founder, ana, ben = api(person("Finn")), api(club.ana), api(club.ben)
    base = f"/api/v1/castles/{founder.post('/api/v1/castles/', {'name': 'Knights'}).data['slug']}/"
    code = founder.post(f"{base}invitations/").data["code"]
    for client in ana, ben:
        asked = client.post(f"/api/v1/invitations/{code}/join/").data
        assert founder.post(f"{base}members/{asked['player']['id']}/admit/").data["status"] == "admitted"

    game = ana.post(GAMES, new_game(club, castle="knights")).data
    path = f"{GAMES}{game['id']}/"
    assert (game["status"], game["result"]) == ("waiting", None)
    assert ben.get("/api/v1/me/open-games/").data["results"] == [game]
    assert ben.post(f"{path}report/", {"result": "1/2-1/2"}).data["status"] == "disputed"
    (case,) = founder.get("/api/v1/inbox/games/").data["results"]
    ruled = founder.post(f"{path}uphold/", {"claim": case["claims"][1]["id"]}).data
    assert (ruled["result"], ruled["counting"], ruled["first_effect"]) == (
        "1/2-1/2",
        "counted",
        {"games": 1, "change": None},
    )

    assert founder.post(f"{path}rule/", {"result": "void"}).data["code"] == "reason_needed"
    assert founder.post(f"{path}rule/", {"result": "void", "reason": "Wrong board"}).data["status"] == "void"
    record = ana.get(f"{path}record/").data["results"]
    assert [(line["kind"], line["by"]["name"]) for line in record] == [
        ("report", "Ana"),
        ("report", "Ben"),
        ("ruling", "Finn"),
        ("correction", "Finn"),
    ]


@pytest.mark.both_databases
def test_a_key_makes_repeats_harmless_even_at_the_same_moment(club):
    clients = [api(club.ana) for _ in range(4)]
    sends = [
        lambda client=client: client.post(GAMES, new_game(club), HTTP_IDEMPOTENCY_KEY="tap")
        for client in clients
    ]

    replies = at_once(*sends)

    assert {(reply.status_code, reply.json()["id"]) for reply in replies} == {(201, Game.objects.get().pk)}
    assert sum("Idempotent-Replayed" in reply for reply in replies) == 3


def test_a_key_belongs_to_one_request_of_one_user(club):
    def send(player, **more):
        return api(player).post(GAMES, new_game(club, **more), HTTP_IDEMPOTENCY_KEY="1")

    assert send(club.ana, played_at="2020-01-01").status_code == 400
    assert send(club.ana).status_code == 201
    assert send(club.ana, result="0-1").data["code"] == "key_reused"
    assert send(club.ben).data["status"] == "confirmed"


def test_a_repeat_without_a_key_is_asked_about(club):
    ana = api(club.ana)
    first, again = (ana.post(GAMES, new_game(club)) for _ in range(2))
    assert (again.status_code, again.data["games"]) == (409, [first.data["id"]])
    assert ana.post(GAMES, new_game(club, rematch_of=first.data["id"])).data["id"] != first.data["id"]


def test_a_token_is_not_stored_and_stops_when_revoked(club):
    made = api(club.ana).post("/api/v1/me/tokens/", {"name": "Scoreboard"}, HTTP_IDEMPOTENCY_KEY="1").data
    assert made["token"] not in str([*ApiToken.objects.values(), *AnsweredRequest.objects.values()])
    client = api()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {made['token']}")

    assert client.delete(f"/api/v1/me/tokens/{made['id']}/").status_code == 204
    assert client.get("/api/v1/me/").status_code == 401


def test_lists_are_paged_and_filtered(club):
    games = club.season(club.ana, 5, opponents=[club.ben, club.cat])
    page = api(club.dan).get(GAMES, {"page_size": 2, "player": club.ben.pk}).data
    assert (page["count"], [game["id"] for game in page["results"]]) == (3, [games[4].pk, games[2].pk])
    assert api(club.dan).get(page["next"]).data["results"][0]["id"] == games[0].pk
    assert api(club.dan).get(GAMES, {"since": games[3].day, "castle": "rooks"}).data["count"] == 2
    assert api(club.otto).get(GAMES).data["count"] == 0


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("result", "void"),
        ("first", 10**30),
        ("second", True),
        ("played_at", "03/04/2026"),
        ("castle", "a\x00"),
        ("frendly", True),
    ],
)
def test_a_bad_field_is_named(club, field, value):
    reply = api(club.ana).post(GAMES, new_game(club, **{field: value}))
    assert (reply.status_code, reply.data["code"], list(reply.data["errors"])) == (400, "invalid", [field])


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), ("[1]", 400), ("[" * 20_000, 400), ('"' + "x" * 70_000 + '"', 413)],
    ids=["cut", "list", "deep", "large"],
)
def test_a_bad_body_is_refused_in_the_usual_shape(club, body, status):
    reply = api(club.ana).post(GAMES, body, content_type="application/json")
    assert (reply.status_code, set(reply.json())) == (status, {"code", "detail"})


def test_the_schema_is_valid_and_the_docs_load_nothing_from_elsewhere(club):
    command("spectacular", "--fail-on-warn")
    schema = api().get("/api/v1/schema/?format=json").json()
    validate_schema(schema)
    assert "Idempotency-Key" in [each["name"] for each in schema["paths"][GAMES]["post"]["parameters"]]
    docs = api().get("/api/v1/docs/").text
    assert "/static/drf_spectacular_sidecar/" in docs
    assert "://" not in docs
