"""The Keizer system: a ladder for a season in which people come when they can."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import inf

from core.coded_errors import gettext_noop
from tournaments.systems.base import RoundCounts, System
from tournaments.systems.cards import Card, CardLine, find_last_games, make_cards, make_cards_before
from tournaments.systems.colours import Strength, find_preference, list_colours, measure_clash
from tournaments.systems.matching import Costs, pair_in_order
from tournaments.systems.outcomes import Result
from tournaments.systems.rule_checks import Breach, Draft, check_colours, check_rematches
from tournaments.systems.sections import Pair, PairingRequest, Section
from tournaments.systems.settings import Settings
from tournaments.systems.standings import Standing, SumLine, assign_places

MOST_ROUNDS = 60
_SUGGESTED_ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class KeizerSettings(Settings):
    # Percentages of the opponent's value.
    win_percent: int = 100
    draw_percent: int = 50
    loss_percent: int = 0
    forfeit_win_percent: int = 100
    # Percentages of the entrant's own value.
    bye_percent: int = 70
    club_duty_percent: int = 70
    notified_absence_percent: int = 35
    absence_percent: int = 0
    late_entry_percent: int = 0
    # Only an entrant's first so many notified absences score. None is no limit.
    paid_absences: int | None = None
    # Two who have met are kept apart for this many rounds.
    rematch_gap: int = 5

    def __post_init__(self) -> None:
        self._check_range(0, 100, *(name for name in vars(self) if name.endswith("_percent")))
        self._check_range(0, MOST_ROUNDS, "paid_absences", "rematch_gap")

    def percent_for(self, result: Result) -> int:
        match result:
            case Result.WIN:
                return self.win_percent
            case Result.DRAW | Result.UNPLAYED_DRAW:
                return self.draw_percent
            case Result.LOSS:
                return self.loss_percent
            case Result.FORFEIT_WIN:
                return self.forfeit_win_percent
            case Result.PAIRING_BYE | Result.FULL_POINT_BYE:
                return self.bye_percent
            case Result.CLUB_DUTY:
                return self.club_duty_percent
            case Result.REQUESTED_BYE:
                return self.notified_absence_percent
            case Result.ABSENCE:
                return self.absence_percent
            case Result.LATE_ENTRY:
                return self.late_entry_percent
            case Result.FORFEIT_LOSS | Result.OPEN | Result.FREE_ROUND:
                return 0


KeizerSection = Section[KeizerSettings]


class Ladder:
    """The order of a section, replayed from round 1 to `last_round`."""

    def __init__(self, section: KeizerSection, cards: Mapping[int, Card], last_round: int) -> None:
        self.cards = cards
        self.percents = {id_: _list_percents(card, section.settings) for id_, card in cards.items()}
        # Late entrants wait here in the first order, and join at the bottom.
        self.waiting = sorted(section.seeds, key=lambda entrant: entrant.previous_place or inf)
        # Those who have joined, from the top down.
        self.order: list[int] = []
        # The values that the latest scores were worked out with.
        self.values: dict[int, int] = {}
        self.hundredths: dict[int, int] = {}
        for round_ in range(1, last_round + 1):
            self.admit(round_)
            self.score(round_)

    def admit(self, round_: int) -> None:
        """Add those whose first round this is. Being paired earlier than stated also admits an entrant."""
        joining = [
            entrant
            for entrant in self.waiting
            if (entrant.first_round <= round_ and entrant.last_round != 0)
            or any(line.opponent is not None for line in self.cards[entrant.id][round_ - 1 : round_])
        ]
        self.order += [entrant.id for entrant in joining]
        self.waiting = [entrant for entrant in self.waiting if entrant.id not in self.order]

    def score(self, rounds: int) -> None:
        """Work out every score afresh from the first `rounds` rounds, and sort. A tie keeps its order."""
        bottom = max(len(self.order) // 2, 1)
        self.values = values = {id_: value for value, id_ in enumerate(reversed(self.order), bottom)}
        self.hundredths = {
            id_: 100 * values[id_]
            + sum(
                percent * values[id_ if line.opponent is None else line.opponent]
                for line, percent in zip(self.cards[id_][:rounds], self.percents[id_], strict=False)
            )
            for id_ in self.order
        }
        self.order.sort(key=lambda id_: -self.hundredths[id_])

    def get_score(self, id_: int) -> Decimal:
        return Decimal(self.hundredths.get(id_, 0)) / 100

    def list_sum_lines(self, id_: int) -> list[SumLine]:
        """Return the lines that add up to an entrant's score, or none if they have yet to join."""
        if id_ not in self.values:
            return []
        lines = [SumLine(None, None, None, self.values[id_], 100)]
        for line, percent in zip(self.cards[id_], self.percents[id_], strict=True):
            value = self.values[id_ if line.opponent is None else line.opponent]
            lines.append(SumLine(line.round, line.result, line.opponent, value, percent))
        return lines


