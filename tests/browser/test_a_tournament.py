"""Tournaments in a browser: a Swiss from its entries to its prizes, a blitz, and the desk's keyboard."""

from datetime import date

from playwright.sync_api import expect

from games.models import Game
from nights.tv_links import make_screen
from tests.club import command, person
from tests.services import eventually
from tests.tournaments.steps import Event, add_members
from tournaments.models import Pairing, Section
from tournaments.snapshots import read_boards

LAPTOP = {"viewport": {"width": 1280, "height": 720}}


def list_outcomes(event):
    return [each.board.outcome.value for each in read_boards(event.round(1).pairings.exclude(second=None))]


def test_a_five_round_swiss(evening, club, phone):
    *players, late = [club.admit(person(f"Player{number:02}")) for number in range(11)]
    olga = phone(club.olga).open(f"/c/{club.castle.slug}/tournaments/").tap("New tournament", "link").check()
    olga.page.get_by_label("Name").fill("Spring Swiss")
    olga.page.get_by_label("Then").select_option("All on the same day")
    olga.tap("Make the tournament").sees("Enter players").check()
    section = Section.objects.get()
    tv = phone(**LAPTOP).open(make_screen(actor=club.olga, castle=club.castle).get_absolute_url())

    def enter(player):
        own = phone(player).open(section.get_absolute_url()).tap("Enter", "link").tap("Enter")
        assert own.sees("Rounds to miss").taps == 2
        own.open("/").taps = 0
        return own

    phones = {player: enter(player) for player in players}
    olga.tap("Entrants", "link").check()
    olga.page.get_by_label("Kid").check()
    olga.tap("Enter those ticked").tap("Back to the desk", "link").check()

    olga.taps, taps_for_boards = 0, 0
    for number in range(1, 6):
        if number > 1:
            olga.tap(f"On to round {number}", "link")
        if number == 3:
            phones[late] = enter(late)
            olga.sees("Player10")
        olga.tap(f"Pair round {number}").sees("Draft").check().tap(f"Publish round {number}").check()
        tv.sees(f"Round {number}")
        pairings = Pairing.objects.filter(round__number=number).exclude(second=None)
        by_phone = [each for each in pairings if club.kid not in each.players]
        for pairing in pairings:
            row, (first, second) = olga.page.locator(f"#board-{pairing.pk}"), pairing.players
            if pairing not in by_phone:
                row.get_by_role("button", name="Kid won").tap()
                taps_for_boards += 1
            elif (number, pairing) == (2, by_phone[0]):
                row.get_by_role("button", name=f"{second} did not come").tap()
                taps_for_boards += 1
            elif (number, pairing) == (4, by_phone[0]):
                phones[first].sees(f"White against {second}").tap("I won")
                phones[second].sees(f"{first} says").check().tap("I won").sees("The reports differ")
                expect(row).to_contain_text("Disputed", timeout=30_000)
                row.get_by_role("button", name="Draw").tap()
                taps_for_boards += 1
            else:
                phones[first].sees(f"White against {second}").tap("I won")
                phones[second].sees(f"Black against {first}").tap("I lost")
        olga.sees("all results are in")

    # Three taps a round, one for each board that phones did not settle, and one a game for each player.
    assert olga.taps == 3 * 5 - 1
    assert taps_for_boards == Game.objects.of(club.kid).count() + 2
    for player, own in phones.items():
        by_phone = Game.objects.of(player).exclude(status="void").exclude(pk__in=Game.objects.of(club.kid))
        assert own.taps == by_phone.count()
    olga.tap("Standings and prizes", "link").sees("First").check()
    assert Game.objects.filter(status="confirmed").count() == 2 * 5 + 3 * 6 - 1
    command("verify_ratings")


def test_a_blitz_starts_from_the_check_ins_in_three_taps(evening, club, phone):
    night = club.night(club.ana, club.ben, club.cat, club.dan, club.kid)
    ana = phone(club.ana).open(night.get_absolute_url())
    olga = phone(club.olga).open(f"{night.get_absolute_url()}desk/")
    olga.tap("Start a blitz", "link").sees("For the 5 who are checked in").check().tap("Pair round 1")
    olga.sees("Draft").tap("Publish round 1").sees("2 boards to go")
    assert olga.taps == 3
    assert set(Game.objects.values_list("speed", flat=True)) == {"blitz"}
    ana.sees("against" if Game.objects.of(club.ana).exists() else "Waiting for a game").check()


def test_a_board_on_the_home_page_takes_its_result_offline(evening, club, phone):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    event.pair()
    ana = phone(club.ana).sees("Club Championship").sees("against Ben").check()
    ana.page.evaluate("navigator.serviceWorker.ready")
    ana.context.set_offline(True)
    ana.page.reload()
    ana.sees("No connection").tap("I won", stays=True).sees("Not sent yet")
    ana.context.set_offline(False)
    eventually(Game.objects.filter(status="waiting").exists)
    assert Game.objects.get().latest_terms.winner == club.ana


