"""Creating and dropping the games and boards of published pairings. The caller holds the lock."""

from collections.abc import Iterator, Sequence
from math import ceil

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from core.bulk import insert_objects, pack_ids
from games.models import Game, Schedule
from games.terms import Terms
from nights.models import Board
from nights.tournament_boards import get_boards_in_play, list_free_numbers
from ratings.engine.disciplines import RANKED, Odds
from ratings.models import get_constants
from tournaments.models import Pairing, Round, Tournament
from tournaments.systems.outcomes import Outcome


def list_board_numbers(round_: Round) -> Iterator[int]:
    """Return the numbers that the round's new boards can take.

    A section's boards follow those of the sections before it, and skip any other that is in play that day.
    """
    section, tournament = round_.section, round_.section.tournament
    earlier = tournament.sections.filter(pk__lt=section.pk).annotate(size=Count("entrants"))
    start = 1 + sum(ceil(size / 2) for size in earlier.values_list("size", flat=True))
    day = round_.day or tournament.castle.day_of(timezone.now())
    in_round = Board.objects.filter(game__pairing__round=round_)
    return list_free_numbers(get_boards_in_play(tournament.castle, day) | in_round, start)


def create_games(round_: Round, pairings: Sequence[Pairing], *, announce: bool = False) -> None:
    """Give each pairing a new, unreported game and its `Board`. The caller saves the pairings.

    With `announce`, the players of each game that is to be played now are told by push.
    """
    tournament, now = round_.section.tournament, timezone.now()
    today = tournament.castle.day_of(now)
    is_ahead = round_.day is not None and round_.day > today
    table = get_constants(tournament.discipline).handicap_table
    games = []
    for pairing in pairings:
        game = Game(castle=tournament.castle, panel_id=tournament.panel_id, event=tournament.name, day=today)
        for name, value in _make_terms(tournament, pairing, table).as_fields().items():
            setattr(game, name, value)
        if round_.section.is_any_order or pairing.outcome == Outcome.POSTPONED:
            game.schedule = Schedule.ANY_DAY.value
        elif round_.day and is_ahead:
            game.schedule, game.day = Schedule.ON_DAY.value, round_.day
        games.append(game)
    insert_objects(games)
    for pairing, game in zip(pairings, games, strict=True):
        pairing.game = game
    insert_objects(
        [
            Board(
                game=game,
                number=pairing.number,
                round=round_.number,
                announce_at=now if announce and not game.schedule else None,
            )
            for pairing, game in zip(pairings, games, strict=True)
        ]
    )


def drop_games(games: QuerySet[Game]) -> None:
    """Take these games out of their tournament. Those with a record stay as ordinary games; others go."""
    ids = pack_ids(lock_games(games))
    Board.objects.filter(game__in=ids).delete()
    Pairing.objects.filter(game__in=ids).update(game=None)
    Game.objects.filter(pk__in=ids, record=None).delete()
    Game.objects.filter(pk__in=ids).update(panel=None, schedule="")


def list_players(games: QuerySet[Game]) -> list[Player]:
    """Return each player of these games once."""
    players = Player.objects.filter(Q(pk__in=games.values("first")) | Q(pk__in=games.values("second")))
    return list(players.select_related("guardian"))


def lock_games(games: QuerySet[Game]) -> list[int]:
    """Lock the games, so that no report can arrive until the transaction ends, and return their ids."""
    return list(games.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk", flat=True))


def _make_terms(tournament: Tournament, pairing: Pairing, handicap_table: str) -> Terms:
    (first, second), odds = pairing.players, Odds(board_size=tournament.board_size)
    if pairing.handicap:
        ranks = RANKED[tournament.discipline]
        odds = ranks.suggest(abs(pairing.handicap), tournament.board_size, handicap_table)
        # In shogi the giver moves first, except when the handicap is the first move itself.
        if ranks.worth(odds, handicap_table) * pairing.handicap < 0:
            first, second = second, first
    details = {"speed": tournament.speed}
    terms = Terms(
        tournament.discipline,
        first,
        second,
        "",
        timezone.now(),
        colours_known=True,
        details=details,
        **odds._asdict(),
    )
    return terms.checked(tournament.castle)
