"""Writes one section of a chess tournament as FIDE's Tournament Report File.

The columns are those of TRF16. Records 142 to 202 are from TRF26, and older programs skip them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

NAME_WIDTH = 33
_ROUNDS_FROM = 89


@dataclass(frozen=True)
class TrfCell:
    """One player's round."""

    # The opponent's number, or 0 for none.
    opponent: int
    # "w", "b", or "-" with no opponent.
    colour: str
    # One of "1=0" for a game, "WDL" for an unrated game, "+-" for a forfeit and "UFHZ" for a bye. A space
    # is a game with no result yet.
    result: str


@dataclass(frozen=True, kw_only=True)
class TrfPlayer:
    # These run from 1, with no gap.
    number: int
    # FIDE asks for "Surname, Given name". It is cut to fit its columns.
    name: str
    points: Decimal
    place: int
    cells: Sequence[TrfCell]
    rating: int | None = None
    fide_id: str = ""
    federation: str = ""


@dataclass(frozen=True, kw_only=True)
class TrfTournament:
    name: str = ""
    city: str = ""
    federation: str = ""
    starts_on: date | None = None
    ends_on: date | None = None
    # Free text, such as "Individual: Swiss-System", and TRF26's code, such as "FIDE_DUTCH".
    kind: str = ""
    kind_code: str = ""
    chief_arbiter: str = ""
    time_control: str = ""
    rounds: int
    round_dates: Sequence[date | None] = ()
    top_seed_is_white: bool = True
    # The points for "W", "D", "L" and "P" (a pairing bye). Leave it empty for 1, ½, 0 and 1.
    scoring: Mapping[str, Decimal] = field(default_factory=dict)
    tiebreaks: Sequence[str] = ()
    players: Sequence[TrfPlayer]


def write_tournament(tournament: TrfTournament) -> bytes:
    """Return the file, in UTF-8. Columns are counted in characters, and lines end in CR LF."""
    records = {
        "012": _flatten(tournament.name),
        "022": _flatten(tournament.city),
        "032": _flatten(tournament.federation),
        "042": _format_date(tournament.starts_on, "%Y/%m/%d"),
        "052": _format_date(tournament.ends_on, "%Y/%m/%d"),
        "062": str(len(tournament.players)),
        "072": str(sum(bool(player.rating) for player in tournament.players)),
        "092": tournament.kind,
        "102": _flatten(tournament.chief_arbiter),
        "122": _flatten(tournament.time_control),
        "132": " " * (_ROUNDS_FROM - len("132 "))
        + "".join(f"  {_format_date(day, '%y/%m/%d'):8}" for day in tournament.round_dates),
        "142": str(tournament.rounds),
        "152": "W" if tournament.top_seed_is_white else "B",
        "162": " " + "    ".join(f"{letter}{points:4.1f}" for letter, points in tournament.scoring.items()),
        "192": tournament.kind_code,
        "202": ",".join(tournament.tiebreaks),
    }
    lines = [f"{code} {text}" for code, text in records.items() if text.strip()]
    lines += map(_format_player, tournament.players)
    return "".join(f"{line}\r\n" for line in lines).encode()


def _format_player(player: TrfPlayer) -> str:
    # Rookery keeps no sex, title or date of birth. A number too wide for its columns would shift the rest.
    rating = player.rating if player.rating and 0 < player.rating < 10_000 else ""
    points = f"{player.points:4.1f}" if player.points < 100 else f"{player.points:4.0f}"
    start = (
        f"001 {player.number:4} {'':4} {_flatten(player.name):{NAME_WIDTH}.{NAME_WIDTH}} {rating:>4} "
        f"{player.federation:3.3} {player.fide_id:>11.11} {'':10} {points} {player.place:4}"
    )
    return start + "".join(
        f"  {cell.opponent or '0000':>4} {cell.colour} {cell.result}" for cell in player.cells
    )


def _format_date(day: date | None, pattern: str) -> str:
    return day.strftime(pattern) if day else ""


def _flatten(text: str) -> str:
    """Return the text on one line, since a line break would start another record."""
    return " ".join(text.split())
