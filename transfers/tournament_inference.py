"""Works out a section's system, rounds and settings from its file, filling in what the file does not say."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from math import ceil
from typing import Any

from django.core.exceptions import ValidationError

from core.coded_errors import CodedError
from formats.tournaments import (
    MCMAHON,
    ROUND_ROBIN,
    SWISS,
    BoardRecord,
    EntrantRecord,
    Mark,
    TournamentRecord,
)
from ratings.engine.disciplines import DESCRIPTIONS, RANKED, Odds
from tournaments.class_limits import HIGHEST_NUMBER, LOWEST_NUMBER, clean_rank, count_rank
from tournaments.entries import LARGEST_CORRECTION
from tournaments.systems import get_system
from tournaments.systems.mcmahon import NINE_DAN, THIRTY_KYU
from tournaments.systems.outcomes import Outcome
from tournaments.systems.settings import Scoring, Settings

_OUTCOMES = {
    tuple(Mark(each) for each in outcome.results): outcome
    for outcome in Outcome
    if set(outcome.results) <= set(Mark)
}
_OUTCOMES[Mark.OPEN, Mark.OPEN] = Outcome.NO_RESULT
# A forfeit that only one of the two rows marks as one.
_FORFEITS = {Mark.WIN: Mark.FORFEIT_WIN, Mark.DRAW: Mark.UNPLAYED_DRAW, Mark.LOSS: Mark.FORFEIT_LOSS}
_MOST_RANKS_OF_HANDICAP = 20


def complete_record(record: TournamentRecord) -> TournamentRecord:
    """Return the record with a system, starting numbers, and only such values as a section can store."""
    record = replace(record, entrants=[_clean_entrant(record.discipline, each) for each in record.entrants])
    record = _fit_mcmahon_starts(record)
    cycles = _count_cycles(record)
    name = record.system or (ROUND_ROBIN if cycles else SWISS)
    if name == ROUND_ROBIN and len(record.entrants) > get_system(name).most_entrants:
        name = SWISS
    system, settings = get_system(name), dict(record.settings)
    if name == ROUND_ROBIN and (
        cycles == 2 or max(record.rounds or 0, record.rounds_paired) > len(record.entrants)
    ):
        settings["cycles"] = 2
    known = [code for code in dict.fromkeys(record.tiebreaks) if code in system.tiebreaks]
    return replace(
        record,
        system=name,
        entrants=_number_entrants(record),
        tiebreaks=known or system.default_tiebreaks,
        settings=_keep_valid(system.settings_class, settings),
        scoring=_keep_valid(Scoring, record.scoring),
    )


def count_rounds(record: TournamentRecord) -> int:
    """Return the number of rounds of a completed record.

    If the file does not say, a date or a bye for a later round shows that the tournament goes on.
    """
    system = get_system(record.system)
    counts = system.count_rounds(len(record.entrants), system.settings_class.from_json(record.settings))
    if record.rounds or record.system == ROUND_ROBIN:
        return max(record.rounds or counts.fewest, record.rounds_paired)
    last_bye = max((board.round for board in record.boards), default=0)
    if (last_dated := max(record.days, default=0)) > record.rounds_paired:
        return max(last_dated, last_bye)
    if is_length_guessed(record):
        return max(last_bye, counts.suggested, record.rounds_paired + 1)
    return record.rounds_paired


def is_length_guessed(record: TournamentRecord) -> bool:
    """Return whether the tournament goes on, and nothing in the file says for how many rounds."""
    paired = record.rounds_paired
    if record.rounds or record.system == ROUND_ROBIN or max(record.days, default=0) > paired:
        return False
    return not paired or record.goes_on or any(board.round > paired for board in record.boards)


def find_first_colour(record: TournamentRecord) -> bool | None:
    """Return whether the top seed moves first. In round 1, the higher seeds alternate colours."""
    if record.top_seed_moves_first is not None:
        return record.top_seed_moves_first
    numbers = {each.name: each.starting_number or 0 for each in record.entrants}
    pairs = [board for board in record.boards if board.round == 1 and board.is_pair]
    for index, board in enumerate(sorted(pairs, key=lambda each: min(map(numbers.__getitem__, each.names)))):
        if board.colours_known:
            return (numbers[board.names[0]] < numbers[board.names[1]]) == (index % 2 == 0)
    return None


def read_outcome(board: BoardRecord) -> Outcome:
    """Return how a board ended. Marks that fit no outcome, such as a win against a draw, leave it open."""
    as_forfeits = tuple(_FORFEITS.get(mark, mark) for mark in board.marks)
    return _OUTCOMES.get(board.marks) or _OUTCOMES.get(as_forfeits, Outcome.NO_RESULT)


def count_handicap(discipline: str, odds: Odds, table: str) -> int:
    """Return the ranks of handicap that the first mover receives, as `Pairing.handicap` holds them."""
    ranks = RANKED.get(discipline)
    if not (ranks and odds.handicap):
        return 0
    with suppress(CodedError):
        odds = ranks.checked(Odds(odds.handicap))
        worth = ranks.worth(odds, table)
        gaps = [
            gap
            for gap in range(_MOST_RANKS_OF_HANDICAP)
            if ranks.suggest(gap, None, table).handicap == odds.handicap
        ]
        gap = min(gaps, key=lambda gap: abs(gap - abs(worth)), default=ceil(abs(worth)))
        return gap if worth > 0 else -gap
    return 0


def _clean_entrant(discipline: str, entrant: EntrantRecord) -> EntrantRecord:
    try:
        rank = clean_rank(DESCRIPTIONS[discipline], entrant.rank)
    except ValidationError:
        rank = ""
    rating = entrant.rating if LOWEST_NUMBER <= (entrant.rating or 0) <= HIGHEST_NUMBER else None
    correction = min(max(entrant.correction, -LARGEST_CORRECTION), LARGEST_CORRECTION)
    return replace(entrant, rank=rank, rating=rating, correction=correction)


def _number_entrants(record: TournamentRecord) -> list[EntrantRecord]:
    """Return the entrants with the file's starting numbers, or else numbered by rank and then by rating."""
    if all(each.starting_number for each in record.entrants):
        return list(record.entrants)
    seeds = sorted(
        record.entrants, key=lambda each: (-(count_rank(each.rank) or 0), -(each.rating or 0), each.name)
    )
    return [replace(each, starting_number=number) for number, each in enumerate(seeds, 1)]


