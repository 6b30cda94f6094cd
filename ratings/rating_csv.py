"""The CSV rating list that the `export_ratings` and `rate` commands print."""

from collections.abc import Sequence

from core.spreadsheets import escape_formula
from ratings.engine import systems
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.engine.systems.base import Listed

COLUMNS = ["player", "game", "rating", "deviation", "volatility", "games", "player_id", "shown", "rank"]
# The rating systems that have ranks of their own, and the discipline of each.
_RANKED_BY = {"egf": "go", "fesa": "shogi"}


def format_number_and_rank(system: str, discipline: str, rating: float) -> tuple[int, str]:
    """Return the number to show for a rating in `system`, and its rank, or "" if it has none."""
    if system == systems.LIVE:
        return DESCRIPTIONS[discipline].number_and_rank(rating)
    if _RANKED_BY.get(system) == discipline:
        return RANKED[discipline].number_and_rank(RANKED[discipline].from_shown(rating))
    return round(rating), ""


def format_row(
    name: str, discipline: str, listed: Listed, player_id: int | None, system: str = systems.LIVE
) -> Sequence[object]:
    """Return one player's cells, in the order of `COLUMNS`."""
    return (
        escape_formula(name),
        discipline,
        f"{listed.rating:.3f}",
        "" if listed.deviation is None else f"{listed.deviation:.3f}",
        "" if listed.volatility is None else f"{listed.volatility:.7f}",
        listed.games,
        player_id,
        *format_number_and_rank(system, discipline, listed.rating),
    )
