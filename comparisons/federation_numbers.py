"""A player's number under the federations' rating systems. Only they and their guardian see it."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from comparisons import studies
from comparisons.models import FederationNumber, Study
from core.bulk import insert_rows
from ratings import rating_csv, visibility
from ratings.engine import systems
from ratings.engine.constants import reset_calibration
from ratings.engine.systems import uschess
from ratings.models import get_constants

FEDERATIONS = {"chess": ("fide", "uschess", "ecf", "ingo"), "go": ("egf",), "shogi": ("fesa",)}


def compute_federation_numbers(study: Study) -> None:
    """Rate the pool's counted games under each federation's system, and replace the stored numbers."""
    history = studies.load_history(study.discipline, counted=True)
    constants = reset_calibration(get_constants(study.discipline))
    rows: list[tuple[object, ...]] = []
    for name in FEDERATIONS[study.discipline]:
        system = systems.make_system(name, constants, history.levels)
        system.run(history.games)
        rows += (
            (player, study.discipline, name, each.rating, each.provisional)
            for player, each in system.ratings().items()
        )
    with transaction.atomic():
        FederationNumber.objects.filter(discipline=study.discipline).delete()
        insert_rows(FederationNumber, ["player_id", "discipline", "system", "rating", "provisional"], rows)


class Number(NamedTuple):
    """A federation number as it is shown."""

    label: str
    number: int
    provisional: bool
    # A class or a rank.
    grade: str
    note: str


def get_shown_numbers(viewer: Player, discipline: str, player: Player) -> list[Number]:
    """Return the player's federation numbers, or nothing unless `visibility.sees_own_number`."""
    if not visibility.sees_own_number(viewer, discipline, player):
        return []
    stored = {
        each.system: each
        for each in FederationNumber.objects.filter(player_id=player.pk, discipline=discipline)
    }
    notes = {"ecf": _("The old three-digit grade"), "ingo": _("Lower is better")}
    numbers = []
    for name in filter(stored.__contains__, FEDERATIONS[discipline]):
        number, rank = rating_csv.format_number_and_rank(name, discipline, stored[name].rating)
        grade = uschess.class_of(number) if name == "uschess" else rank
        numbers.append(
            Number(systems.LABELS[name], number, stored[name].provisional, grade, notes.get(name, ""))
        )
    return numbers
