"""A tournament's boards, as far as a club night and a phone need them.

They are `Board` rows with no night, so a night never calls one off or rearranges it. The `tournaments` app
makes them. A player at one counts as playing, and is free for casual games again once it has a result.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_family_ids, require_organizer
from castles.models import Castle
from core.queries import fetch_rare_rows, filter_by_players
from games.locks import lock_game
from games.models import Game, Schedule, Status
from games.permissions import is_involved
from games.views.seats import Seat
from nights.locks import lock_open_night
from nights.models import Board, Night


def match_boards_in_play(castle_id: int, day: date) -> Q:
    """Return a filter for the tournament boards that are being played at the Castle on this day."""
    return Q(
        night=None,
        game__castle=castle_id,
        game__day=day,
        game__status=Status.UNREPORTED,
        game__schedule__in=["", Schedule.ON_DAY],
    )


def get_boards_in_play(castle: Castle, day: date) -> QuerySet[Board]:
    """Return the boards that are being played on this day, in tournaments and at every night."""
    at_nights = Q(night__in=castle.nights.filter(day=day), game__is_called_off=False, game__record=None)
    return Board.objects.filter(at_nights | match_boards_in_play(castle.pk, day))


def find_latest_starts(night: Night, player_ids: Collection[int]) -> dict[int, datetime]:
    """Return the time of each player's latest tournament game on the night's day, if they have one."""
    games = Game.objects.filter(
        castle=night.castle_id, day=night.day, board__isnull=False, board__night=None
    ).exclude(schedule=Schedule.ANY_DAY, status=Status.UNREPORTED)
    oldest_first = filter_by_players(games, player_ids).order_by("played_at")
    rows = oldest_first.values_list("first", "second", "played_at")
    return {player_id: at for first, second, at in rows for player_id in (first, second)}


def list_free_numbers(boards: QuerySet[Board], start: int = 1) -> Iterator[int]:
    """Return the numbers from `start` on that none of these boards has."""
    taken = set(boards.values_list("number", flat=True))
    return (number for number in count(start) if number not in taken)


@dataclass(frozen=True)
class OwnBoards:
    """The tournament boards that still lack a report from the viewer's family, each with its `Seat`."""

    to_play: list[tuple[Board, Seat]]
    # Postponed games, and those of a round robin that is played in any order.
    to_arrange: list[tuple[Board, Seat]]

    @property
    def seats(self) -> list[Seat]:
        return [seat for _board, seat in self.to_play]

    @property
    def shown(self) -> object:
        """What pages show of them, for the version of a live page."""
        to_play = [(board.shown, seat.game.days_ahead > 0) for board, seat in self.to_play]
        return to_play, [board.shown for board, _seat in self.to_arrange]


def list_own_boards(viewer: Player, open_games: Mapping[int, Game]) -> OwnBoards:
    """Return the family's open tournament boards. `open_games` are their games that wait for an answer."""
    ids = get_family_ids(viewer)
    boards = Board.objects.filter(
        Q(game__first__in=ids) | Q(game__second__in=ids),
        Q(game__status=Status.UNREPORTED) | Q(game__status=Status.WAITING, game__in=open_games),
        night=None,
    )
    own = OwnBoards([], [])
    for board in fetch_rare_rows(boards.select_related("game__first", "game__second", "game__castle")):
        if board.game.is_undated and board.game.castle.is_closed:
            continue
        if board.game.status == Status.UNREPORTED:
            # It has no claims, and saying so saves a query.
            board.game.claims = []
        seat = Seat.of(viewer, open_games.get(board.game_id, board.game))
        if seat.side and not seat.own:
            is_to_arrange = board.game.is_undated and board.game.schedule == Schedule.ANY_DAY
            (own.to_arrange if is_to_arrange else own.to_play).append((board, seat))
    # Today's boards come first, so that a result is not given to next week's game.
    own.to_play.sort(key=lambda each: (each[1].game.days_ahead != 0, each[1].game.day))
    return own


@transaction.atomic
def start_board(*, actor: Player, night: Night, game: Game) -> Board:
    """Put a tournament game that has no date on a free board of this night, and return the board.

    Either player, a guardian or an organizer may; anyone else gets PermissionDenied. Raise ValidationError if
    the night is closed or another Castle's, the game has a report, or a player is at another board.
    """
    if not is_involved(actor, game):
        require_organizer(actor, night.castle)
    lock_open_night(night, *game.players)
    lock_game(game, actor)
    board = Board.objects.filter(game=game, night=None, game__castle=night.castle).first()
    if board is None or game.status != Status.UNREPORTED:
        raise ValidationError(_("That game is not waiting to be played here."), code="not_to_arrange")
    # If it has no schedule, the opponent has just started it.
    if game.schedule:
        others = get_boards_in_play(night.castle, night.day).exclude(pk=board.pk)
        for player in game.players:
            if others.filter(Q(game__first=player) | Q(game__second=player), night__closed_at=None).exists():
                raise ValidationError(_("%(name)s is at another board.") % {"name": player}, code="has_board")
        board.number, board.announce_at = next(list_free_numbers(others)), timezone.now()
        board.save(update_fields=["number", "announce_at"])
        game.played_at, game.day, game.schedule = timezone.now(), night.day, ""
        game.save(update_fields=["played_at", "day", "schedule"])
    return board
