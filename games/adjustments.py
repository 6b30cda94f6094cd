"""Prepares a player's adjustments as recalculation lines for pages and the API: worded, dated and linked."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from core.bulk import pack_ids
from games.access import get_known_games
from ratings.models import Adjustment


@dataclass(frozen=True)
class AdjustmentLine:
    """An adjustment as it is shown.

    `change` is None if tally marks replaced the number. `game_id` is None unless the viewer may open that
    game.
    """

    at: datetime
    day: date
    cause: str
    text: str
    change: int | None
    game_id: int | None


def build_adjustment_lines(
    viewer: Player | None, player: Player, adjustments: Iterable[Adjustment]
) -> list[AdjustmentLine]:
    """Return a line for each of one pool's adjustments, which come from `get_visible_adjustments`.

    A line's day is that of its game's Castle if the viewer may open the game, or else of the player's home
    Castle.
    """
    if not (adjustments := list(adjustments)):
        return []
    known = get_known_games(viewer).filter(
        pk__in=pack_ids(each.game_id for each in adjustments if each.game_id)
    )
    castle_of = {game.pk: game.castle for game in known.select_related("castle")}
    home = _find_home_castle(player, adjustments[0].discipline)
    return [
        AdjustmentLine(
            at=each.at,
            day=castle.day_of(each.at) if castle else each.at.date(),
            cause=each.cause,
            text=_describe_adjustment(each),
            change=each.change,
            game_id=each.game_id if each.game_id in castle_of else None,
        )
        for each in adjustments
        for castle in [castle_of.get(each.game_id or 0, home)]
    ]


def _find_home_castle(player: Player, discipline: str) -> Castle | None:
    """Return the player's earliest Castle, preferring one that plays the discipline, then one they are in."""
    memberships = (
        player.memberships.exclude(joined_at=None).select_related("castle").order_by("joined_at", "pk")
    )
    best = min(
        memberships,
        key=lambda each: (discipline not in each.castle.disciplines, each.status != each.Status.ADMITTED),
        default=None,
    )
    return best.castle if best else None


def _describe_adjustment(adjustment: Adjustment) -> str:
    cause = adjustment.get_cause_display()
    if adjustment.change is not None:
        return cause
    message = _("%(cause)s. That left fewer than five counted games, so tally marks replaced the number")
    return message % {"cause": cause}
