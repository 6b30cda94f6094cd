"""Sentences that tell a player why they have no game. None of them depends on who is kept apart."""

from django.utils.translation import gettext as _

from accounts.models import Player
from nights.models import Board, Night, State
from nights.pairing_obstacles import Meetings, Obstacle
from nights.room import Person, Room
from nights.waiting_queue import has_played_this_round


def explain_wait(room: Room, person: Person) -> list[str]:
    """Return why this person is still waiting and what would end it, or nothing if they are not waiting."""
    if not (person.is_waiting and room.night.is_open):
        return []
    others = [each for each in room.waiting if each.player != person.player]
    meetings = Meetings(room.night, [person.player.pk] if others else [])
    obstacles = [(other, meetings.obstacle_between(person, other)) for other in others]
    if others and all(obstacle for _other, obstacle in obstacles):
        reasons = [_explain_obstacle(person, other, obstacle) for other, obstacle in obstacles]
        in_rounds = _("Otherwise the next game comes when the organizer pairs again.")
        continuously = _("Otherwise the next game comes when someone else is free.")
        return [*dict.fromkeys(reasons), in_rounds if room.night.mode == Night.Mode.ROUNDS else continuously]
    if room.night.mode == Night.Mode.ROUNDS:
        sits_out = room.in_play and not has_played_this_round(room.night, person)
        no_board = [_("There is no board for you in this round so far.")] if sits_out else []
        return [*no_board, *explain_ordinary_wait(room.night)]
    if not others:
        return [_("Nobody else is waiting. The next game will appear here when someone is free.")]
    return explain_ordinary_wait(room.night)


def explain_ordinary_wait(night: Night) -> list[str]:
    """Return what `explain_wait` says to someone for whom `find_possible_opponent` finds anyone."""
    if night.mode == Night.Mode.ROUNDS:
        return [_("The next round will appear here.")]
    return [
        _("The next game will appear here as soon as someone suitable is free."),
        _("If that takes more than a few minutes, ask the organizer."),
    ]


def _explain_obstacle(person: Person, other: Person, obstacle: Obstacle | None) -> str:
    if obstacle == Obstacle.JUNIORS_APART:
        return _("Tonight juniors are paired only with juniors.")
    if obstacle == Obstacle.REPEAT_CAP:
        why = _("Another game with %(name)s would not count: only three games together count in 12 hours.")
    else:
        why = _("You have just played %(name)s.")
    if not (person.can_rematch(other) and other.player.has_voice):
        way_out = _("To play each other again, ask the organizer to pair you by hand.")
    elif person.state == State.REMATCH:
        way_out = _("You play each other again as soon as %(name)s taps Rematch too.")
    else:
        way_out = _("You play each other again if you both tap Rematch.")
    return f"{why} {way_out}" % {"name": other.player}


def explain_call_off(board: Board, player: Player) -> str:
    """Return why a board was called off, as one of its two players reads it."""
    was_absent = board.absentee == player
    if board.why_called_off == Board.Reason.LEFT and was_absent:
        sentence = _("Board %(number)d against %(name)s was called off when you left.")
    elif board.why_called_off == Board.Reason.LEFT:
        sentence = _("%(name)s has left, so board %(number)d was called off.")
    elif board.why_called_off == Board.Reason.NOT_AT_BOARD and was_absent:
        sentence = _(
            "%(name)s did not find you at board %(number)d, so it was called off and you were given a break."
        )
    elif board.why_called_off == Board.Reason.NOT_AT_BOARD:
        sentence = _("%(name)s was not at board %(number)d, so it was called off.")
    elif board.why_called_off == Board.Reason.REARRANGED:
        sentence = _(
            "The organizer changed the pairings, so board %(number)d against %(name)s was called off."
        )
    else:
        sentence = _("Board %(number)d against %(name)s was called off.")
    return sentence % {"number": board.number, "name": board.game.opponent_of(player)}
