"""Pairgoth's tournament file, which is JSON. Games are numbered as they stand in it."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode, make_text
from formats.readers import go_settings
from formats.readers.cells import (
    clean_event_name,
    is_nobody,
    read_board_size,
    read_ids,
    read_number,
    read_person,
    read_rating,
)
from formats.readers.crosstable import add_tournament, find_day
from formats.records import (
    DRAW,
    FIRST_WON,
    SECOND_WON,
    BadFileError,
    GameNumber,
    GameRecord,
    Hints,
    NotPlayed,
    Record,
    collect_problems,
    quote_cell,
)
from formats.tournaments import (
    MARKS_OF_RESULT,
    MCMAHON,
    OPEN_MARKS,
    ROUND_ROBIN,
    SWISS,
    BoardRecord,
    EntrantRecord,
    Findings,
    Mark,
    TournamentRecord,
)
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.engine.ranks import Rank

Json = dict[str, Any]

_RESULTS = {"b": FIRST_WON, "=": DRAW, "w": SECOND_WON}
_MARKS = {written: MARKS_OF_RESULT[result] for written, result in _RESULTS.items()} | {
    "#": (Mark.WIN, Mark.WIN),
    "0": (Mark.LOSS, Mark.LOSS),
    # Cancelled.
    "X": (Mark.FORFEIT_LOSS, Mark.FORFEIT_LOSS),
}
_SYSTEMS = {"MAC_MAHON": MCMAHON, "SWISS": SWISS, "ROUND_ROBIN": ROUND_ROBIN}


def is_in_format(start: str) -> bool:
    # The JSON may start on a later line. Such a file is refused as damaged, and not read as a table.
    has_object = any(line.lstrip().startswith("{") for line in start.splitlines())
    return has_object and ('"gobanSize"' in start or '"timeSystem"' in start)


def count_games(text: str) -> int:
    return text.count('"r"')


def read_games(text: str, hints: Hints) -> Findings:
    try:
        root = json.loads(text)
        if root.get("type", "INDIVIDUAL") != "INDIVIDUAL":
            raise BadFileError(make_text(FileCode.TEAM_TOURNAMENT))
        return _read_tournament(root, hints)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise BadFileError(make_text(FileCode.DAMAGED_PAIRGOTH, detail=str(error)[:80])) from error


def _read_tournament(root: Json, hints: Hints) -> Findings:
    # Player 0 is the bye, and so is one whom the organizer has called that.
    players = {each["id"]: each for each in root.get("players", []) if not is_nobody(_get_full_name(each))}
    byes = {0, *(each["id"] for each in root.get("players", []))} - (players.keys() - {0})
    names = {id_: read_person(_get_full_name(each)) for id_, each in players.items()}
    _check_namesakes(root, names)
    starts, event = root.get("startDate") or "", clean_event_name(root.get("name") or "")
    dates, size = Dates([starts], hints), read_board_size(str(root.get("gobanSize") or ""))
    komi = read_number(str(root.get("komi", "")), "komi")
    records: list[Record] = []
    boards = []
    for number, (round_, game) in enumerate(_list_games(root), 1):
        line = GameNumber(number)
        with collect_problems(records, line):
            if not (pair := tuple(_get_name(names, game[side]) for side in "bw" if game[side] not in byes)):
                continue
            if (written := game.get("r") or "?") not in _MARKS and written != "?":
                raise CodedError(FileCode.UNKNOWN_ENDING, cell=quote_cell(str(written)))
            handicap = str(game.get("h") or "")
            odds = DESCRIPTIONS["go"].checked(Odds(handicap, None if handicap else komi, size))
            marks = _MARKS.get(written, OPEN_MARKS) if len(pair) > 1 else (Mark.PAIRING_BYE,)
            boards.append(BoardRecord(round_, pair, marks, odds))
            if len(pair) > 1 and (result := _RESULTS.get(written)):
                played_at = dates.read(starts)
                records.append(
                    GameRecord(
                        line, pair[0], pair[1], result, played_at, "go", event, odds=odds, round=round_
                    )
                )
            else:
                records.append(NotPlayed(line))
    paired = {(board.round, name) for board in boards for name in board.names}
    seated = {name for _round, name in paired}
    entered = {names[id_]: each for id_, each in players.items() if each.get("final") or names[id_] in seated}
    boards += [
        BoardRecord(int(round_), (name,), (Mark.ABSENCE,))
        for name, each in entered.items()
        for round_ in each.get("skip", [])
        if (round_, name) not in paired
    ]
    pairing = root["pairing"]
    system = _SYSTEMS.get(pairing.get("type"), "")
    tournament = TournamentRecord(
        event=event,
        discipline="go",
        entrants=[_read_entrant(name, each) for name, each in entered.items()],
        boards=boards,
        system=system,
        rounds=int(root.get("rounds", 0)) or None,
        starts_on=find_day(dates, starts),
        board_size=size,
        tiebreaks=go_settings.translate_criteria(pairing.get("placement", []), system),
        settings=_read_settings(pairing),
    )
    return add_tournament(records, tournament)


def _get_full_name(player: Json) -> str:
    return f"{player['name'] or ''} {player.get('firstname') or ''}"


def _get_name(names: dict[int, str], id_: int) -> str:
    if id_ not in names:
        raise CodedError(FileCode.UNLISTED_PLAYER, cell=quote_cell(str(id_)))
    return names[id_]


def _check_namesakes(root: Json, names: dict[int, str]) -> None:
    """Raise BadFileError if two who have played have one name, since their games would be mixed."""
    seated = {game[side] for _round, game in _list_games(root) for side in "bw"}
    counts = Counter(name for id_, name in names.items() if id_ in seated)
    if namesakes := [name for name, count in counts.items() if count > 1]:
        raise BadFileError(make_text(FileCode.NAMESAKES, name=namesakes[0]))


def _list_games(root: Json) -> Iterator[tuple[int, Json]]:
    for round_, games in enumerate(root.get("games", []), 1):
        yield from ((round_, game) for game in games if game["b"] or game["w"])


def _read_entrant(name: str, player: Json) -> EntrantRecord:
    return EntrantRecord(
        name=name,
        rating=read_rating(str(player.get("rating", ""))),
        rank=str(Rank.at(int(player["rank"]))) if "rank" in player else "",
        correction=int(player.get("mmsCorrection", 0)),
        ids=read_ids(
            egd=str(player.get("egf") or ""), national=str(player.get("ffg") or player.get("aga") or "")
        ),
    )


def _read_settings(pairing: Json) -> dict[str, object]:
    """Return the McMahon settings, with Pairgoth's own bar and floor where the file has none."""
    main, handicap = pairing.get("main", {}), pairing.get("handicap", {})
    return {
        "bar": go_settings.count_grade(int(pairing.get("mmBar", 0))),
        "floor": go_settings.count_grade(int(pairing.get("mmFloor", -20))),
        "missed_round_points": main.get("mmsValueAbsent", 0.5),
        "rounds_down": main.get("roundDownScore", True),
        "handicap_ceiling": handicap.get("ceiling", 0),
        "handicap_reduction": handicap.get("correction", 1),
        "handicap_rank_limit": go_settings.count_grade(int(handicap.get("threshold", 0))),
    }
