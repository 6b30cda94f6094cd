"""Compares ways to pair a made-up season, then times large rooms: python -m benchmarks.pairing"""

import gc
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import mean

from nights.matching import Entrant, Pair, match_entrants
from tests.services import become, environment

MEMBERS, WEEKS, ROUNDS, TURNOUT, SEASONS = 40, 30, 4, 0.62, 10
TARGET_SECONDS = {200: 0.3, 1000: 3}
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


def time_a_large_room(size: int) -> tuple[float, float]:
    """Return the seconds of the slowest round, in all and under the lock.

    The room has played four rounds in each of the last six weeks, which pairing has to read.
    """
    from django.utils import timezone

    from accounts.guests import create_guest
    from accounts.models import Player
    from castles.founding import found_castle
    from castles.membership import add_player
    from games.models import Game, Status
    from games.rulings import rule_on_game
    from games.terms import Changes
    from nights import open_and_close, pairing
    from ratings.starting_levels import choose_level

    # As the web process does once it has imported everything.
    gc.freeze()
    organizer, dice = create_guest("Organizer").player, Random(1)
    castle = found_castle(actor=organizer, name=f"Room of {size}")
    night = open_and_close.open_night(actor=organizer, castle=castle)
    players: list[Player] = []
    for number in range(size):
        players.append(player := add_player(actor=organizer, castle=castle, name=f"Player {number}").player)
        level = str(round(dice.gauss(1500, 250)))
        choose_level(actor=organizer, player=player, discipline="chess", level=level)
        night.attendance.create(player=player)
    for weeks in list(range(6)) * ROUNDS:
        at = timezone.now() - timedelta(weeks=weeks, days=6)
        played = {"played_at": at, "day": at.date(), "status": Status.WAITING, "colours_known": True}
        dice.shuffle(players)
        Game.objects.bulk_create(
            Game(castle=castle, discipline="chess", first=first, second=second, **played)
            for first, second in zip(players[::2], players[1::2], strict=True)
        )

    seconds = []
    for _round in range(ROUNDS):
        started = time.perf_counter()
        draw = pairing.draw_waiting(actor=organizer, night=night)
        drawn = time.perf_counter()
        boards = pairing.pair_waiting(actor=organizer, night=night, draw=draw)
        seconds.append((time.perf_counter() - started, time.perf_counter() - drawn))
        for board in boards:
            rule_on_game(actor=organizer, game=board.game, changes=Changes(dice.choice(["1-0", "0-1"])))
    return max(seconds)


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
        become(environment(Path(folder)))
        print("\n| Players | Slowest round | Under the lock | Target |\n|--:|--:|--:|--:|")
        for size, target in TARGET_SECONDS.items():
            slowest, locked = time_a_large_room(size)
            print(f"| {size:,} | {slowest:.2f} s | {locked:.2f} s | {target} s |")


if __name__ == "__main__":
    main()
