"""Compares ways to pair a made-up season, then times a large room: python -m benchmarks.pairing"""

import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from statistics import mean

from nights.matching import Entrant, Pair, match_entrants

MEMBERS, WEEKS, ROUNDS, TURNOUT, SEASONS = 40, 30, 4, 0.62, 10
Met = dict[Pair, list[int]]
Method = Callable[[list[Entrant], Met, set[Pair], Random], list[tuple[int, int]]]


def by_matching(
    entrants: list[Entrant], met: Met, just_met: set[Pair], dice: Random
) -> list[tuple[int, int]]:
    return match_entrants(entrants, met=met, forbidden=just_met, dice=dice)


def at_random(entrants: list[Entrant], met: Met, just_met: set[Pair], dice: Random) -> list[tuple[int, int]]:
    ids = [each.id for each in dice.sample(entrants, len(entrants))]
    return list(zip(ids[::2], ids[1::2], strict=False))


def sort_and_pair(
    entrants: list[Entrant], met: Met, just_met: set[Pair], dice: Random
) -> list[tuple[int, int]]:
    ids = [each.id for each in sorted(entrants, key=lambda each: -each.strength)]
    return list(zip(ids[::2], ids[1::2], strict=False))


def season(method: Method, seed: int) -> tuple[float, ...]:
    """Every method gets the same members and turnout. Ratings move by Elo, so that sorting is not stuck."""
    world, dice = Random(seed), Random(-seed)
    true = [world.gauss(1500, 250) for _ in range(MEMBERS)]
    rating = [each + world.gauss(0, 60) for each in true]
    played_on: defaultdict[Pair, list[int]] = defaultdict(list)
    colours: Counter[int] = Counter()
    waits: Counter[int] = Counter()
    gaps, same_night, lately, waited_again = [], 0, 0, 0
    for day in range(0, 7 * WEEKS, 7):
        here = [member for member in range(MEMBERS) if world.random() < TURNOUT]
        tonight: Counter[int] = Counter()
        boards: list[tuple[int, int]] = []
        for _round in range(ROUNDS):
            entrants = [Entrant(n, rating[n], (tonight[n], waits[n]), colours[n]) for n in here]
            met = {
                pair: [day - then for then in days if day - then <= 42] for pair, days in played_on.items()
            }
            boards = method(entrants, met, set(map(frozenset, boards)), dice)
            for first, second in boards:
                earlier = played_on[frozenset((first, second))]
                same_night += day in earlier
                lately += any(day - then <= 14 for then in earlier)
                earlier.append(day)
                gaps.append(abs(rating[first] - rating[second]))
                colours.update({first: 1, second: -1})
                won = dice.random() < 1 / (1 + 10 ** ((true[second] - true[first]) / 400))
                gain = 24 * (won - 1 / (1 + 10 ** ((rating[second] - rating[first]) / 400)))
                rating[first], rating[second] = rating[first] + gain, rating[second] - gain
            for waiter in set(here).difference(*boards):
                waited_again += tonight[waiter] > 0
                tonight[waiter] += 1
                waits[waiter] += 1
    return (
        mean(gaps),
        100 * same_night / len(gaps),
        100 * lately / len(gaps),
        waited_again,
        max(waits.values()),
    )


def time_a_large_room(size: int) -> list[float]:
    """Seconds for each of four rounds, through the database as the organizer's tap goes."""
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from accounts.guests import create_guest
    from castles.founding import found_castle
    from castles.membership import add_player
    from games.rulings import rule_on_game
    from games.terms import Changes
    from nights import attendance, open_and_close, pairing
    from ratings.starting_levels import choose_level

    organizer, dice, seconds = create_guest("Organizer").player, Random(1), []
    castle = found_castle(actor=organizer, name="Large")
    night = open_and_close.open_night(actor=organizer, castle=castle)
    for number in range(size):
        player = add_player(actor=organizer, castle=castle, name=f"Player {number}").player
        choose_level(
            actor=organizer, player=player, discipline="chess", level=str(round(dice.gauss(1500, 250)))
        )
        attendance.set_attendance(actor=organizer, night=night, player=player, state="ready")
    for _round in range(ROUNDS):
        started = time.perf_counter()
        boards = pairing.pair_waiting(actor=organizer, night=night)
        seconds.append(time.perf_counter() - started)
        for board in boards:
            rule_on_game(actor=organizer, game=board.game, changes=Changes(dice.choice(["1-0", "0-1"])))
    return seconds


def main() -> None:
    print(
        "| Method | Mean gap | Against random | Met that night | Met in 2 weeks | Second waits | Most waits |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    methods: dict[str, Method] = {"Random": at_random, "Sort and pair": sort_and_pair, "Rookery": by_matching}
    random_gap = 0.0
    for name, method in methods.items():
        gap, night, lately, again, most = map(
            mean, zip(*(season(method, seed) for seed in range(SEASONS)), strict=True)
        )
        random_gap = random_gap or gap
        rematches = f"{night:.1f}% | {lately:.1f}%"
        print(f"| {name} | {gap:.0f} | {gap / random_gap:.2f} | {rematches} | {again:.1f} | {most:.1f} |")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            ROOKERY_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="rookery.settings", DATABASE_URL="", REDIS_URL=""
        )
        slowest = max(time_a_large_room(201))
    print(
        f"\n201 players, slowest of {ROUNDS} rounds: {slowest:.2f} s, or {slowest / 2:.2f} of the 2 s target."
    )


if __name__ == "__main__":
    main()
