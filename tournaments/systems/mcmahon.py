"""The McMahon system, for go and shogi: a Swiss in which each entrant starts on the score of their rank."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from itertools import groupby

from core.coded_errors import CodedError, gettext_noop
from tournaments.systems.base import RoundCounts, System, count_rounds_without_rematch
from tournaments.systems.cards import (
    Card,
    CardLine,
    find_last_games,
    make_cards,
    make_cards_before,
    sum_points,
)
from tournaments.systems.colours import find_preference, list_colours, measure_clash
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.explanations import Float, compare_scores
from tournaments.systems.matching import Costs, pair_in_order
from tournaments.systems.outcomes import Result
from tournaments.systems.rule_checks import Breach, Draft, check_rematches
from tournaments.systems.sections import Board, Entrant, Pair, PairingRequest, Section
from tournaments.systems.settings import HALF, Settings
from tournaments.systems.standings import Standing, assign_places
from tournaments.systems.tiebreaks import MCMAHON_TIEBREAKS

THIRTY_KYU, ONE_DAN, NINE_DAN = 0, 30, 38
MOST_HANDICAP = 9
# Anything worse costs no more than these, which keeps the matching's weights in range.
_WIDEST_GAP = 60
_MOST_MISPLACEMENT = 64**2
_UNPLAYED_WINS = (Result.PAIRING_BYE, Result.FULL_POINT_BYE, Result.FORFEIT_WIN)


@dataclass(frozen=True, kw_only=True)
class McMahonSettings(Settings):
    # Ranks, counted as in `Entrant.rank`. Nobody starts above the bar or below the floor.
    bar: int = NINE_DAN
    floor: int = THIRTY_KYU
    # What a round without an opponent adds to the MMS.
    bye_points: Decimal = Decimal(1)
    missed_round_points: Decimal = HALF
    rounds_down: bool = True
    # With a ceiling of 0, every game is even.
    handicap_ceiling: int = 0
    handicap_reduction: int = 1
    # For handicaps, an MMS above this rank counts as this rank.
    handicap_rank_limit: int = ONE_DAN
    # True in shogi. In go, whoever receives the handicap moves first.
    giver_moves_first: bool = False

    def __post_init__(self) -> None:
        self._check_range(THIRTY_KYU, NINE_DAN, "bar", "floor", "handicap_rank_limit")
        self._check_range(0, MOST_HANDICAP, "handicap_ceiling", "handicap_reduction")
        self._check_range(0, 1, "bye_points", "missed_round_points")
        if self.floor > self.bar:
            raise CodedError(ErrorCode.FLOOR_ABOVE_BAR)

    def points_for(self, result: Result) -> Decimal:
        """Return what a round adds to the MMS."""
        match result:
            case Result.WIN | Result.FORFEIT_WIN | Result.FULL_POINT_BYE:
                return Decimal(1)
            case Result.DRAW | Result.UNPLAYED_DRAW:
                return HALF
            case Result.PAIRING_BYE:
                return self.bye_points
            case Result.REQUESTED_BYE | Result.ABSENCE | Result.CLUB_DUTY | Result.LATE_ENTRY:
                return self.missed_round_points
            case Result.LOSS | Result.FORFEIT_LOSS | Result.OPEN | Result.FREE_ROUND:
                return Decimal(0)


McMahonSection = Section[McMahonSettings]


def compute_start(entrant: Entrant, settings: McMahonSettings) -> int:
    """Return the entrant's MMS before round 1. One with no rank starts at the floor."""
    rank = settings.floor if entrant.rank is None else entrant.rank
    return min(max(rank, settings.floor), settings.bar) + entrant.correction


def compute_handicap(own: Decimal, opponent: Decimal, settings: McMahonSettings) -> int:
    """Return the ranks of handicap that an entrant receives, given both MMS. It is negative for the giver."""
    gap = min(int(opponent), settings.handicap_rank_limit) - min(int(own), settings.handicap_rank_limit)
    ranks = min(max(abs(gap) - settings.handicap_reduction, 0), settings.handicap_ceiling)
    return ranks if gap > 0 else -ranks