def _count_cycles(record: TournamentRecord) -> int:
    """Return 1 or 2 if everybody meets everybody that many times, and otherwise 0."""
    meetings = Counter(frozenset(board.names) for board in record.boards if board.is_pair)
    size, times = len(record.entrants), set(meetings.values())
    is_complete = size > 2 and len(meetings) == size * (size - 1) // 2 and times in ({1}, {2})
    cycles = times.pop() if is_complete else 0
    return cycles if (record.rounds or 0) <= max(cycles * size, record.rounds_paired) else 0


def _fit_mcmahon_starts(record: TournamentRecord) -> TournamentRecord:
    """Return a McMahon whose bar, floor and corrections give the file's starts, or the record as it is.

    Programs count scores from different ranks, so the starts are first moved to where most equal their rank.
    """
    starts = [each.start for each in record.entrants if each.start is not None]
    if not starts or len(starts) < len(record.entrants):
        return record
    ranks = [count_rank(each.rank) for each in record.entrants]
    shifts = Counter(rank - start for rank, start in zip(ranks, starts, strict=True) if rank is not None)
    for shift in 0, *(each for each, _count in shifts.most_common(1)):
        floor, bar = min(starts) + shift, max(starts) + shift
        corrections = [
            start + shift - min(max(rank or floor, floor), bar)
            for rank, start in zip(ranks, starts, strict=True)
        ]
        if floor >= THIRTY_KYU and bar <= NINE_DAN and max(map(abs, corrections)) <= LARGEST_CORRECTION:
            entrants = [
                replace(each, correction=by) for each, by in zip(record.entrants, corrections, strict=True)
            ]
            settings = {**record.settings, "floor": floor, "bar": bar}
            return replace(record, system=MCMAHON, entrants=entrants, settings=settings)
    return record


def _keep_valid(settings_class: type[Settings], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values that the class has a field for, or none of them if it refuses one."""
    own = {each.name: values[each.name] for each in fields(settings_class) if each.name in values}
    try:
        settings_class.from_json(own)
    except CodedError:
        return {}
    return own
