"""Calibrating a pool: the trial, adopting it, and going back."""

from statistics import median
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from accounts.host import require_host
from accounts.models import Player
from castles.audit_log import Action, log_action
from comparisons import studies
from comparisons.models import Study
from ratings.engine import systems
from ratings.engine.constants import CALIBRATED, Constants
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.evaluation import Forecast, History
from ratings.engine.rules import GAMES_FOR_A_NUMBER
from ratings.models import Adoption, Cause, OwedRebuild, Pool, Rating, get_constants
from ratings.pending_changes import queue_rebuild


def queue_trial(*, actor: Player, discipline: str) -> None:
    require_host(actor)
    studies.queue_study(studies.get_study(Study.Kind.CALIBRATION, discipline))


def run_trial(study: Study) -> dict[str, Any]:
    # Imported only now, so that a web process does not load NumPy for nothing.
    from ratings.engine import calibration

    history, old = studies.load_history(study.discipline), get_constants(study.discipline)
    result: dict[str, Any] = {"games": len(history.games), "needed": calibration.FEWEST_GAMES}
    result["size"] = _size_of(study.discipline)
    new = calibration.calibrate_constants(old, history)
    if len(history.games) < calibration.FEWEST_GAMES or new == old:
        return result
    (before, was), (after, now) = _trial(old, history), _trial(new, history)
    moves = sorted(abs(now[player] - was[player]) for player in was) or [0]
    return result | {
        "old": _calibrated(old),
        "new": _calibrated(new),
        "predicted": len(after.scores),
        "before": before.log_loss().mean,
        "after": after.log_loss().mean,
        "gain": before.behind(after)._asdict(),
        "players": len(was),
        "typical_move": round(median(moves)),
        "largest_move": round(moves[-1]),
    }


def _trial(constants: Constants, history: History) -> tuple[Forecast, dict[int, float]]:
    """The predictions for the second half, and the numbers that players would see at the end."""
    system = systems.make_system(systems.LIVE, constants, history.levels)
    forecast = Forecast(system.run(history.games, history.half), history.scores(history.half))
    number = DESCRIPTIONS[constants.discipline].number
    return forecast, {
        player: number(each.rating)
        for player, each in system.ratings().items()
        if each.games >= GAMES_FOR_A_NUMBER
    }


def is_trial_outdated(study: Study) -> bool:
    """A busy pool always has a newer game, so a trial holds until the pool has changed by a twentieth."""
    return bool(
        study.result and abs(_size_of(study.discipline) - study.result["size"]) > study.result["size"] / 20
    )


def _size_of(discipline: str) -> int:
    """Quicker than counting the ledger."""
    return int(Rating.objects.filter(discipline=discipline).aggregate(size=Sum("games", default=0))["size"])


@transaction.atomic
def adopt_calibration(*, actor: Player, discipline: str, revision: str) -> None:
    """`revision` is that of the trial which the host was looking at."""
    require_host(actor)
    current = _current_constants(discipline)
    study = studies.get_study(Study.Kind.CALIBRATION, discipline)
    if (
        not study.result
        or str(study.revision) != revision
        or study.result.get("old") != current
        or is_trial_outdated(study)
    ):
        raise ValidationError(_("That trial is out of date. Run it again."), code="stale_trial")
    Adoption.objects.create(discipline=discipline, replaced=current)
    queue_rebuild(discipline, Cause.CALIBRATED, **study.result["new"])
    study.delete()
    log_action(None, actor, Action.CALIBRATED)


@transaction.atomic
def undo_calibration(*, actor: Player, discipline: str, adoption_id: str) -> None:
    require_host(actor)
    _current_constants(discipline)
    adoption = Adoption.objects.filter(discipline=discipline).last()
    if adoption is None or str(adoption.pk) != adoption_id:
        raise ValidationError(_("That calibration is not the one in use."), code="stale_adoption")
    queue_rebuild(discipline, Cause.RESTORED, **adoption.replaced)
    adoption.delete()
    Study.objects.filter(kind=Study.Kind.CALIBRATION, discipline=discipline).delete()
    log_action(None, actor, Action.UNCALIBRATED)


def _current_constants(discipline: str) -> dict[str, float]:
    """Locks the pool's row, and refuses while the constants are about to change."""
    Pool.objects.select_for_update().get_or_create(discipline=discipline)
    if OwedRebuild.objects.filter(discipline=discipline).exists():
        raise ValidationError(_("The ratings are being worked out again. Wait for that."), code="rebuilding")
    return _calibrated(get_constants(discipline))


def _calibrated(constants: Constants) -> dict[str, float]:
    return {name: getattr(constants, name) for name in CALIBRATED}
