"""Rod Edwards's Edo ratings: Zermelo's model, with each year of a player as a player of its own."""

from collections.abc import Mapping

from ratings.engine.constants import Constants
from ratings.engine.systems.zermelo import Zermelo
from ratings.engine.timestamps import from_micros

_GAMES_AGAINST_ONESELF = 30


class Edo(Zermelo):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._years: dict[int, int] = {}

    def node_of(self, player: int, at: int) -> int:
        year, node = from_micros(at).year, super().node_of(player, at)
        if years_passed := year - self._years.setdefault(player, year):
            # Successive years are linked by a drawn match. Across idle years, one shorter match is the same.
            self.matches.add(self.new_node(player), node, 0, 0.5, _GAMES_AGAINST_ONESELF / years_passed)
            self._years[player] = year
        return self.nodes[player]


SYSTEM = Edo
