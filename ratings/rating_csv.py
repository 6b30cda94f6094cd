"""The rating list that commands print."""

from collections.abc import Sequence

from core.spreadsheets import escape_formula
from ratings.engine import systems
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.engine.systems.base import Listed

COLUMNS = ["player", "game", "rating", "deviation", "volatility", "games", "player_id", "shown", "rank"]
# The scales that have ranks of their own.
_RANKED_BY = {"egf": "go", "fesa": "shogi"}


def format_number_and_rank(system: str, discipline: str, rating: float) -> tuple[int, str]:
    if system == systems.LIVE:
        return DESCRIPTIONS[discipline].number_and_rank(rating)
    if _RANKED_BY.get(system) == discipline:
        return RANKED[discipline].number_and_rank(RANKED[discipline].from_shown(rating))
    return round(rating), ""


def format_row(
    name: str, discipline: str, listed: Listed, player_id: int | None, system: str = systems.LIVE
) -> Sequence[object]:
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
