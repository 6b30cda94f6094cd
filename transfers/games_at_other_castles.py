"""Finds the rows that a player has as games at another Castle. Ratings span Castles: they count already."""

from collections import defaultdict

from django.db.models import Q

from accounts.models import Player
from accounts.names import add_player_number
from castles.models import Castle
from core.queries import filter_by_players
from games.models import PLAYED, Game
from games.permissions import match_own_games
from games.terms import Terms
from transfers.duplicate_rows import find_time_span
from transfers.row_identity import Row


def find_games_elsewhere(castle: Castle, importer: Player | None, rows: list[Row]) -> dict[Row, Game]:
    """Return each such row with its game, one to one. Only games that the importer may see are compared."""
    ids = {player.pk for row in rows for player in row.terms.players} - {None}
    if not ids:
        return {}
    played = Game.objects.filter(status__in=PLAYED, played_at__range=find_time_span(rows))
    games = filter_by_players(played.exclude(castle=castle), ids)
    if importer:
        games = games.filter(
            match_own_games(importer) | Q(castle__in=importer.memberships.admitted().values("castle"))
        )
    # By player, and then by both day and time, since the two Castles may be in different time zones.
    theirs: defaultdict[tuple[int, object], list[Game]] = defaultdict(list)
    for game in games.with_claims().order_by("pk"):
        for player in game.players:
            theirs[player.pk, game.day].append(game)
            theirs[player.pk, game.played_at].append(game)

    found: dict[Row, Game] = {}
    paired: set[Game] = set()
    for row in rows if theirs else ():
        times = row.terms.played_at, castle.day_of(row.terms.played_at)
        near = (
            game for when in times for each in row.terms.players for game in theirs.get((each.pk, when), [])
        )
        if same := next((game for game in near if game not in paired and _is_same_game(row, game)), None):
            found[row] = same
            paired.add(same)
    return found


def _is_same_game(row: Row, game: Game) -> bool:
    stored = game.latest_terms
    ways = [stored] if stored.colours_known and row.terms.colours_known else [stored, stored.swapped()]
    return any(_has_same_terms(row, each) for each in ways)


def _has_same_terms(row: Row, stored: Terms) -> bool:
    filed = row.terms
    if (filed.discipline, filed.result) != (stored.discipline, stored.result):
        return False
    sides = list(zip(filed.players, stored.players, strict=True))
    # Nobody plays at two Castles at the same moment, so with an exact time one player in common is enough.
    # The opponent may have been renamed since the export.
    if row.has_time and filed.played_at == stored.played_at:
        return any(here == there for here, there in sides)
    return all(here == there or _has_name_of(here, there) for here, there in sides)


def _has_name_of(here: Player, there: Player) -> bool:
    """Return whether the names match, since the opponent is often a separate, new player here."""
    return here.name.casefold() in (there.name.casefold(), add_player_number(there.name, there.pk).casefold())
