"""The `Description` of each discipline, by name. Apps ask it instead of branching on the name."""

from ratings.engine.disciplines.base import Description, Odds, Ranked
from ratings.engine.disciplines.chess import Chess
from ratings.engine.disciplines.go import Go
from ratings.engine.disciplines.shogi import Shogi

DESCRIPTIONS: dict[str, Description] = {each.name: each for each in (Chess(), Go(), Shogi())}
RANKED: dict[str, Ranked] = {name: each for name, each in DESCRIPTIONS.items() if isinstance(each, Ranked)}

__all__ = ["DESCRIPTIONS", "RANKED", "Description", "Odds", "Ranked"]
