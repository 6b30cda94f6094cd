"""OpenGotha's tournament file. XML has no useful lines, so games are numbered as they stand in it."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from formats.dates import Dates
from formats.errors import FileCode, make_text
from formats.readers.cells import clean_event_name, read_board_size, read_number, read_person
from formats.records import (
    DRAW,
    FIRST_WON,
    SECOND_WON,
    BadFileError,
    GameRecord,
    Hints,
    NotPlayed,
    Record,
    collect_problems,
)
from ratings.engine.disciplines import DESCRIPTIONS, Odds

# Any other value is not rated: an unknown result, a win or loss for both, or a forfeit (_BYDEF).
_RESULTS = {"RESULT_BLACKWINS": FIRST_WON, "RESULT_EQUAL": DRAW, "RESULT_WHITEWINS": SECOND_WON}


def is_in_format(start: str) -> bool:
    return start.lstrip().startswith("<") and "<Tournament" in start


def count_games(text: str) -> int:
    return text.count("<Game ")


def read_games(text: str, hints: Hints) -> list[Record]:
    try:
        root = ElementTree.fromstring(text.lstrip(), forbid_dtd=True)
    except DefusedXmlException as error:
        raise BadFileError(make_text(FileCode.XML_ENTITIES)) from error
    except ParseError as error:
        raise BadFileError(make_text(FileCode.DAMAGED_XML, detail=str(error))) from error
    general = next((each.attrib for each in root.iter("GeneralParameterSet")), {})
    full_names = (f"{each.get('name', '')} {each.get('firstName', '')}" for each in root.iter("Player"))
    names = {_make_name_key(name): name for name in full_names}
    starts = general.get("beginDate", "")
    dates = Dates([starts], hints)
    records: list[Record] = []
    for line, game in sorted(enumerate(root.iter("Game"), 1), key=lambda each: _get_round(each[1])):
        with collect_problems(records, line):
            if (result := _RESULTS.get(game.get("result", ""))) is None:
                records.append(NotPlayed(line))
                continue
            black, white = (
                read_person(names.get(_make_name_key(game.get(side, "")), ""))
                for side in ("blackPlayer", "whitePlayer")
            )
            handicap = game.get("handicap", "").lstrip("0")
            known = bool(handicap) or game.get("knownColor") != "false"
            komi = read_number(general.get("komi", ""), "komi") if known and not handicap else None
            odds = DESCRIPTIONS["go"].checked(Odds(handicap, komi, read_board_size(general.get("size", ""))))
            event = clean_event_name(general.get("name", ""))
            records.append(
                GameRecord(line, black, white, result, dates.read(starts), "go", event, False, known, odds)
            )
    return records


def _make_name_key(name: str) -> str:
    return name.replace(" ", "").upper()


def _get_round(game: Element) -> str:
    return game.get("roundNumber", "").rjust(3, "0")
