"""The chess club's competitions: a Keizer season, and a Swiss that has reached tonight."""

import random
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta

from django.utils import timezone

from accounts.models import Player
from castles.models import Castle
from games.models import Game
from games.terms import Result
from rookery.demo.people import KEIZER_WEEKS
from tournaments import entries, results
from tournaments.models import Pairing, Round, Section
from tournaments.rounds import pair_and_publish
from tournaments.snapshots import OUTCOME_OF_RESULT
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import create_tournament


class Competitions:
    """Runs the rounds as the organizer, who plays in none. Results are drawn from the players' strengths."""

    def __init__(self, castle: Castle, organizer: Player, strengths: Mapping[str, int]) -> None:
        self.castle, self.organizer, self.strengths = castle, organizer, strengths
        self.dice = random.Random(14)

    def play_past_weeks(self, in_keizer: Sequence[Player], in_swiss: Sequence[Player]) -> None:
        """Make both, and play their rounds up to last week's, oldest first."""
        today = self.castle.day_of(timezone.now())
        keizer = self._create("Club Season", "keizer", in_keizer, 12, timedelta(weeks=KEIZER_WEEKS, days=-2))
        self.swiss = self._create("Rook Cup", "swiss", in_swiss, 5, timedelta(weeks=1))
        rounds = Round.objects.filter(section__in=[keizer, self.swiss], day__lt=today)
        for round_ in rounds.order_by("day"):
            if round_.section == keizer:
                for entrant in self.dice.sample(list(keizer.entrants.all()), 1 + round_.number % 2):
                    entries.set_absence(
                        actor=self.organizer, entrant=entrant, round_=round_, absence=Outcome.REQUESTED_BYE
                    )
            self._play_in_the_past(round_)

    def start_tonights_round(self, still_playing: Player) -> None:
        """Publish the Swiss's next round, and finish two boards that are not this player's."""
        round_ = pair_and_publish(actor=self.organizer, section=self.swiss)
        for pairing in [each for each in _list_games(round_) if still_playing not in each.players][:2]:
            self._decide(pairing)

    def _create(
        self, name: str, system: str, players: Sequence[Player], rounds: int, age: timedelta
    ) -> Section:
        first_day = self.castle.day_of(timezone.now()) - age
        days = [first_day + timedelta(weeks=week) for week in range(rounds)]
        tournament = create_tournament(
            actor=self.organizer,
            castle=self.castle,
            name=name,
            sections=[{"system_name": system, "days": days}],
        )
        section = tournament.sections.get()
        entries.enter_players(actor=self.organizer, section=section, players=players)
        return section

    def _play_in_the_past(self, round_: Round) -> None:
        day = round_.day
        assert day
        pair_and_publish(actor=self.organizer, section=round_.section)
        # Publishing dates a round today at the earliest.
        Round.objects.filter(pk=round_.pk).update(day=day)
        played_at = timezone.make_aware(datetime.combine(day, time(19)))
        Game.objects.filter(pairing__round=round_).update(day=day, played_at=played_at)
        for pairing in _list_games(round_):
            self._decide(pairing)

    def _decide(self, pairing: Pairing) -> None:
        first, second = (self.strengths[player.name] for player in pairing.players)
        outcome = OUTCOME_OF_RESULT[draw_result(self.dice, first, second)]
        results.set_outcome(actor=self.organizer, pairing=pairing, outcome=outcome)


def draw_result(dice: random.Random, first: int, second: int) -> Result:
    """Return a made-up result between players of these strengths."""
    lead = 1 / (1 + 10 ** ((second - first) / 400)) - dice.random()
    return Result.DRAW if abs(lead) < 0.06 else Result.FIRST_WON if lead > 0 else Result.SECOND_WON


def _list_games(round_: Round) -> list[Pairing]:
    return list(round_.pairings.exclude(second=None).select_related("first__player", "second__player"))
