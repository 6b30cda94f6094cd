"""Smart Game Format for go, one game or a collection, and the Nihon Ki-in's dialect of it."""

import re
import unicodedata
from collections.abc import Iterator

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode
from formats.readers.cells import clean_event_name, read_board_size, read_number, read_person
from formats.records import (
    DRAW,
    FIRST_WON,
    SECOND_WON,
    GameRecord,
    Hints,
    NotPlayed,
    Record,
    collect_problems,
    quote_cell,
)
from ratings.engine.disciplines import DESCRIPTIONS, Odds

_TOKEN = re.compile(r"([A-Za-z]{0,20})\s{0,20}\[((?:[^\]\\]|\\.)*)\]?|[()]", re.S)
_NO_RESULT = re.compile(r"|\?|void|unknown|[bw]\+f(orfeit)?|.*(不戦|無勝負|打掛|中断).*")
_RESULTS = [
    (re.compile(r"0|draw|jigo|.*(持碁|ジゴ).*"), DRAW),
    (re.compile(r"b(lack)?( ?\+.*| wins.*)?|.*[黒黑].*[勝胜].*"), FIRST_WON),
    (re.compile(r"w(hite)?( ?\+.*| wins.*)?|.*白.*[勝胜].*"), SECOND_WON),
]


def is_in_format(start: str) -> bool:
    return start.lstrip().startswith("(") and bool(re.search(r"[A-Z]\[", start[:200]))


def count_games(text: str) -> int:
    # A comment can hold either of these, but hardly both.
    return min(text.count("PB["), text.count("PW["))


def read_games(text: str, hints: Hints) -> list[Record]:
    games = list(_split_games(text))
    dates = Dates((_find_date(game) for _line, game in games), hints)
    records: list[Record] = []
    for line, game in games:
        with collect_problems(records, line):
            if game.get("GM", "1") != "1":
                raise CodedError(FileCode.NOT_GO)
            written = game.get("RE", "").casefold()[:200]
            if _NO_RESULT.fullmatch(written):
                records.append(NotPlayed(line))
                continue
            result = next((result for pattern, result in _RESULTS if pattern.fullmatch(written)), None)
            if result is None:
                raise CodedError(FileCode.BAD_SGF_RESULT, cell=quote_cell(written))
            black, white, event = (
                read_person(game.get("PB", "")),
                read_person(game.get("PW", "")),
                game.get("EV") or game.get("TE", ""),
            )
            odds = DESCRIPTIONS["go"].checked(
                Odds(game.get("HA", ""), _read_komi(game), read_board_size(game.get("SZ", "")))
            )
            records.append(
                GameRecord(
                    line,
                    black,
                    white,
                    result,
                    dates.read(_find_date(game)),
                    "go",
                    clean_event_name(event),
                    odds=odds,
                )
            )
    return records


def _find_date(game: dict[str, str]) -> str:
    """Return the date as written: the first if there are several, and none if it lacks a day."""
    written = game.get("DT") or game.get("RD", "")
    if found := re.match(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?", written):
        return found[0]
    return "" if re.fullmatch(r"\d{4}(-\d\d)?", written) else written


def _read_komi(game: dict[str, str]) -> float | None:
    written = unicodedata.normalize("NFKC", game.get("KM") or game.get("KO", ""))
    if found := re.search(r"(\d{1,3})目(半?)", written):
        return int(found[1]) + 0.5 * bool(found[2])
    komi = None if written == "なし" else read_number(written, "komi")
    # Some servers write hundredths, and Chinese rules count in stones, which are worth two points.
    if komi and komi >= 100 and komi % 25 == 0:
        komi /= 100
    return komi * 2 if komi and komi % 0.5 == 0.25 else komi


def _split_games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each game's first line and its properties."""
    game: dict[str, str] = {}
    depth, line, counted_to = 0, 1, 0
    for token in _TOKEN.finditer(text):
        if token[0] == "(":
            if not depth:
                line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            depth += 1
        elif token[0] == ")":
            depth = max(depth - 1, 0)
            if not depth and game:
                yield line, game
                game = {}
        elif depth and token[1]:
            game.setdefault(re.sub("[a-z]", "", token[1]), re.sub(r"\\(.)", r"\1", token[2]).strip())
    if game:
        yield line, game
