"""The round robin: everybody meets everybody, once or twice, by the Berger tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from core.coded_errors import CodedError, gettext_noop
from tournaments.systems.base import RoundCounts, System, list_present
from tournaments.systems.cards import Card, CardLine, make_cards, make_cards_before
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.fide import rank_by_fide
from tournaments.systems.matching import Costs, find_cheapest_pairs
from tournaments.systems.outcomes import Outcome, Result
from tournaments.systems.rule_checks import Breach, Draft
from tournaments.systems.sections import Board, Pair, PairingRequest, Section
from tournaments.systems.settings import Settings
from tournaments.systems.standings import Standing
from tournaments.systems.tiebreaks import FIDE_TIEBREAKS


@dataclass(frozen=True, kw_only=True)
class RoundRobinSettings(Settings):
    # How many times each pair meets.
    cycles: int = 1

    def __post_init__(self) -> None:
        self._check_range(1, 2, "cycles")


RoundRobinSection = Section[RoundRobinSettings]


def make_berger_table(size: int, cycles: int = 1) -> list[list[Pair]]:
    """Return each round's pairs of numbers from 1 to `size`, with the first mover first.

    In an odd field, one number is missing from each round. The second cycle reverses the colours. As FIDE
    advises, the last two rounds of the first cycle then change places, or somebody would have one colour
    three times running.
    """
    last = size + size % 2
    rounds = []
    for index in range(last - 1):
        # All but the last number stand in a ring. One meets the last, and the rest pair off across it.
        pivot = index * last // 2
        ring = [(pivot + step) % (last - 1) + 1 for step in range(last - 1)]
        pairs = [(last, ring[0]) if index % 2 else (ring[0], last)]
        pairs += [(ring[step], ring[-step]) for step in range(1, last // 2)]
        rounds.append([pair for pair in pairs if max(pair) <= size])
    if cycles == 1:
        return rounds
    return [*rounds[:-2], *reversed(rounds[-2:]), *([(b, a) for a, b in pairs] for pairs in rounds)]


class RoundRobin(System[RoundRobinSettings]):
    label = gettext_noop("Round robin")
    summary = gettext_noop("Everybody plays everybody, which is the fairest way for a small field.")
    settings_class = RoundRobinSettings
    tiebreaks = FIDE_TIEBREAKS
    default_tiebreaks = ("DE", "WIN", "SB")
    most_entrants = 30
    most_rounds = 70
    bye_outcome = Outcome.FREE_ROUND
    pairs_by_results = False

    def count_rounds(self, entrants: int, settings: RoundRobinSettings) -> RoundCounts:
        rounds = max(entrants - 1 + entrants % 2, 1) * settings.cycles
        return RoundCounts(fewest=rounds, suggested=rounds, most=rounds)

    def pair_remaining_rounds(self, section: RoundRobinSection) -> list[Board]:
        """Return the boards of every round still to be paired, to be played in any order. Raises CodedError.

        After a late entry or a change by hand, they can run past `section.rounds`. The last board's round is
        then the number of rounds that the section needs.
        """
        if not section.rounds_paired:
            self.check_section(section)
        self._check_size(section)
        boards: list[Board] = []
        while _list_games_owed(section, section.rounds_paired + 1, _list_field(section)):
            request = PairingRequest(section.rounds_paired + 1)
            made = self._pair_free_entrants(section, request, self._list_pairable(section, request))
            section = replace(section, boards=[*section.boards, *made])
            boards += made
        return boards

    def _list_pairable(self, section: RoundRobinSection, request: PairingRequest) -> list[int]:
        """Return the whole field. Those who are absent, withdrawn or yet to join still owe their games."""
        return _list_field(section)

    def _pair(self, section: RoundRobinSection, request: PairingRequest, free: Sequence[int]) -> list[Pair]:
        """Return as many owed games as fit. Until something departs from the table, they are its round."""
        field = _list_field(section)
        table = [
            [(field[a - 1], field[b - 1]) for a, b in pairs]
            for pairs in make_berger_table(len(field), section.settings.cycles)
        ]
        scheduled = table[request.round - 1] if request.round <= len(table) else []
        owed = _list_games_owed(section, request.round, free)
        forbidden = {frozenset(pair) for pair in request.forbidden_pairs}
        allowed = {pair: games for pair, games in owed.items() if frozenset(pair) not in forbidden}
        if not allowed and not request.fixed_pairs:
            code = ErrorCode.NO_LEGAL_PAIRING if owed else ErrorCode.ALL_HAVE_MET
            raise CodedError(code, round=request.round)

        cards = make_cards_before(section, request.round)
        # Filled from the last round back, so that a pair's first meeting in the table is what remains.
        table_colours = {frozenset(pair): pair for pairs in reversed(table) for pair in pairs}
        pairs = _choose_games(section, request, allowed, scheduled)
        return [_reverse_last_colours(table_colours[frozenset(pair)], cards) for pair in pairs]

    def _make_boards(
        self, section: RoundRobinSection, request: PairingRequest, pairs: Sequence[Pair]
    ) -> list[Board]:
        """Return the boards. One who has withdrawn forfeits, and the game of one who is away is postponed."""
        present = set(list_present(section, request))
        forfeits = {
            (True, False): Outcome.FIRST_FORFEITED,
            (False, True): Outcome.SECOND_FORFEITED,
            (True, True): Outcome.BOTH_FORFEITED,
        }
        boards = []
        for pair in pairs:
            first_left, second_left = (section.entrants_by_id[id_].has_left_by(request.round) for id_ in pair)
            outcome = Outcome.NO_RESULT if present.issuperset(pair) else Outcome.POSTPONED
            boards.append(Board(request.round, *pair, forfeits.get((first_left, second_left), outcome)))
        return boards

    def _check_pairs(self, section: RoundRobinSection, draft: Draft) -> Iterator[Breach]:
        for pair in draft.pairs:
            meetings = _list_meetings(pair, draft.cards)
            if len(meetings) >= section.settings.cycles:
                yield draft.make_breach(WarningCode.REMATCH, pair, round=meetings[-1].round)
            elif meetings and meetings[-1].moves_first:
                yield draft.make_breach(WarningCode.COLOURS_NOT_REVERSED, pair, round=meetings[-1].round)

    def _rank(self, section: RoundRobinSection, last_round: int) -> list[Standing]:
        gone = _find_struck_out(section)
        remaining = {
            id_: [CardLine(line.round, Result.FREE_ROUND) if line.opponent in gone else line for line in card]
            for id_, card in make_cards(section, last_round).items()
            if id_ not in gone
        }
        return rank_by_fide(section, remaining, round_robin=True)


def _list_field(section: RoundRobinSection) -> list[int]:
    """Return the entrants in the order of the table. One who withdrew before round 1 has no place in it."""
    return [entrant.id for entrant in section.seeds if entrant.last_round != 0]


def _find_struck_out(section: RoundRobinSection) -> set[int]:
    """Return those who leave the standings, having withdrawn with under half of their games played."""
    cards = make_cards(section, section.rounds_paired)
    games_each = (len(_list_field(section)) - 1) * section.settings.cycles
    return {
        entrant.id
        for entrant in section.entrants
        if entrant.last_round is not None
        and 2 * sum(line.result.is_played for line in cards[entrant.id]) < games_each
    }


def _list_meetings(pair: Pair, cards: Mapping[int, Card]) -> list[CardLine]:
    """Return the first entrant's lines against the second. A forfeit uses up a meeting too."""
    return [line for line in cards[pair[0]] if line.opponent == pair[1]]