def test_on_a_laptop_each_result_is_one_key(evening, club, phone):
    event = Event(club, add_members(club, 10), system_name="keizer")
    event.pair()
    desk = phone(club.olga, has_touch=False, **LAPTOP).open(f"/sections/{event.section.pk}/desk/").check()
    for key in "1", "=", "0", "+", "-":
        desk.page.keyboard.press(key)
    desk.sees("all results are in").check()
    assert list_outcomes(event) == ["first_won", "draw", "second_won", "second_forfeited", "first_forfeited"]

    desk.page.keyboard.press("ArrowUp")
    desk.page.keyboard.press("1")
    eventually(lambda: list_outcomes(event)[3] == "first_won")


def test_the_desk_takes_a_quick_correction_and_keeps_a_failure_on_its_board(evening, club, phone):
    event = Event(club, add_members(club, 6), system_name="keizer")
    event.pair()
    # A request that a service worker sends cannot be routed.
    desk = phone(club.olga, has_touch=False, service_workers="block", **LAPTOP)
    desk.open(f"/sections/{event.section.pk}/desk/")
    lost = event.boards(1)[1]
    desk.page.route(f"**/boards/{lost.pk}/", lambda route: route.abort())
    for key in "1", "ArrowUp", "0", "1", "=":
        desk.page.keyboard.press(key)
    desk.sees("one board to go")
    expect(desk.page.locator(f"#board-{lost.pk}")).to_contain_text("Not saved")
    assert list_outcomes(event) == ["second_won", "no_result", "draw"]


def test_a_correction_that_was_not_saved_can_be_tapped_again(evening, club, phone):
    event = Event(club, add_members(club, 4), system_name="keizer")
    event.pair()
    board = event.boards(1)[0]
    event.decide(board, "first_won")
    desk = phone(club.olga, has_touch=False, service_workers="block", **LAPTOP)
    row = desk.open(f"/sections/{event.section.pk}/desk/").page.locator("[data-results] li").first
    desk.page.route(f"**/boards/{board.pk}/", lambda route: route.abort(), times=1)
    row.locator("[data-key='0']").click()
    expect(row.locator(".notice")).to_be_visible()

    row.locator("[data-key='0']").click()

    expect(row.locator(".notice")).to_have_count(0, timeout=30_000)
    assert event.outcome(board) == "second_won"


def test_a_typed_result_stays_on_its_board_while_the_desk_is_drawn_again(evening, club, phone):
    event = Event(club, add_members(club, 6), system_name="keizer")
    event.pair()
    desk = phone(club.olga, has_touch=False, service_workers="block", **LAPTOP)
    desk.open(f"/sections/{event.section.pk}/desk/")
    # On a busy machine, the request is held for longer than the desk would wait.
    desk.page.evaluate("delete AbortSignal.timeout")
    slow, held = event.boards(1)[1], []
    desk.page.route(f"**/boards/{slow.pk}/", lambda route: held.append(route))
    for key in "1", "0", "=":
        desk.page.keyboard.press(key)
    desk.sees("2 boards to go")
    expect(desk.page.locator("[aria-pressed]")).to_have_text(["0–1", "½–½"])
    expect(desk.page.locator("[data-open]")).to_have_count(0)
    held[0].continue_()
    desk.sees("all results are in")
    expect(desk.page.locator("[aria-pressed]")).to_have_count(0)


def test_the_organizers_pages_fit_a_phone(evening, club, phone):
    club.takes_up("go", ana="5k", ben="2d", cat="12k", dan="4k", kid="20k")
    event = Event(club, [club.ana, club.ben, club.cat, club.dan, club.kid], system_name="mcmahon")
    event.play()
    event.draft()
    section, board = f"/sections/{event.section.pk}", event.boards(1)[0]
    olga = phone(club.olga).check()
    for path in (
        f"/tournaments/{event.tournament.pk}/settings/",
        f"/tournaments/{event.tournament.pk}/sections/new/",
        f"{section}/settings/",
        f"{section}/entrants/",
        f"{section}/desk/",
        f"{section}/rounds/1/desk/",
        f"{section}/rounds/2/change/",
        f"{section}/rounds/2/why/",
        f"/boards/{board.pk}/",
        f"/entrants/{board.first_id}/entry/",
    ):
        olga.open(path).check()


def test_next_weeks_board_does_not_take_todays_result(evening, club, phone):
    night = club.night(club.ana)
    ahead = Event(club, [club.ana, club.ben], name="Next Week", rounds=1, days=[date(2026, 6, 16)])
    today = Event(club, [club.ana, club.cat], name="Tonight Blitz", rounds=1)
    ahead.pair()
    today.pair()

    ana = phone(club.ana).open(night.get_absolute_url()).sees("Tonight Blitz")
    expect(ana.page.locator("form.board")).to_have_count(1)
    cards = ana.open("/").check().page.locator("form.board")
    expect(cards).to_contain_text(["Tonight Blitz", "Next Week"])
    expect(ana.page.get_by_role("button", name="I won")).to_have_count(1)

    ana.page.get_by_text("Played early?").tap()
    ana.check()
    cards.last.get_by_role("button", name="I won").tap()
    eventually(lambda: ahead.board_of(club.ana).game.status == "waiting")
    assert today.board_of(club.ana).game.status == "unreported"
