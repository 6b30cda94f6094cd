"""Portable Game Notation. Only the tags matter, and the result after the moves if the tag has none."""

import re
from collections.abc import Iterator

from formats.dates import Dates
from formats.readers.cells import clean_event_name, read_person
from formats.records import REVERSED, GameRecord, Hints, NotPlayed, Record, collect_problems

_TAG = r'\[\s*(\w+)\s+"((?:[^"\\\r\n]|\\.|"(?!\s*\]))*)"\s*\]'
# Comments are tokens too, so that their contents are ignored. One that is left open ends at the next game.
_TOKEN = re.compile(
    rf"{_TAG}|\{{(?:[^{{}}\[]|\[(?!Event ))*\}}?|;[^\r\n]*|(?<![\w./-])(1-0|0-1|1/2-1/2|\*)(?![\w/-])"
)
_NOT_PLAYED = re.compile(r"unplayed|default|no ?show|^forfeit", re.I)


def is_in_format(start: str) -> bool:
    return bool(re.search(r'\[(White|Event)\s+"', start))


def count_games(text: str) -> int:
    return text.count('\n[White "')


def read_games(text: str, hints: Hints) -> list[Record]:
    games = list(_split_games(text))
    dates = Dates((_find_date(tags) for _line, tags in games), hints)
    records: list[Record] = []
    for line, tags in games:
        with collect_problems(records, line):
            white, black = tags.get("White", ""), tags.get("Black", "")
            result = tags.get("Result", "*").replace("½", "1/2").replace(" ", "")
            result = tags.get("ending", "*") if result in ("*", "", "?") else result
            is_bye = "bye" in (white.casefold(), black.casefold())
            if result not in REVERSED or is_bye or _NOT_PLAYED.search(tags.get("Termination", "")):
                records.append(NotPlayed(line))
                continue
            # The two tags that Rookery's own export adds.
            flags = tags.get("Friendly") == "yes", tags.get("ColoursKnown") != "no"
            played_at, event = dates.read(_find_date(tags)), clean_event_name(tags.get("Event", ""))
            records.append(
                GameRecord(
                    line, read_person(white), read_person(black), result, played_at, "chess", event, *flags
                )
            )
    return records


def _find_date(tags: dict[str, str]) -> str:
    return next(
        (tags[name] for name in ("Date", "UTCDate", "EventDate") if "?" not in (tags.get(name) or "?")), ""
    )


def _split_games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each game's first line and its tags. The result after the moves is under "ending"."""
    tags: dict[str, str] = {}
    line, counted_to = 1, 0
    for token in _TOKEN.finditer(text):
        name, value, ending = token.groups()
        if name and (name in tags or "ending" in tags):
            yield line, tags
            tags = {}
        if name and not tags:
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
        if name:
            tags[name] = re.sub(r"\\(.)", r"\1", value).strip()
        elif ending and tags:
            tags["ending"] = ending
    if tags:
        yield line, tags
