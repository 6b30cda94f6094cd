"""Settings that round-trip through JSON: the base of each system's own, and the scoring of a section."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from decimal import Decimal, InvalidOperation
from typing import Any, Self, get_args, get_type_hints

from core.coded_errors import CodedError
from tournaments.systems.errors import ErrorCode
from tournaments.systems.outcomes import Result

HALF = Decimal("0.5")
MOST_POINTS = 10


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The base of a system's settings. Each field has a default, and is a bool, an int, a Decimal or None.

    Making one with a value out of range raises CodedError.
    """

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON values. A Decimal becomes a string, so that it stays exact."""
        return {name: str(each) if isinstance(each, Decimal) else each for name, each in asdict(self).items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Return the settings in `data`, with defaults for those left out, or raise CodedError."""
        types = get_type_hints(cls)
        if unknown := sorted(data.keys() - types.keys()):
            raise CodedError(ErrorCode.UNKNOWN_SETTING, name=unknown[0])
        return cls(**{name: _read_value(name, value, types[name]) for name, value in data.items()})

    def _check_range(self, least: int, most: int, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise CodedError(ErrorCode.SETTING_OUT_OF_RANGE, name=name, least=least, most=most)


def _read_value(name: str, value: object, expected: Any) -> Any:
    if expected is Decimal:
        with suppress(InvalidOperation):
            if (number := Decimal(str(value))).is_finite():
                return number
    elif type(value) in (get_args(expected) or [expected]):
        return value
    raise CodedError(ErrorCode.BAD_SETTING, name=name, value=value)


@dataclass(frozen=True, kw_only=True)
class Scoring(Settings):
    """The points for a round. A Keizer uses its own settings instead."""

    win: Decimal = Decimal(1)
    draw: Decimal = HALF
    loss: Decimal = Decimal(0)
    forfeit_win: Decimal = Decimal(1)
    pairing_bye: Decimal = Decimal(1)
    requested_bye: Decimal = HALF
    absence: Decimal = Decimal(0)
    late_entry: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        self._check_range(0, MOST_POINTS, *(each.name for each in fields(self)))
        if not self.loss <= self.draw <= self.win or self.loss == self.win:
            raise CodedError(ErrorCode.SCORING_OUT_OF_ORDER)

    def points_for(self, result: Result) -> Decimal:
        match result:
            case Result.WIN | Result.FULL_POINT_BYE:
                return self.win
            case Result.DRAW | Result.UNPLAYED_DRAW:
                return self.draw
            case Result.LOSS:
                return self.loss
            case Result.FORFEIT_WIN:
                return self.forfeit_win
            case Result.PAIRING_BYE:
                return self.pairing_bye
            case Result.REQUESTED_BYE | Result.CLUB_DUTY:
                return self.requested_bye
            case Result.ABSENCE:
                return self.absence
            case Result.LATE_ENTRY:
                return self.late_entry
            case Result.FORFEIT_LOSS | Result.OPEN | Result.FREE_ROUND:
                return Decimal(0)
