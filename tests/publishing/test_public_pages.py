import re
from datetime import UTC, date, datetime, time

import pytest
from icalendar import Calendar

from accounts.models import Player
from castles.host import make_host
from castles.membership import end_membership
from games.suspension import set_suspended
from people.erasure import erase_player
from people.merges import answer_merge, propose_merge
from publishing.public_names import set_unnamed, shorten_name
from publishing.publications import change_publication
from tests.club import ago, api, browser, person
from tests.ratings.pages import told, words
from tests.tournaments.steps import Event
from tournaments.systems.outcomes import Outcome


def publish(club, **settings):
    change_publication(actor=club.olga, castle=club.castle, is_published=True, **settings)


def change(player, **fields):
    for name, value in fields.items():
        setattr(player, name, value)
    player.save()


def list_public_paths(club):
    paths = [f"/clubs/rooks/{end}" for end in ("", "ratings/", "tournaments/", "calendar.ics")]
    paths += [f"/api/v1/clubs/rooks/{end}" for end in ("", "ratings/", "results/", "tournaments/")]
    for each in club.castle.tournaments.all():
        paths += [
            f"/clubs/rooks/tournaments/{each.pk}/",
            f"/api/v1/clubs/rooks/tournaments/{each.pk}/sections/",
        ]
    return paths


def read_everything(club):
    responses = [browser().get(path) for path in list_public_paths(club)]
    assert {each.status_code for each in responses} == {200}
    return "".join(each.text for each in responses)


def test_nothing_is_public_before_publishing_after_taking_down_or_during_a_suspension(club):
    Event(club)

    def get_statuses(viewer=None):
        return {browser(viewer).get(path).status_code for path in list_public_paths(club)}

    assert (get_statuses(), get_statuses(club.ana)) == ({404}, {404})
    assert (
        "This is a preview"
        in browser(club.olga).post("/c/rooks/publishing/", {"preview": ""}, follow=True).text
    )
    assert get_statuses() == {404}
    browser(club.olga).post("/c/rooks/publishing/", {"publish": ""})
    assert get_statuses() == {200}
    make_host(club.otto.user)
    set_suspended(actor=club.otto, castle=club.castle, suspended=True)
    assert get_statuses() == {404}
    set_suspended(actor=club.otto, castle=club.castle, suspended=False)
    browser(club.olga).post("/c/rooks/publishing/", {"take_down": ""})
    assert get_statuses() == {404}


def test_members_guardians_and_former_members_are_told_once(club):
    parent, applicant = person("Pam"), person("Asker")
    change(club.kid, guardian=parent)
    club.castle.memberships.create(player=applicant, status="asked")
    end_membership(actor=club.dan, membership=club.membership(club.dan))

    publish(club)
    publish(club, about="Tuesdays.")

    readers = club.ana, club.dan, parent, applicant, club.olga
    assert [told(each, "membership").count("published") for each in readers] == [1, 1, 1, 0, 0]
    assert "Kid appears as" in words(browser(parent).get("/c/rooks/public-name/"))
    assert "You appear as Dan" in words(browser(club.dan).get("/c/rooks/public-name/"))


def test_the_news_of_publishing_is_no_link_for_a_guardian_whose_ward_has_gone(club):
    parent = person("Pam")
    change(club.kid, guardian=parent)
    publish(club)
    assert 'href="/c/rooks/public-name/"' in browser(parent).get("/notices/").text

    change(club.kid, guardian=None)

    news = browser(parent).get("/notices/").text
    assert "has a public page now" in news
    assert "/c/rooks/public-name/" not in news


