"""KIF and KI2, the Japanese records of one game of shogi."""

import re

from formats.dates import Dates
from formats.readers.cells import clean_event_name, read_person
from formats.records import (
    DRAW,
    FIRST_WON,
    REVERSED,
    SECOND_WON,
    GameRecord,
    Hints,
    NotPlayed,
    Record,
    collect_problems,
)
from ratings.engine.disciplines import DESCRIPTIONS, Odds

_FIELD = re.compile(r"^([^*#\s：]{1,12})：(.*)$", re.M)
_TITLE = re.compile(
    r"(?<=..)(女流)?([初二三四五六七八九十]段|[0-9０-９]+級|名人|竜王|王位|王座|棋王|王将|棋聖|叡王|[二三四五六七八]冠|アマ)+$"
)
_VERDICT = re.compile(r"^まで.{0,40}?(先手|上手|後手|下手)の(?:反則|入玉)?(勝ち|負け)", re.M)
# The last numbered line, whose number says whose turn it was.
_ENDING = re.compile(r"^[ \t]*(\d{1,4})[ \t]+(投了|詰み|切れ負け|時間切れ|反則負け|反則勝ち|入玉勝ち)", re.M)


def is_in_format(start: str) -> bool:
    return bool(re.search(r"^(先手|上手)：|^手数----指手", start, re.M))


def count_games(text: str) -> int:
    return 1


def read_games(text: str, hints: Hints) -> list[Record]:
    main_line = "\n".join(text.split("変化：")[0].splitlines())
    fields = {name: value.strip() for name, value in _FIELD.findall(main_line)}
    records: list[Record] = []
    with collect_problems(records, 1):
        if (result := _read_result(main_line)) is None:
            return [NotPlayed(1)]
        # The giver of a handicap, 上手, moves first.
        first, second = (
            _read_name(fields.get(even) or fields.get(odds, ""))
            for even, odds in (("先手", "上手"), ("後手", "下手"))
        )
        handicap = fields.get("手合割", "").removeprefix("平手")
        dated = re.match(r"\d{4}[/年-]\d\d?[/月-]\d\d?", fields.get("開始日時") or fields.get("対局日", ""))
        day = Dates([], hints).read(dated[0] if dated else "")
        odds = DESCRIPTIONS["shogi"].checked(Odds(handicap))
        records.append(
            GameRecord(
                1, first, second, result, day, "shogi", clean_event_name(fields.get("棋戦", "")), odds=odds
            )
        )
    return records


def _read_name(written: str) -> str:
    """Return a name without the spaces and title of a Japanese one, which vary from file to file."""
    return read_person(written if written.isascii() else _TITLE.sub("", re.sub(r"\s", "", written[:100])))


def _read_result(text: str) -> str | None:
    """Return the result, or None for a forfeit, an adjournment or a repetition, which is replayed."""
    if verdict := _VERDICT.search(text):
        result = FIRST_WON if verdict[1] in ("先手", "上手") else SECOND_WON
        return result if verdict[2] == "勝ち" else REVERSED[result]
    if ending := _ENDING.search(text):
        result = FIRST_WON if int(ending[1]) % 2 else SECOND_WON
        return result if ending[2].endswith("勝ち") else REVERSED[result]
    return DRAW if re.search(r"^(まで.{0,20}|[ \t]*\d+[ \t]+)持将棋", text, re.M) else None
