"""What a player alone sees: their number under other systems, and their performance ratings."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from comparisons import studies
from comparisons.models import FederationNumber, Study
from ratings import listing, visibility
from ratings.bulk import insert_rows
from ratings.engine import systems
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import from_micros, uncalibrated
from ratings.engine.systems import uschess
from ratings.engine.systems.base import Result, linear_performance
from ratings.models import constants_of

FEDERATIONS = {"chess": ("fide", "uschess", "ecf", "ingo"), "go": ("egf",), "shogi": ("fesa",)}
_NIGHTS = 10


def work_out(study: Study) -> None:
    history, constants = (
        studies.history_of(study.discipline, counted=True),
        uncalibrated(constants_of(study.discipline)),
    )
    rows: list[tuple[object, ...]] = []
    for name in FEDERATIONS[study.discipline]:
        system = systems.make(name, constants, history.levels)
        system.run(history.games)
        rows += (
            (player, study.discipline, name, each.rating, each.provisional)
            for player, each in system.ratings().items()
        )
    with transaction.atomic():
        FederationNumber.objects.filter(discipline=study.discipline).delete()
        insert_rows(FederationNumber, ["player_id", "discipline", "system", "rating", "provisional"], rows)


class Number(NamedTuple):
    label: str
    number: int
    provisional: bool
    # A class or a rank.
    grade: str
    note: str


def numbers_shown(viewer: Player, discipline: str, player: Player) -> list[Number]:
    if not visibility.sees_own_number(viewer, discipline, player):
        return []
    stored = {
        each.system: each
        for each in FederationNumber.objects.filter(player_id=player.pk, discipline=discipline)
    }
    notes = {"ecf": _("The old three-digit grade"), "ingo": _("Lower is better")}
    found = []
    for name in filter(stored.__contains__, FEDERATIONS[discipline]):
        number, rank = listing.number_and_rank(name, discipline, stored[name].rating)
        grade = uschess.class_of(number) if name == "uschess" else rank
        found.append(
            Number(systems.LABELS[name], number, stored[name].provisional, grade, notes.get(name, ""))
        )
    return found


class Performance(NamedTuple):
    """`rating` rests on the `used` games alone: those against a number that the viewer may see."""

    used: int
    left_out: int
    points: float
    rating: int | None
    rank: str


def performances(
    viewer: Player, discipline: str, player: Player
) -> tuple[list[tuple[date, Performance]], list[tuple[int, Performance]]]:
    """By night and by calendar year, the latest first."""
    results = visibility.results_shown(viewer, discipline, player)
    castles = Castle.objects.in_bulk({game.castle_id for game, _result in results})
    nights: defaultdict[date, list[Result | None]] = defaultdict(list)
    seasons: defaultdict[int, list[Result | None]] = defaultdict(list)
    for game, result in reversed(results):
        # The ledger can be a moment behind the undoing of an import and the deletion of its Castle.
        if game.castle_id not in castles:
            continue
        day = castles[game.castle_id].day_of(from_micros(game.at))
        nights[day].append(result)
        seasons[day.year].append(result)
    return (
        [(day, _performance(discipline, each)) for day, each in list(nights.items())[:_NIGHTS]],
        [(year, _performance(discipline, each)) for year, each in seasons.items()],
    )


def _performance(discipline: str, results: list[Result | None]) -> Performance:
    used = [each for each in results if each]
    rating, rank = DESCRIPTIONS[discipline].number_and_rank(linear_performance(used)) if used else (None, "")
    return Performance(len(used), len(results) - len(used), sum(each.score for each in used), rating, rank)