def suggest_bar(ranks: Sequence[int], rounds: int) -> int:
    """Return the highest bar that leaves more entrants at or above it than there are rounds.

    The winner can then play every round within the top group. The bar goes one rank higher if that group
    would be too large for the rounds to leave only one entrant unbeaten, and a group would still remain.
    """
    ranks = sorted((min(max(rank, THIRTY_KYU), NINE_DAN) for rank in ranks), reverse=True)
    if not ranks:
        return NINE_DAN
    bar = ranks[min(rounds, len(ranks) - 1)]
    above = [rank for rank in ranks if rank > bar]
    is_too_large = len(above) + ranks.count(bar) > 2**rounds
    return bar + 1 if is_too_large and len(above) > 1 else bar


class McMahon(System[McMahonSettings]):
    label = gettext_noop("McMahon")
    summary = gettext_noop("A Swiss for go and shogi, in which entrants meet their own rank from round 1.")
    settings_class = McMahonSettings
    tiebreaks = MCMAHON_TIEBREAKS
    default_tiebreaks = ("MMS", "SOS", "SOSOS")
    most_entrants = 500
    most_rounds = 30
    can_allow_rematches = True

    def count_rounds(self, entrants: int, settings: McMahonSettings) -> RoundCounts:
        counts = count_rounds_without_rematch(entrants, self.most_rounds)
        # Only the top group competes for first place, so a large field needs no more rounds.
        return replace(counts, suggested=min(counts.suggested, 5))

    def _pair(self, section: McMahonSection, request: PairingRequest, free: Sequence[int]) -> list[Pair]:
        cards = make_cards_before(section, request.round)
        scores = _compute_mms(section, cards)
        order = sorted(free, key=lambda id_: -scores[id_])
        floats = self._list_floats(section, request.round - 1)
        opponents = {id_: find_last_games(cards[id_]) for id_ in free}
        preferences = {id_: find_preference(list_colours(cards[id_])) for id_ in free}
        # Each entrant's position in their score group, from 0, and the size of that group.
        positions: dict[int, tuple[int, int]] = {}
        for _, members in groupby(order, key=scores.__getitem__):
            group = list(members)
            positions |= {id_: (position, len(group)) for position, id_ in enumerate(group)}

        def measure_costs(higher: int, lower: int) -> Costs:
            half_points = min(int(2 * (scores[higher] - scores[lower])), 2 * _WIDEST_GAP)
            repeated_floats = floats[higher].count(Float.DOWN) + floats[lower].count(Float.UP)
            wrong_half, misplacement = _measure_seeding(
                positions[higher], positions[lower], same_group=scores[higher] == scores[lower]
            )
            is_even = not compute_handicap(scores[higher], scores[lower], section.settings)
            clash = measure_clash(preferences[higher], preferences[lower]) if is_even else 0
            return (
                half_points**2,
                repeated_floats if half_points else 0,
                wrong_half,
                clash,
                min(misplacement, _MOST_MISPLACEMENT),
            )

        return pair_in_order(
            section,
            request,
            order,
            cards,
            is_rematch=lambda one, other: other in opponents[one],
            count_byes=lambda card: sum(line.result in _UNPLAYED_WINS for line in card),
            measure_costs=measure_costs,
        )

    def _make_boards(
        self, section: McMahonSection, request: PairingRequest, pairs: Sequence[Pair]
    ) -> list[Board]:
        """Return the boards with their handicaps. A handicap sets the colours, even of a fixed pair."""
        scores = self._compute_pairing_scores(section, request.round)
        boards = []
        for first, second in pairs:
            handicap = compute_handicap(scores[first], scores[second], section.settings)
            if handicap and (handicap < 0) != section.settings.giver_moves_first:
                first, second, handicap = second, first, -handicap
            boards.append(Board(request.round, first, second, handicap=handicap))
        return boards

    def _check_pairs(self, section: McMahonSection, draft: Draft) -> Iterator[Breach]:
        yield from check_rematches(draft)
        scores = _compute_mms(section, draft.cards)
        for board in draft.boards:
            if board.second is not None:
                handicap = compute_handicap(scores[board.first], scores[board.second], section.settings)
                if board.handicap != handicap:
                    yield draft.make_breach(
                        WarningCode.WRONG_HANDICAP, board.entrants, handicap=abs(handicap)
                    )

    def _rank(self, section: McMahonSection, last_round: int) -> list[Standing]:
        """Return the standings by MMS and then the tie-breaks. `points` is only what the rounds scored."""
        cards = make_cards(section, last_round)
        columns = _compute_tiebreaks(section, cards, last_round)
        codes = dict.fromkeys(["MMS", *section.tiebreaks])
        rows = [
            Standing(
                entrant=id_,
                points=sum_points(card, section.scoring),
                tiebreaks={code: columns[code][id_] for code in codes},
            )
            for id_, card in cards.items()
        ]
        return assign_places(
            section, rows, {id_: tuple(columns[code][id_] for code in codes) for id_ in cards}
        )

    def _compute_pairing_scores(self, section: McMahonSection, round_: int) -> Mapping[int, Decimal]:
        return _compute_mms(section, make_cards_before(section, round_))

    def _list_floats(self, section: McMahonSection, last_round: int) -> Mapping[int, list[Float | None]]:
        cards = make_cards(section, last_round, open_as_draw=True)
        scores_before = [
            _compute_mms(section, {id_: card[:index] for id_, card in cards.items()})
            for index in range(last_round)
        ]
        return {
            id_: [compare_scores(id_, line, scores) for line, scores in zip(card, scores_before, strict=True)]
            for id_, card in cards.items()
        }


