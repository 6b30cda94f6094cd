"""Putting players on boards: by rounds, continuously or by hand.

This module gathers what `nights.matching` needs to choose the pairs, and creates a `Board` and an unreported
`Game` for each pair.
"""

import secrets
from datetime import timedelta
from itertools import combinations, count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.access import require_organizer
from games.locks import lock_game
from games.models import Game
from games.terms import Terms
from nights.call_offs import call_off_board, lock_room
from nights.matching import Entrant, Pair, match_entrants
from nights.models import Attendance, Board, Night, State
from nights.pairing_obstacles import LATELY, Meetings, make_pair
from nights.room import Person, Room
from ratings.handicaps import HandicapSuggester
from ratings.visibility import get_pairing_strengths

# In continuous pairing, a short wait gathers enough people for a choice of opponent.
GATHER_FOR = timedelta(seconds=30)
# In continuous pairing, two who have met tonight meet again only once both have waited this long.
MEET_AGAIN_AFTER = timedelta(minutes=2)
# Strengths are scaled by this at a night with handicaps, where a new opponent matters more than a close one.
_GAP_LEFT_BY_A_HANDICAP = 0.4


@transaction.atomic
def pair_waiting(*, actor: Player, night: Night) -> list[Board]:
    """Pair those who are waiting, and return the new boards.

    By rounds, this starts the next round or adds late arrivals to the current one; see
    `Room.starts_new_round`. Raise PermissionDenied unless the actor is an organizer, and ValidationError if
    the night is closed or no pair can be made.
    """
    require_organizer(actor, night.castle)
    room = lock_room(night)
    pairs = _choose_pairs(room, room.waiting, by_organizer=True)
    if not pairs:
        message = _(
            "No two of those waiting can be paired: they just met, have had their three games in 12 hours, "
            "or are kept apart. Pair them by hand."
        )
        raise ValidationError(
            message if len(room.waiting) > 1 else _("Fewer than two are waiting."), code="no_pairs"
        )
    if night.mode == Night.Mode.ROUNDS and room.starts_new_round:
        night.round += 1
        night.save(update_fields=["round"])
        left_over = {person.player for person in room.waiting}.difference(*pairs)
        night.attendance.filter(player__in=left_over).update(sat_out=F("sat_out") + 1)
    return _create_boards(night, pairs)


@transaction.atomic
def pair_automatically(night: Night) -> None:
    """Pair the rematches that both players asked for and, in continuous mode, those who are waiting.

    The latter are paired once one of them has waited for `GATHER_FOR`. No permission is needed: a periodic
    task calls it, and so does a request for a rematch. Raise ValidationError if the night is closed.
    """
    room = lock_room(night, marks_changed=False)
    wanting_rematch = {
        each.player: each for each in room.waiting if each.state == State.REMATCH and each.boards
    }
    games = {each.boards[-1].game for each in wanting_rematch.values()}
    rematches = [
        (game.second, game.first)
        for game in games
        if all(
            player in wanting_rematch and wanting_rematch[player].boards[-1].game == game
            for player in game.players
        )
    ]
    _create_boards(night, rematches)
    waiting = [each for each in room.waiting if not any(each.player in pair for pair in rematches)]
    is_due = any(timezone.now() - each.since >= GATHER_FOR for each in waiting)
    if night.mode == Night.Mode.CONTINUOUS and len(waiting) > 1 and is_due:
        _create_boards(night, _choose_pairs(room, waiting, by_organizer=False))


@transaction.atomic
def pair_by_hand(*, actor: Player, night: Night, first: Player, second: Player) -> None:
    """Put these two on a board. Their current boards are called off, and those opponents wait again.

    Raise PermissionDenied unless the actor is an organizer. Raise ValidationError if the night is closed, or
    the two are the same, not both checked in, or kept apart.
    """
    room = _lock_room_to_rearrange(actor, night, first, second)
    _rearrange(room, [first, second], [(first, second)], [])


