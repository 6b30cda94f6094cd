from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Constants:
    """A new pool stores these defaults and keeps them, so that an upgrade never moves a rating."""

    start_rating: float = 1500
    start_deviation: float = 350
    level_deviation: float = 250
    start_volatility: float = 0.06
    tau: float = 0.75
    scale: float = 173.7178
    min_deviation: float = 45
    max_deviation: float = 350
    max_volatility: float = 0.1
    periods_per_day: float = 0.21436
    first_move_advantage: float = 0
    discipline: str = "chess"
    # Which of shogi's two tables says what a handicap is worth.
    handicap_table: str = "2002"
    # A level counts for this share of its distance from the centre.
    level_trust: float = 1
    level_centre: float = 1500
    # Without a level, later newcomers start this much above the founders, reached over the founding days.
    newcomer_shift: float = 0
    founded_at: int = 0
    founding_days: float = 180


CALIBRATED = (
    "first_move_advantage",
    "start_volatility",
    "start_deviation",
    "newcomer_shift",
    "start_rating",
    "level_deviation",
    "level_trust",
    "level_centre",
    "founded_at",
)


def reset_calibration(constants: Constants) -> Constants:
    return replace(constants, **{name: getattr(Constants(), name) for name in CALIBRATED})
