"""Kyu, dan and professional ranks, and the reading of the many ways to type them."""

import re
import unicodedata
from typing import NamedTuple

from core.coded_errors import CodedError
from ratings.engine.errors import EngineErrorCode

WEAKEST_KYU, STRONGEST_DAN = 40, 9

_KINDS = {
    "k": ("k", "kyu", "kyū", "級", "级", "급"),
    "d": ("d", "dan", "段", "단"),
    "p": ("p", "pro", "professional", "danpro", "dp", "prodan", "danprofessional"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}
_ROMAJI = ["shodan", "nidan", "sandan", "yondan", "godan", "rokudan", "nanadan", "hachidan", "kudan"]
_SPELLED = {name: f"{n}d" for n, name in enumerate(_ROMAJI, 1)} | {
    "yodan": "4d",
    "shichidan": "7d",
    "kyudan": "9d",
}
_KANJI_DIGITS = str.maketrans("一二三四五六七八九初초", "12345678911")


class Rank(NamedTuple):
    """A rank such as 5k. Its `kind` is "k", "d" or "p"."""

    kind: str
    number: int

    def __str__(self) -> str:
        return f"{self.number}{self.kind}"

    @classmethod
    def at(cls, grade: int) -> "Rank":
        """Return the amateur rank at a grade, clamped to the ranks that exist. 1 dan is 0, 1 kyu is -1."""
        grade = max(-WEAKEST_KYU, min(STRONGEST_DAN - 1, grade))
        return cls("k", -grade) if grade < 0 else cls("d", grade + 1)

    @property
    def is_professional(self) -> bool:
        return self.kind == "p"

    @property
    def grade(self) -> int:
        """The grade of an amateur rank, as `at` counts it."""
        return -self.number if self.kind == "k" else self.number - 1


def read_rank(typed: str) -> Rank | None:
    """Return the rank, or None if the text is not written like one. Raise CodedError for one like 41k."""
    # Drop separators, as in "5-kyu", unless a digit follows: "1.5k" must not become 15k.
    text = re.sub(r"(?<=.)[\s._-]+(?=\D|$)", "", unicodedata.normalize("NFKC", typed).casefold().strip())
    # アマ marks an amateur's rank, which is the usual kind.
    text = _SPELLED.get(text, text).removeprefix("アマ").translate(_KANJI_DIGITS)
    text = re.sub(r"(\d?)十(\d?)", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text)
    text = re.sub(r"^プロ(\d)段$", r"\1p", text)
    found = re.fullmatch(r"([0-9]{1,3})(?:st|nd|rd|th|er|ème|e|o)?(\D+)", text)
    if not found or found[2] not in _KIND_OF:
        return None
    rank = Rank(_KIND_OF[found[2]], int(found[1]))
    if not 1 <= rank.number <= (WEAKEST_KYU if rank.kind == "k" else STRONGEST_DAN):
        raise CodedError(EngineErrorCode.NO_SUCH_RANK, rank=str(rank))
    return rank