def _list_percents(card: Card, settings: KeizerSettings) -> list[int]:
    """Return the percentage for each round. A notified absence past the limit scores as any other absence."""
    notified = [line.round for line in card if line.result is Result.REQUESTED_BYE]
    unpaid = [] if settings.paid_absences is None else notified[settings.paid_absences :]
    return [settings.percent_for(Result.ABSENCE if line.round in unpaid else line.result) for line in card]


def _count_byes(card: Card) -> int:
    return sum(line.result is Result.PAIRING_BYE for line in card)


class Keizer(System[KeizerSettings]):
    label = gettext_noop("Keizer")
    summary = gettext_noop("A season’s ladder. Those who come meet their neighbours, and nobody has to come.")
    settings_class = KeizerSettings
    most_entrants = 200
    most_rounds = MOST_ROUNDS
    can_allow_rematches = True

    def count_rounds(self, entrants: int, settings: KeizerSettings) -> RoundCounts:
        return RoundCounts(fewest=1, suggested=_SUGGESTED_ROUNDS, most=self.most_rounds)

    def _pair(self, section: KeizerSection, request: PairingRequest, free: Sequence[int]) -> list[Pair]:
        cards = make_cards_before(section, request.round)
        ladder = Ladder(section, cards, request.round - 1)
        ladder.admit(request.round)
        places = {id_: place for place, id_ in enumerate(ladder.order)}
        last_games = {id_: find_last_games(cards[id_]) for id_ in free}
        preferences = {id_: find_preference(list_colours(cards[id_])) for id_ in free}

        def is_rematch(one: int, other: int) -> bool:
            return request.round - last_games[one].get(other, -inf) <= section.settings.rematch_gap

        def measure_costs(higher: int, lower: int) -> Costs:
            distance = places[lower] - places[higher]
            clash = measure_clash(preferences[higher], preferences[lower])
            return clash is Strength.ABSOLUTE, distance, clash, distance**2

        return pair_in_order(
            section,
            request,
            sorted(free, key=places.__getitem__),
            cards,
            is_rematch=is_rematch,
            count_byes=_count_byes,
            measure_costs=measure_costs,
        )

    def _check_pairs(self, section: KeizerSection, draft: Draft) -> Iterator[Breach]:
        yield from check_rematches(draft, since_round=draft.round - section.settings.rematch_gap)
        yield from check_colours(draft, draft.pairs)

    def _rank(self, section: KeizerSection, last_round: int) -> list[Standing]:
        ladder = Ladder(section, make_cards(section, last_round), last_round)
        rows = [
            Standing(entrant=id_, points=ladder.get_score(id_), sum_lines=ladder.list_sum_lines(id_))
            for id_ in section.entrants_by_id
        ]
        return assign_places(section, rows, {row.entrant: (row.points,) for row in rows})

    def _compute_pairing_scores(self, section: KeizerSection, round_: int) -> Mapping[int, Decimal]:
        ladder = Ladder(section, make_cards_before(section, round_), round_ - 1)
        return {id_: ladder.get_score(id_) for id_ in section.entrants_by_id}

    def _find_barred_from_bye(self, section: KeizerSection, cards: Mapping[int, Card]) -> dict[int, CardLine]:
        """Return those who have had more byes than another of these entrants. A season can need a second."""
        fewest = min(map(_count_byes, cards.values()), default=0)
        return {
            id_: line
            for id_, card in cards.items()
            if _count_byes(card) > fewest
            for line in card
            if line.result is Result.PAIRING_BYE
        }


SYSTEM = Keizer()
