"""Short ways to run a night in a test."""

import re

from accounts.models import Player
from castles.castle_settings import change_castle
from games.rulings import rule_on_game
from games.terms import Changes
from nights import attendance, pairing
from nights.open_and_close import open_night
from nights.room import Room


def seat(club, night, first, second):
    pairing.pair_by_hand(actor=club.olga, night=night, first=first, second=second)
    return night.boards.last().game


def finish(club, night):
    for board in Room(night).in_play:
        rule_on_game(actor=club.olga, game=board.game, changes=Changes("1/2-1/2"))


def tables(night):
    return {frozenset(board.game.players) for board in Room(night).in_play}


def waiting(night):
    return {each.player for each in Room(night).waiting}


def choose(night, state, *players):
    for player in players:
        attendance.set_attendance(actor=player, night=night, player=player, state=state)


def open_go_night(club):
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go"])
    return open_night(actor=club.olga, castle=club.castle, discipline="go")


def give_guardian(ward, guardian):
    Player.objects.filter(pk=ward.pk).update(guardian=guardian)
    ward.refresh_from_db()
    return guardian


def told(player):
    return list(player.notices.filter(kind="night").values_list("outcome", flat=True))


def shown_on(page):
    """Return the `require_fresh` stamp of the page's first form that has one."""
    return re.search(r'name="shown" value="(v1[^"]*)"', page.text)[1]
