"""Exports a Castle's confirmed games as a file. No rating is exported."""

from collections.abc import Iterator
from datetime import time

from accounts.models import Player
from accounts.names import add_player_number
from castles.models import Castle
from formats.writers.rows import ExportedGame
from formats.writing import Writer
from games.models import Status
from ratings.engine.disciplines import Odds
from transfers.duplicate_rows import match_imported_games
from transfers.player_names import Roster


def export_games(castle: Castle, writer: Writer) -> bytes:
    """Return the file of the confirmed games that the format can hold, oldest first."""
    return writer.write_games(_read_games(castle, writer.DISCIPLINE), castle.name)


def _read_games(castle: Castle, discipline: str | None) -> Iterator[ExportedGame]:
    ambiguous, zone = Roster(castle).find_ambiguous_ids(), castle.zone

    def make_name(player: Player) -> str:
        # Every erased player has the same name, here and in whichever Castle reads the file.
        needs_number = player.gone or player.pk in ambiguous
        return add_player_number(player.name, player.pk) if needs_number else player.name

    games = castle.games.filter(status=Status.CONFIRMED).annotate(is_imported=match_imported_games())
    if discipline:
        games = games.filter(discipline=discipline)
    for game in games.select_related("first", "second").order_by("played_at", "pk").iterator():
        local = game.played_at.astimezone(zone)
        # An imported bare date is stored as noon. A game reported live keeps its time even at noon, because
        # an import recognises it by that alone.
        is_bare_date = getattr(game, "is_imported", False) and local.time() == time(12)
        yield ExportedGame(
            played_at=local.date() if is_bare_date else local,
            day=game.day,
            first=make_name(game.first),
            second=make_name(game.second),
            result=game.result,
            discipline=game.discipline,
            odds=Odds(game.handicap, game.komi, game.board_size),
            event=game.event,
            friendly=game.friendly,
            colours_known=game.colours_known,
        )
