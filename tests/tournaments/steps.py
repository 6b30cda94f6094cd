"""Shortcuts for running a tournament in a test. Olga, the organizer, does everything by default."""

from contextlib import contextmanager

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.models import Player
from games.reports import report_result
from games.terms import Changes
from tests.product.world import stored_rows
from tournaments import drafts, entries, results, rounds
from tournaments.models import Pairing
from tournaments.snapshots import read_board
from tournaments.standings_cache import get_table
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import create_tournament


class Event:
    """A tournament of one section, in which `players` are seeded in the order given."""

    def __init__(self, club, players=(), name="Club Championship", tournament=(), **section):
        self.club, self.olga = club, club.olga
        self.tournament = create_tournament(
            actor=club.olga,
            castle=club.castle,
            name=name,
            sections=[{"rounds": 3, **section}],
            **dict(tournament),
        )
        self.section = self.tournament.sections.get()
        for number, player in enumerate(players):
            self.enter(player, rating=2000 - 10 * number)

    def enter(self, player, **details):
        return entries.enter_players(actor=self.olga, section=self.section, players=[player], **details)[0]

    def entrant(self, player):
        return self.section.entrants.get(player=player)

    def round(self, number=None):
        """Return this round or, by default, the next to be paired."""
        return self.section.rounds.get(number=number) if number else self.section.find_next_round()

    def draft(self, absent=None, **options):
        absent = absent and [self.entrant(player) for player in absent]
        drafts.queue_pairing(actor=self.olga, round_=self.round(), absent=absent, **options)
        return self.round()

    def publish(self):
        round_ = self.round()
        rounds.publish_round(actor=self.olga, round_=round_)
        return round_

    def pair(self, absent=None):
        """Pair and publish the next round, and return it."""
        self.draft(absent)
        return self.publish()

    def boards(self, number):
        return list(self.round(number).pairings.exclude(second=None).order_by("number", "pk"))

    def board_of(self, player, number=None):
        """Return the player's pairing in this round or, by default, their latest."""
        pairings = Pairing.objects.of(self.entrant(player)).order_by("round__number")
        return pairings.get(round__number=number) if number else pairings.last()

    def decide(self, pairing, outcome, actor=None):
        results.set_outcome(actor=actor or self.olga, pairing=pairing, outcome=Outcome(outcome))

    def outcome(self, pairing):
        return read_board(pairing).board.outcome

    def pairs(self, number):
        """Return the round's boards as pairs of players, with the first mover first."""
        return [tuple(pairing.players) for pairing in self.boards(number)]

    def withdraw(self, player):
        entries.withdraw_entrant(actor=self.olga, entrant=self.entrant(player))

    def ask_for_bye(self, player, number):
        entrant, round_ = self.entrant(player), self.round(number)
        entries.set_absence(actor=self.olga, entrant=entrant, round_=round_, absence=Outcome.REQUESTED_BYE)

    def finish(self, round_):
        """Let the better seed win each board that has no result."""
        for pairing in self.boards(round_.number):
            board = read_board(pairing).board
            if board.outcome is Outcome.NO_RESULT:
                best = min(pairing.entrants, key=lambda entrant: entrant.starting_number)
                self.decide(pairing, "first_won" if best.pk == board.first else "second_won")

    def play(self, count=1):
        for _ in range(count):
            self.finish(self.pair())

    @property
    def table(self):
        self.section.refresh_from_db()
        return get_table(self.section)

    def points(self):
        """Return each entrant's points by name, in order of place."""
        names = {each.id: each.name for each in self.table.snapshot.entrants}
        return {names[row.entrant]: float(row.points) for row in self.table.standings}


def add_members(club, count):
    """Return new members with no login."""
    return [club.admit(Player.objects.create(name=f"Player {number:02}")) for number in range(count)]


def report(game, winner, *reporters):
    """Have each of `reporters` say on their phone who won."""
    for player in reporters:
        report_result(actor=player, game=game, changes=Changes(winner))


@contextmanager
def refused(code=None):
    """Expect a ValidationError with this code or, with none, PermissionDenied; and no row to change."""
    before = stored_rows()
    with pytest.raises(ValidationError if code else PermissionDenied) as refusal:
        yield refusal
    assert getattr(refusal.value, "code", None) == code
    assert stored_rows() == before
