"""The Elo system on the normal curve, as Arpad Elo first proposed it."""

from statistics import NormalDist

from ratings.engine.systems.elo import Elo

expected_score = NormalDist(0, 286).cdf


class EloNormal(Elo):
    def chance(self, lead: float) -> float:
        return expected_score(lead)


SYSTEM = EloNormal