def test_juniors_are_shortened_and_the_unnamed_and_erased_have_no_name_anywhere(evening, club):
    names = {
        "ana": "Anastasia Silva",
        "ben": "Benedict Okafor",
        "cat": "Catriona Lee",
        "dan": "Danilo Petrov",
    }
    for key, name in names.items():
        change(getattr(club, key), name=name, privacy="public")
    players = [club.ana, club.ben, club.cat, club.dan]
    Event(club, players).play(2)
    for player in players[:3]:
        club.season(player, 5, opponents=[club.kid])
    # Another Castle has marked Ana as a junior.
    club.admit(club.ana, club.elsewhere)
    club.elsewhere.memberships.filter(player=club.ana).update(is_junior=True)
    browser(club.ben).post("/c/rooks/public-name/", {"player": club.ben.pk})
    erase_player(actor=club.dan, player=club.dan)
    publish(club)

    text = read_everything(club)

    assert [name for name in ("Silva", "Benedict", "Okafor", "Danilo", "Petrov") if name in text] == []
    assert all(name in text for name in ("Anastasia S.", "Catriona Lee", "Unnamed player"))
    assert set(re.findall(r"/players/(\d+)/", text)) == {str(club.cat.pk)}
    rows = browser().get("/api/v1/clubs/rooks/ratings/").json()["results"]
    assert sorted(row["player"]["name"] for row in rows) == ["Anastasia S.", "Catriona Lee"]


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Ana Silva", "Ana S."),
        ("Ana Maria da Silva", "Ana S."),
        ("Silva, Ana Maria", "Ana S."),
        ("SILVA Ana", "Ana S."),
        ("DA SILVA Ana", "Ana D."),
        ("ANA SILVA", "ANA S."),
        ("Sean O'Neill", "Sean O."),
        ("Mo", "Mo"),
        ("Kid 2", "Kid"),
        ("山田太郎", "山…"),
        ("山田 太郎", "山…"),
        ("王 伟", "王…"),
        ("ﾔﾏﾀﾞ ﾀﾛｳ", "ヤ…"),
        ("(5)山田太郎", "山…"),
        ("A. Silva", "A. S."),
        ("Silva, A.", "A. S."),
        ("Silva, AJ", "AJ S."),
        ("AJ Silva", "A. S."),
        ("LI Ana", "L. A."),
        ("AJP Silva", "A. S."),
        ("J R R Smith", "J S."),
        ("A.J.Smith", "A. S."),
    ],
)
def test_a_juniors_name_is_cut_to_a_first_name_and_an_initial(name, short):
    assert shorten_name(name) == short


def test_only_the_player_chooses_unless_they_have_no_voice(club):
    def put(actor, player):
        path = f"/api/v1/castles/rooks/members/{player.pk}/public-name/"
        return api(actor).put(path, {"is_unnamed": True}, format="json").status_code

    assert [put(club.olga, club.ana), put(club.ben, club.ana), put(club.ben, club.kid)] == [403, 403, 403]
    browser(club.ben).post("/c/rooks/public-name/", {"player": club.ana.pk})
    assert not club.castle.memberships.filter(is_unnamed=True).exists()
    assert [put(club.ana, club.ana), put(club.olga, club.kid)] == [200, 200]
    browser(club.olga).post("/c/rooks/publishing/names/", {"player": club.kid.pk, "named": ""})
    assert [each.player for each in club.castle.memberships.filter(is_unnamed=True)] == [club.ana]


def test_a_merge_keeps_a_name_hidden(club):
    club.enter(club.kid, club.admit(Player.objects.create(name="Other")))
    set_unnamed(actor=club.olga, membership=club.membership(club.kid), is_unnamed=True)
    change(club.ana, name="Anastasia")
    publish(club)

    merge = propose_merge(actor=club.olga, castle=club.castle, kept=club.ana, duplicate=club.kid)
    answer_merge(actor=club.ana, merge_id=merge.pk, agree=True)

    assert club.castle.games.get().first == club.ana
    assert "Anastasia" not in read_everything(club)


def test_results_are_confirmed_ones_and_do_not_tell_who_took_a_handicap(evening, club):
    club.takes_up("go")
    club.enter(club.ben, club.ana, "1-0", ago(days=1), handicap="4", colours_known=True)
    club.enter(club.dan, club.cat, "1-0", ago(days=2), colours_known=True)
    club.add(club.ana, club.dan)
    publish(club)

    rows = browser().get("/api/v1/clubs/rooks/results/").json()["results"]

    seen = [(row["first"]["name"], row["second"]["name"], row["code"]) for row in rows]
    assert seen == [("Ana", "Ben", "0-1"), ("Dan", "Cat", "1-0")]


@pytest.mark.parametrize(("are_ranks_stated", "codes"), [(True, {"MMS", "Pts"}), (False, {"Pts"})])
def test_mcmahon_scores_are_public_only_if_no_rank_came_from_a_rating(club, are_ranks_stated, codes):
    ranks = {"ana": "20k", "ben": "19k", "cat": "2d", "dan": "3d"}
    club.takes_up("go", **ranks)
    event = Event(club, system_name="mcmahon")
    for name, rank in ranks.items():
        event.enter(getattr(club, name), **({"rank": rank} if are_ranks_stated else {}))
    event.play()
    publish(club)

    [section] = browser().get(list_public_paths(club)[-1]).json()["results"]

    assert {each["code"] for each in section["columns"]} & {"MMS", "Pts"} == codes
    order = [row["player"]["name"] for row in section["standings"]]
    assert order == (["Dan", "Cat", "Ben", "Ana"] if are_ranks_stated else ["Ben", "Dan", "Ana", "Cat"])


