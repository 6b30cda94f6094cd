"""A player's recalculation lines as a viewer may see them: dated at a Castle, and linked to a game."""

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
    """`change` is None if the number went away. `game_id` is None unless the viewer can open that game."""

    at: datetime
    day: date
    cause: str
    text: str
    change: int | None
    game_id: int | None


def build_adjustment_lines(
    viewer: Player | None, player: Player, adjustments: Iterable[Adjustment]
) -> list[AdjustmentLine]:
    if not (adjustments := list(adjustments)):
        return []
    known = get_known_games(viewer).filter(
        pk__in=pack_ids(each.game_id for each in adjustments if each.game_id)
    )
    castle_of = {game.pk: game.castle for game in known.select_related("castle")}
    home = _home_castle(player, adjustments[0].discipline)
    return [
        AdjustmentLine(
            at=each.at,
            day=castle.day_of(each.at) if castle else each.at.date(),
            cause=each.cause,
            text=_in_words(each),
            change=each.change,
            game_id=each.game_id if each.game_id in castle_of else None,
        )
        for each in adjustments
        for castle in [castle_of.get(each.game_id or 0, home)]
    ]


def _home_castle(player: Player, discipline: str) -> Castle | None:
    """Return the first that they joined, preferring one that they are still in and that plays this."""
    places = player.memberships.exclude(joined_at=None).select_related("castle").order_by("joined_at", "pk")
    best = min(
        places,
        key=lambda each: (discipline not in each.castle.disciplines, each.status != each.Status.ADMITTED),
        default=None,
    )
    return best.castle if best else None


def _in_words(adjustment: Adjustment) -> str:
    cause = adjustment.get_cause_display()
    if adjustment.change is not None:
        return cause
    words = _("%(cause)s. That left fewer than five counted games, so tally marks replaced the number")
    return words % {"cause": cause}
