"""Reads what a TRF says outside its players' rows: TRF26's records, and JaVaFo's and bbpPairings' own."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from formats.tournaments import KEIZER, ROUND_ROBIN, SWISS, Mark

# The text of the lines with each code, without the code.
Header = Mapping[str, list[str]]

_SYSTEMS = {"swiss|dutch|schweiz|suisse|suizo": SWISS, "robin|berger|all.play": ROUND_ROBIN, "keizer": KEIZER}
_BYES = {"F": Mark.FULL_POINT_BYE, "H": Mark.REQUESTED_BYE, "Z": Mark.ABSENCE}
_POINTS = r"(\d{1,2}(?:\.\d{1,2})?)"
_SCORED = {
    "win": ("W", "WW"),
    "draw": ("D", "WD"),
    "loss": ("L", "WL"),
    "forfeit_win": ("FW",),
    "pairing_bye": ("P", "PAB", "U"),
    "requested_bye": ("HPB",),
    "absence": ("A", "ZPB", "Z"),
}


def get_text(header: Header, *codes: str) -> str:
    """Return the first line of the first of these codes that has any text."""
    return next((text for code in codes if (text := header.get(code, [""])[0].strip())), "")


def read_system(header: Header) -> str:
    kind = get_text(header, "192") + " " + get_text(header, "092")
    return next((name for words, name in _SYSTEMS.items() if re.search(words, kind, re.I)), "")


def read_settings(header: Header) -> dict[str, object]:
    kind = get_text(header, "192") + " " + get_text(header, "092")
    return {"cycles": 2} if re.search(r"double|_G2", kind, re.I) else {}


def read_round_count(header: Header) -> int | None:
    found = re.match(r"\d{1,3}", get_text(header, "142", "XXR"))
    return int(found[0]) or None if found else None


def read_first_colour(header: Header) -> bool | None:
    """Return whether the top seed has White in round 1, or None if the file does not say."""
    if letter := get_text(header, "152")[:1].upper():
        return {"W": True, "B": False}.get(letter)
    found = re.search(r"(white|black)1", " ".join(header.get("XXC", [])).lower())
    return found[1] == "white" if found else None


def read_tiebreaks(header: Header) -> list[str]:
    return re.findall(r"[^\s,;]+", get_text(header, "202", "212").upper().replace("-", "/"))


def read_scoring(header: Header) -> dict[str, Decimal]:
    """Return the points that the file states. Unless it says otherwise, byes follow a win and a draw."""
    lines = [*header.get("162", []), *header.get("XXS", [])]
    lines += (code[2] + get_text(header, code) for code in header if re.fullmatch("BB[WDLUZ]", code))
    written = dict(re.findall(rf"([A-Z]{{1,3}})[ =]*{_POINTS}", " ".join(lines).upper()))
    points = {name: Decimal(written[key]) for name, keys in _SCORED.items() for key in keys if key in written}
    alike = {"forfeit_win": "win", "pairing_bye": "win", "requested_bye": "draw"}
    return {name: points[model] for name, model in alike.items() if model in points} | points


def list_byes(header: Header, next_round: int) -> Iterator[tuple[int, int, Mark]]:
    """Yield the player's number, the round and the mark of each bye that is listed apart from the rows."""
    for number in re.findall(r"\d{1,4}", " ".join(header.get("XXZ", []))):
        yield int(number), next_round, Mark.ABSENCE
    # In a team event, the numbers are those of teams.
    for text in () if "310" in header or "013" in header else header.get("240", []):
        numbers = [int(each) for each in re.findall(r"\d{1,4}", text)]
        for player in numbers[1:]:
            yield player, numbers[0], _BYES.get(text[:1].upper(), Mark.ABSENCE)


def read_national_ids(header: Header) -> dict[int, str]:
    """Return the ids by starting number. They are in rows like a player's, under a federation's code."""
    return {
        int(text[:4]): text[53:64].strip()
        for code, texts in header.items()
        if re.fullmatch("(?!XX|BB)[A-Z]{3}", code)
        for text in texts
        if re.match(r" {0,3}[0-9]{1,4} ", text[:5]) and text[4:5] == " " and text[:4].strip().isdecimal()
    }