@transaction.atomic
def swap_players(*, actor: Player, night: Night, first: Player, second: Player) -> None:
    """Exchange two players, each at a board or waiting. If they share a board, they change colours.

    Permissions and errors are those of `pair_by_hand`. It also raises ValidationError if neither is at a
    board.
    """
    room = _lock_room_to_rearrange(actor, night, first, second)
    boards = list(dict.fromkeys(filter(None, map(room.board_of, (first, second)))))
    if not boards:
        raise ValidationError(_("Neither of them is at a board."), code="nothing_to_swap")
    swapped = {first: second, second: first}
    seated = [board.game.players for board in boards]
    pairs = [(swapped.get(one, one), swapped.get(other, other)) for one, other in seated]
    _rearrange(room, [first, second], pairs, [board.number for board in boards])


def is_pairing_stuck(room: Room) -> bool:
    """Return whether two or more are waiting, and the matching would never pair any two of them."""
    if len(room.waiting) < 2:
        return False
    meetings = Meetings(room.night, [person.player.pk for person in room.waiting])
    kept_apart = _get_kept_apart_pairs(room.night)
    return all(
        make_pair(one, other) in kept_apart or meetings.obstacle_between(one, other)
        for one, other in combinations(room.waiting, 2)
    )


def _lock_room_to_rearrange(actor: Player, night: Night, first: Player, second: Player) -> Room:
    require_organizer(actor, night.castle)
    room = lock_room(night, first, second)
    if first == second:
        raise ValidationError(_("Choose two different players."), code="same_player")
    for player in {first, second} - {person.player for person in room.present}:
        raise ValidationError(_("%(name)s is not checked in.") % {"name": player}, code="not_here")
    return room


def _rearrange(
    room: Room, moved: list[Player], pairs: list[tuple[Player, Player]], numbers: list[int]
) -> None:
    """Call off the boards of the `moved` players and create boards for `pairs`, with `numbers` if given."""
    kept_apart = _get_kept_apart_pairs(room.night)
    for first, second in pairs:
        if frozenset((first.pk, second.pk)) in kept_apart:
            message = _("%(first)s and %(second)s are kept apart.") % {"first": first, "second": second}
            raise ValidationError(message, code="kept_apart")
    for board in set(filter(None, map(room.board_of, moved))):
        call_off_board(board, Board.Reason.REARRANGED)
    _create_boards(room.night, pairs, numbers)
    # Being moved to another board does not cancel "Break after this".
    breaking_after_game = [person.player for person in room.present if person.breaks_after_game]
    room.night.attendance.filter(player__in=breaking_after_game).update(state=State.BREAK)


def _create_boards(
    night: Night, pairs: list[tuple[Player, Player]], numbers: list[int] | None = None
) -> list[Board]:
    """Create a board and its game for each pair. They get `numbers`, or else the lowest free numbers."""
    if not pairs:
        return []
    change_stamps.mark_castle_changed(night.castle_id)
    in_play = night.boards.filter(game__is_called_off=False, game__record=None)
    taken_numbers = set(in_play.values_list("number", flat=True))
    free_numbers = iter(numbers or (number for number in count(1) if number not in taken_numbers))
    players = [player for pair in pairs for player in pair]
    night.attendance.filter(player__in=players).exclude(state=State.LEFT).update(state=State.PLAYING)

    suggester = HandicapSuggester(night.castle, night.discipline, players, night.board_size)
    called_off = night.boards.filter(game__is_called_off=True, game__record=None).select_related("game")
    earlier = {frozenset((each.game.first_id, each.game.second_id)): each for each in called_off}
    games = []
    for pair in pairs:
        first, second, odds = suggester.suggest(*pair) if night.with_handicaps else (*pair, suggester.even)
        # The game is dated now, so that a result that arrives late is still rated in the order of play.
        terms = Terms(
            night.discipline, first, second, "", timezone.now(), colours_known=True, **odds._asdict()
        )
        terms = terms.checked(night.castle)
        game = Game(castle=night.castle, day=night.day, **terms.as_fields())
        games.append(_reuse_called_off_game(earlier.get(frozenset((first.pk, second.pk))), game))
    Game.objects.bulk_create(game for game in games if game.pk is None)
    return Board.objects.bulk_create(
        Board(night=night, game=each, number=next(free_numbers), round=night.round) for each in games
    )