def _measure_seeding(higher: tuple[int, int], lower: tuple[int, int], *, same_group: bool) -> tuple[int, int]:
    """Return how many of a pair are in the wrong half of their group, and how far they are from the ideal.

    Each is given as a position and a group's size. Within a group, the first of the top half ideally meets
    the first of the bottom half. Between groups, the last of the higher meets the first of the lower.
    """
    (upper, upper_size), (under, under_size) = higher, lower
    # Positive in the bottom half of a group, negative in the top half, and 0 in the very middle.
    upper_half, under_half = 2 * upper + 1 - upper_size, 2 * under + 1 - under_size
    if same_group:
        return (upper_half > 0) + (under_half < 0), (2 * (under - upper) - upper_size) ** 2
    return (upper_half < 0) + (under_half > 0), 4 * ((upper_size - 1 - upper) ** 2 + under**2)


def _compute_mms(section: McMahonSection, cards: Mapping[int, Card]) -> dict[int, Decimal]:
    settings = section.settings
    scores = {}
    for id_, card in cards.items():
        start = Decimal(compute_start(section.entrants_by_id[id_], settings))
        score = sum((settings.points_for(line.result) for line in card), start)
        scores[id_] = score.to_integral_value(ROUND_FLOOR) if settings.rounds_down else score
    return scores


def _compute_tiebreaks(
    section: McMahonSection, cards: Mapping[int, Card], rounds: int
) -> dict[str, dict[int, Decimal]]:
    """Return every tie-break's value for each entrant, by code and then by id."""
    settings = section.settings
    mms = _compute_mms(section, cards)
    starts = {entrant.id: Decimal(compute_start(entrant, settings)) for entrant in section.entrants}
    finished = {id_: [line for line in card if line.result is not Result.OPEN] for id_, card in cards.items()}

    def measure_opponent(id_: int, line: CardLine) -> Decimal:
        if line.opponent is None or not line.result.is_played:
            return starts[id_]
        return mms[line.opponent] - line.handicap

    terms = {id_: [measure_opponent(id_, line) for line in card] for id_, card in finished.items()}
    sos = {id_: sum(each, Decimal(0)) for id_, each in terms.items()}
    sosos, sodos = dict.fromkeys(cards, Decimal(0)), dict.fromkeys(cards, Decimal(0))
    for id_, card in finished.items():
        for line, term in zip(card, terms[id_], strict=True):
            if line.opponent is None or not line.result.is_played:
                sosos[id_] += starts[id_] * rounds
            else:
                sosos[id_] += sos[line.opponent]
                sodos[id_] += term * settings.points_for(line.result)
    return {
        "MMS": mms,
        "SOS": sos,
        "SOS/C1": {id_: sos[id_] - min(each, default=0) for id_, each in terms.items()},
        "SOSOS": sosos,
        "SODOS": sodos,
        "WIN": {
            id_: Decimal(sum(line.result in (Result.WIN, *_UNPLAYED_WINS) for line in card))
            for id_, card in cards.items()
        },
    }


SYSTEM = McMahon()
