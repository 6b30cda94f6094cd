"""FIDE's Dutch pairing and FIDE's tie-breaks, from `gacrux`. No other module imports it.

gacrux is given its own data structure, because a TRF cannot hold every way of scoring an unplayed round.
Run as a program, this module pairs one round for `pair_dutch`.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from gacrux.gacruxexeptions import GacruxNoLegalPairing
from gacrux.tiebreak import tiebreak

from core.coded_errors import CodedError
from tournaments.systems.cards import Card, CardLine, make_cards_before
from tournaments.systems.errors import ErrorCode
from tournaments.systems.outcomes import Result
from tournaments.systems.sections import Pair, PairingRequest, Section
from tournaments.systems.settings import Scoring, Settings
from tournaments.systems.standings import Standing, assign_places

_IMPORT_ROOT = Path(__file__).parents[2]
# gacrux's letter for each result. Any other is "Z". A round that was not played counts as the entrant's own
# choice unless its letter is "W", which is why an open game has that letter.
_LETTERS = {
    Result.WIN: "W",
    Result.DRAW: "D",
    Result.LOSS: "L",
    Result.PAIRING_BYE: "P",
    Result.FORFEIT_WIN: "W",
    Result.FULL_POINT_BYE: "W",
    Result.OPEN: "W",
}


def pair_dutch(section: Section[Settings], request: PairingRequest, free: Collection[int]) -> list[Pair]:
    """Return the Dutch system's pairs among `free`, or raise CodedError.

    The search runs in a process of its own, so that it can be stopped at the request's time limit.
    """
    ids = [entrant.id for entrant in section.seeds]
    numbers = {id_: number for number, id_ in enumerate(ids, 1)}
    tournament = _describe(section, make_cards_before(section, request.round), numbers, present=free)
    tournament["prohibited"] = [
        {"firstRound": request.round, "lastRound": request.round, "competitors": [numbers[a], numbers[b]]}
        for a, b in request.forbidden_pairs
        if a in free and b in free
    ]
    try:
        finished = subprocess.run(
            [sys.executable, "-m", __name__],
            input=pickle.dumps((tournament, request.round)),
            stdout=subprocess.PIPE,
            cwd=_IMPORT_ROOT,
            timeout=request.time_limit,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise CodedError(ErrorCode.TIME_LIMIT, seconds=request.time_limit) from error
    except subprocess.CalledProcessError as error:
        raise CodedError(ErrorCode.PAIRING_FAILED, round=request.round) from error
    pairs = [(ids[white - 1], ids[black - 1]) for white, black in json.loads(finished.stdout) if black]
    if len(pairs) < len(free) // 2:
        raise CodedError(ErrorCode.NO_LEGAL_PAIRING, round=request.round)
    return pairs


def rank_by_fide(
    section: Section[Settings], cards: Mapping[int, Card], *, round_robin: bool
) -> list[Standing]:
    """Return the standings by points and the section's tie-breaks. An entrant without a card has no place.

    It runs in this process. gacrux's tie-break code shares no state between calls, and prints nothing.
    """
    rows = {entrant.id: Standing(entrant=entrant.id, points=Decimal(0)) for entrant in section.entrants}
    merits = {}
    if cards:
        # Numbered by id, so that the starting numbers cannot affect the order.
        numbers = {id_: number for number, id_ in enumerate(sorted(cards), 1)}
        ranked = _compute_tiebreaks(section, cards, numbers, round_robin)
        for id_, competitor in zip(numbers, ranked, strict=True):
            points, *values = competitor["tiebreakScore"]
            decimals = (None if value is None else Decimal(value) for value in values)
            tiebreaks = dict(zip(section.tiebreaks, decimals, strict=True))
            rows[id_] = Standing(entrant=id_, points=points, tiebreaks=tiebreaks)
            merits[id_] = (Decimal(-competitor["rank"]),)
    return assign_places(section, list(rows.values()), merits)


def _compute_tiebreaks(
    section: Section[Settings], cards: Mapping[int, Card], numbers: Mapping[int, int], round_robin: bool
) -> list[dict[str, Any]]:
    """Return gacrux's row for each entrant, in the order of `numbers`."""
    tournament = _describe(section, cards, numbers)
    options = {
        "tiebreak": ["PTS", *section.tiebreaks],
        "pre_determined": round_robin,
        "swiss": not round_robin,
        "check": False,
    }
    calculator = tiebreak(tournament, max(map(len, cards.values())), options)
    # gacrux would score an open game as an unplayed round, with a stand-in opponent. Take such rounds away.
    for id_, card in cards.items():
        for line in card:
            if line.result is Result.OPEN:
                del calculator.cmps[numbers[id_]]["rsts"][line.round]
    rows: list[dict[str, Any]] = calculator.compute_tiebreaks(tournament, options)["competitors"]
    return rows


def _describe(
    section: Section[Settings],
    cards: Mapping[int, Card],
    numbers: Mapping[int, int],
    present: Collection[int] = (),
) -> dict[str, Any]:
    """Return the section as gacrux's tournament. `numbers` gives each id a number from 1 up, with no gap."""
    scoring = section.scoring
    ratings = {entrant.id: {"rating": entrant.rating} for entrant in section.entrants if entrant.rating}
    games = []
    for id_, number in numbers.items():
        for line in cards[id_]:
            if line.opponent is None or line.moves_first:
                game = {
                    "round": line.round,
                    "played": line.result.is_played or line.result is Result.PAIRING_BYE,
                    "white": _describe_side(number, line, scoring),
                }
                if line.opponent is not None:
                    reply = cards[line.opponent][line.round - 1]
                    game["black"] = _describe_side(numbers[line.opponent], reply, scoring)
                games.append(game)
    return {
        "tournamentType": "",
        "tournamentInfo": {"startDate": section.starts_on and section.starts_on.isoformat()},
        "teamTournament": False,
        "numRounds": section.rounds,
        "currentRound": max(map(len, cards.values())),
        "topColor": "w" if section.top_seed_moves_first else "b",
        "scoreSystem": {"game": {"W": scoring.win, "D": scoring.draw, "L": scoring.loss, "Z": Decimal(0)}},
        # Without "random", gacrux would draw from Python's shared generator.
        "competitors": [
            {"cid": number, "rating": ratings.get(id_), "present": id_ in present, "random": 0}
            for id_, number in numbers.items()
        ],
        "gameList": games,
    }


def _describe_side(number: int, line: CardLine, scoring: Scoring) -> dict[str, Any]:
    side = {"cid": number, "result": _LETTERS.get(line.result, "Z")}
    # A game is scored by its letter. gacrux would use stated points for performance ratings too, where a win
    # must be worth 1.
    return side if line.result.is_played else side | {"score": scoring.points_for(line.result)}


def _search(tournament: dict[str, Any], round_: int) -> Sequence[Pair]:
    """Return the numbers of White and Black on each board, or none if no pairing is legal. 0 is the bye."""
    # This loads networkx, which only the pairing process needs.
    from gacrux.pairingdutch import pairing_dutch

    try:
        brackets = pairing_dutch(tournament, round_, {"experimental": [], "verbose": 0}).compute_pairing(
            False
        )
    except GacruxNoLegalPairing:
        return []
    return [(pair["w"], pair["b"]) for bracket in brackets for pair in bracket["pairs"]]


if __name__ == "__main__":
    json.dump(_search(*pickle.load(sys.stdin.buffer)), sys.stdout)