def _reuse_called_off_game(called_off: Board | None, game: Game) -> Game:
    """Return `game`, saved over the unreported game of the pair's called-off board if there is one.

    The game keeps its id, so a result sent from a page that still shows the old board goes to the new one.
    """
    if called_off:
        lock_game(called_off.game)
        if not called_off.game.record.exists():
            game.pk = called_off.game_id
            called_off.delete()
            game.save()
    return game


def _choose_pairs(room: Room, people: list[Person], *, by_organizer: bool) -> list[tuple[Player, Player]]:
    """Return the pairs that the matching makes of `people`, first mover first.

    With `by_organizer`, two who have met tonight need not wait for `MEET_AGAIN_AFTER`.
    """
    night, now = room.night, timezone.now()
    players = {person.player.pk: person.player for person in people}
    history, meetings = _AttendanceHistory(night, list(players)), Meetings(night, list(players))
    forbidden = _get_kept_apart_pairs(night)
    for one, other in combinations(people, 2):
        too_soon = not by_organizer and now - max(one.since, other.since) < MEET_AGAIN_AFTER
        if meetings.obstacle_between(one, other) or (too_soon and meetings.met_tonight(one, other)):
            forbidden.add(make_pair(one, other))

    strengths = get_pairing_strengths(night.discipline, list(players))
    if night.with_handicaps:
        strengths = {player: strength * _GAP_LEFT_BY_A_HANDICAP for player, strength in strengths.items()}
    entrants = [
        Entrant(
            each.player.pk,
            strengths[each.player.pk],
            _compute_priority(night, each, history),
            meetings.colours[each.player.pk],
        )
        for each in people
    ]
    pairs = match_entrants(entrants, met=meetings.days_ago, forbidden=forbidden, dice=secrets.SystemRandom())
    return [(players[first], players[second]) for first, second in pairs]


def _compute_priority(night: Night, person: Person, history: "_AttendanceHistory") -> tuple[float, ...]:
    """Return the person's `Entrant.turn`. Whoever has the lowest is the first to be left over.

    In continuous mode the longest wait comes first, and then newcomers. By rounds the order is: most rounds
    sat out tonight, newcomers, those with no game yet tonight, and most rounds sat out lately.
    """
    is_new = person.player.pk not in history.regulars
    if night.mode == Night.Mode.CONTINUOUS:
        return (timezone.now() - person.since) // GATHER_FOR, is_new
    return person.attendance.sat_out, is_new, not person.boards, history.sat_out.get(person.player.pk, 0)


def _get_kept_apart_pairs(night: Night) -> set[Pair]:
    return set(map(frozenset, night.castle.kept_apart.values_list("one", "other")))


class _AttendanceHistory:
    """Which of these players have played at the Castle before, and how often each has sat out lately."""

    def __init__(self, night: Night, ids: list[int]) -> None:
        earlier = night.castle.games.filter(day__lt=night.day)
        firsts, seconds = (
            earlier.filter(**{f"{side}__in": ids}).values_list(side, flat=True)
            for side in ("first", "second")
        )
        self.regulars = set(firsts.union(seconds))
        lately = Attendance.objects.filter(player__in=ids, night__day__range=(night.day - LATELY, night.day))
        self.sat_out: dict[int, int] = dict(
            lately.values("player").annotate(times=Sum("sat_out")).values_list("player", "times")
        )
