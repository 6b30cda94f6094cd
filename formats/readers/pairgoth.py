"""Pairgoth's tournament file, which is JSON. Games are numbered as they stand in it."""

import json
from collections.abc import Iterator
from typing import Any

from formats.dates import Dates
from formats.errors import FileCode, make_text
from formats.readers import go_settings
from formats.readers.cells import (
    clean_event_name,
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
    GameRecord,
    Hints,
    NotPlayed,
    Record,
    collect_problems,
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
    return start.lstrip().startswith("{") and '"pairing"' in start and '"gobanSize"' in start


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
    players = {each["id"]: each for each in root.get("players", [])}
    names = {id_: read_person(f"{each['name']} {each.get('firstname', '')}") for id_, each in players.items()}
    starts, event = root.get("startDate", ""), clean_event_name(root.get("name") or "")
    dates, size = Dates([starts], hints), read_board_size(str(root.get("gobanSize", "")))
    komi = read_number(str(root.get("komi", "")), "komi")
    records: list[Record] = []
    boards = []
    for line, (round_, game) in enumerate(_list_games(root), 1):
        with collect_problems(records, line):
            # Player 0 is the bye.
            pair = tuple(read_person(names.get(game[side], "")) for side in "bw" if game[side])
            handicap = str(game.get("h") or "")
            odds = DESCRIPTIONS["go"].checked(Odds(handicap, None if handicap else komi, size))
            marks = _MARKS.get(game.get("r", ""), OPEN_MARKS) if len(pair) > 1 else (Mark.PAIRING_BYE,)
            boards.append(BoardRecord(round_, pair, marks, odds))
            if len(pair) > 1 and (result := _RESULTS.get(game.get("r", ""))):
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
