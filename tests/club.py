"""The Castle and players that most tests use, and shortcuts for clients, games and time."""

import io
from datetime import timedelta

import time_machine
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import Player, User
from accounts.tokens import issue_token
from castles.castle_settings import change_castle
from castles.founding import found_castle
from castles.models import Membership
from games.new_games import add_game
from games.reports import confirm_result
from games.rulings import rule_on_game
from games.terms import Changes
from nights.attendance import set_attendance
from nights.night_settings import change_night
from nights.open_and_close import open_night
from ratings.engine.disciplines.base import Level
from ratings.imported_levels import set_imported_levels
from ratings.models import Rating
from ratings.starting_levels import choose_level
from ratings.worker import apply_pending_changes

PASSWORD = "a-long-test-password"
# As `rematch_of`, this id is newer than any game, so `add_game` never asks "same game or rematch?".
NO_QUESTIONS = 10**9


def ago(**delta):
    return timezone.now() - timedelta(**delta)


def later(**delta):
    """Return a context manager that moves the clock forward."""
    return time_machine.travel(timezone.now() + timedelta(**delta))


def person(name):
    """Create a player with a login and no membership."""
    return Player.objects.create(name=name, user=User.objects.create_user(name.lower(), password=PASSWORD))


def browser(player=None):
    """Return a client for the pages, signed in as `player` if one is given."""
    client = Client()
    if player:
        client.force_login(player.user)
    return client


def api(player=None):
    """Return a client for the API, with a token of `player` if one is given."""
    client = APIClient()
    if player:
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(user=player.user, name='test')[1]}")
    return client


def command(*arguments):
    """Run a management command in this process, and return its output."""
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def standing(player):
    """Return (rating, deviation, volatility, games) in the most played discipline, or None with no games."""
    row = Rating.objects.filter(player=player).order_by("-games").first()
    return (row.rating, row.deviation, row.volatility, row.games) if row and row.games else None


def counted(player):
    """Return the number of the player's counted games."""
    return standing(player)[3] if standing(player) else 0


class Club:
    """Olga organizes. Ana, Ben, Cat and Dan are members, and Kid has no login. Otto runs another Castle."""

    def __init__(self, suffix=""):
        self.olga, self.otto = person(f"Olga{suffix}"), person(f"Otto{suffix}")
        self.castle = found_castle(actor=self.olga, name=f"Rooks{suffix}", time_zone="Europe/London")
        self.elsewhere = found_castle(actor=self.otto, name=f"Elsewhere{suffix}")
        Membership.objects.filter(player__in=[self.olga, self.otto]).update(joined_at=ago(days=800))
        self.ana, self.ben, self.cat, self.dan = (
            self.admit(person(f"{name}{suffix}")) for name in ("Ana", "Ben", "Cat", "Dan")
        )
        self.kid = self.admit(Player.objects.create(name=f"Kid{suffix}"))

    def admit(self, player, castle=None, days_ago=800, role="member"):
        castle = castle or self.castle
        castle.memberships.create(player=player, status="admitted", role=role, joined_at=ago(days=days_ago))
        return player

    def takes_up(self, discipline, **ranks):
        """Make this the Castle's only discipline, and choose members' ranks, as in `ana="5k"`."""
        change_castle(actor=self.olga, castle=self.castle, disciplines=[discipline])
        for name, rank in ranks.items():
            player = getattr(self, name)
            choose_level(
                actor=player if player.has_login else self.olga,
                player=player,
                discipline=discipline,
                level=rank,
            )

    def membership(self, player):
        return self.castle.memberships.get(player=player)

    def add(self, first, second, result="1-0", at=None, *, by=None, **more):
        """Add a game as the first player, or as `by`."""
        more = {"castle": self.castle, "rematch_of": NO_QUESTIONS, **more}
        return add_game(actor=by or first, first=first, second=second, result=result, played_at=at, **more)

    def agree(self, player, game):
        """Confirm the game's open claim as `player`."""
        confirm_result(actor=player, game=game, claim_id=game.record.filter(is_open=True).first().pk)
        return game

    def play(self, first, second, result="1-0", at=None, **more):
        """Add a game that the first player reports and the second confirms."""
        return self.agree(second, self.add(first, second, result, at, **more))

    def enter(self, first, second, result="1-0", at=None, **more):
        """Add a game as Olga, the organizer."""
        return self.add(first, second, result, at, by=self.olga, **more)

    def season(self, player, games, result="1-0", opponents=None):
        """Enter one game a day for `player`, ending yesterday."""
        opponents = opponents or [self.ben, self.cat, self.dan]
        return [
            self.enter(player, opponents[n % len(opponents)], result, ago(days=games - n))
            for n in range(games)
        ]

    def night(self, *players, **settings):
        """Open tonight's night, and check these players in."""
        night = open_night(actor=self.olga, castle=self.castle)
        change_night(actor=self.olga, night=night, **settings)
        for player in players:
            set_attendance(actor=self.olga, night=night, player=player, state="ready")
        return night

    def crowd(self, size, level=None):
        """Add members with no login and one old game each. `level(n)` is the nth one's starting level."""
        players = [self.admit(Player.objects.create(name=f"Player {n:03}")) for n in range(size)]
        for player in players:
            self.castle.games.create(
                discipline="chess",
                first=player,
                second=self.kid,
                played_at=ago(days=99),
                day=ago(days=99).date(),
            )
        if level:
            set_imported_levels("chess", {player: Level(level(n)) for n, player in enumerate(players)})
            apply_pending_changes(bulk=True)
        return players

    def correct(self, game, **changes):
        """Change the game's terms by a ruling from Olga."""
        rule_on_game(actor=self.olga, game=game, changes=Changes(**changes), reason="The slip says so.")