@pytest.mark.parametrize("are_numbers_given", [True, False])
def test_keizer_scores_are_public_only_if_no_rating_decided_the_first_order(club, are_numbers_given):
    club.season(club.dan, 5, opponents=[club.kid])
    event = Event(club, system_name="keizer")
    for number, player in enumerate([club.ana, club.ben, club.cat, club.dan]):
        event.enter(player, **({"rating": 1000 + number} if are_numbers_given else {}))
    event.play()
    publish(club)

    [section] = browser().get(list_public_paths(club)[-1]).json()["results"]

    rows = [(row["place"], row["scores"]) for row in section["standings"]]
    assert (rows == [(1, ["1"]), (1, ["1"]), (3, ["0"]), (3, ["0"])]) != are_numbers_given


def test_those_who_share_a_place_are_in_order_of_their_public_names(club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.pair()
    event.decide(event.board_of(club.ana), Outcome.DRAW)
    set_unnamed(actor=club.ana, membership=club.membership(club.ana), is_unnamed=True)
    publish(club)

    [section] = browser().get(list_public_paths(club)[-1]).json()["results"]

    assert [row["player"]["name"] for row in section["standings"]] == ["Ben", "Unnamed player"]


@pytest.mark.parametrize("mark", ["is_junior", "is_unnamed"])
def test_an_opponents_public_page_names_no_junior_or_unnamed_member_to_a_stranger(club, mark):
    change(club.ana, name="Anastasia Silva", privacy="public")
    change(club.cat, privacy="public")
    club.season(club.cat, 7, opponents=[club.ana])
    path = club.cat.get_absolute_url()

    def read_as(viewer):
        figures = api(viewer).get(f"/api/v1{path}figures/").text
        return "Silva" in browser(viewer).get(path).text, "Silva" in figures

    assert read_as(None) == (True, True)
    club.castle.memberships.filter(player=club.ana).update(**{mark: True})

    assert read_as(None) == read_as(club.otto) == (False, False)
    assert read_as(club.dan) == (True, True)


def test_a_draft_round_is_not_public(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan])
    event.play()
    event.draft()
    publish(club)

    [section] = browser().get(list_public_paths(club)[-1], {"round": 2}).json()["results"]

    assert (section["round"], section["published_rounds"]) == (1, 1)


def test_a_link_preview_has_the_clubs_words_as_text(club, settings):
    settings.PUBLIC_URL = "http://rooks.example"
    publish(club, about='We meet\r\nupstairs. "><script>x</script> https://rooks.example/join')

    page = browser().get("/clubs/rooks/").text

    preview = dict(re.findall(r'<meta property="og:(\w+)"\s+content="([^"]*)"', page))
    assert (preview["title"], preview["url"]) == ("Rooks", "http://rooks.example/clubs/rooks/")
    assert preview["description"].startswith("We meet upstairs. &quot;&gt;&lt;script&gt;")
    assert browser().get(preview["image"].removeprefix(settings.PUBLIC_URL)).status_code == 200
    assert "<script>x" not in page


def test_the_feed_keeps_the_clubs_hour_across_a_clock_change_and_marks_what_is_cancelled(evening, club):
    place = "The Crown, upstairs; back room"
    night = club.castle.scheduled_nights.create(weekday=1, starts_at=time(19), ends_at=time(22), place=place)
    club.castle.cancellations.create(night=night, first_day=date(2026, 6, 16), last_day=date(2026, 6, 16))
    Event(club, name="Cup").section.rounds.filter(number=1).update(day=date(2026, 6, 13))
    publish(club)

    response = browser().get("/clubs/rooks/calendar.ics")

    assert response["Content-Type"].startswith("text/calendar")
    events = {each.start: each for each in Calendar.from_ical(response.content).events}
    summer, winter = datetime(2026, 10, 20, 18, tzinfo=UTC), datetime(2026, 10, 27, 19, tzinfo=UTC)
    assert [(events[each]["location"], events[each].end.hour) for each in (summer, winter)] == [
        (place, 21),
        (place, 22),
    ]
    assert [start.day for start, each in events.items() if each.get("status") == "CANCELLED"] == [16]
    assert events[date(2026, 6, 13)]["summary"] == "Rooks: Cup, round 1"
    assert len({each["uid"] for each in events.values()}) == len(events)


@pytest.mark.parametrize(("system", "has_legend"), [("swiss", True), ("keizer", False)])
def test_standings_by_points_alone_have_no_legend(club, system, has_legend):
    club.season(club.dan, 5, opponents=[club.kid])
    event = Event(club, system_name=system)
    for player in club.ana, club.ben, club.cat, club.dan:
        event.enter(player)
    event.play()
    publish(club)

    page = words(browser().get(f"/clubs/rooks/tournaments/{event.tournament.pk}/"))

    assert ("Pts Points" in page, "By points alone" in page) == (has_legend, not has_legend)