def _list_games_owed(section: RoundRobinSection, round_: int, entrants: Sequence[int]) -> dict[Pair, int]:
    """Return how many games each pair of these entrants has yet to be given, where that is any."""
    cards = make_cards_before(section, round_)
    owed = {
        pair: section.settings.cycles - len(_list_meetings(pair, cards)) for pair in combinations(entrants, 2)
    }
    return {pair: games for pair, games in owed.items() if games > 0}


def _choose_games(
    section: RoundRobinSection, request: PairingRequest, owed: Mapping[Pair, int], scheduled: Sequence[Pair]
) -> list[Pair]:
    """Return as many of the owed games as fit in one round.

    Those who owe the most games are seated first, so that the tournament ends soon. Then come first meetings
    before second ones, and then the pairs that the table has for this round.
    """
    debts = Counter[int]()
    for pair, games in owed.items():
        debts.update(dict.fromkeys(pair, games))
    most = max(debts.values(), default=0)
    costs: dict[Pair, Costs] = {
        (a, b): (
            2 * most - debts[a] - debts[b],
            section.settings.cycles - games,
            (a, b) not in scheduled and (b, a) not in scheduled,
        )
        for (a, b), games in owed.items()
    }
    return find_cheapest_pairs(costs, lot=f"{section.lot} {request.round}")


def _reverse_last_colours(pair: Pair, cards: Mapping[int, Card]) -> Pair:
    """Return the pair with the opposite colours to their last meeting, or as it is if they have had none."""
    meetings = _list_meetings(pair, cards)
    return (pair[1], pair[0]) if meetings and meetings[-1].moves_first else pair


SYSTEM = RoundRobin()
