"""Who may see a game, its record and its handicap."""

from collections.abc import Collection, Container
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_castle_ids
from games.models import Game, GameQuerySet, Statement, StatementQuerySet
from games.permissions import (
    is_arbiter,
    is_involved,
    match_games_to_rule_on,
    match_own_games,
)


def _match_named_in_record(player: Player) -> Q:
    """Return a filter for the family's games, and those where any statement names one of them as a player."""
    own = match_own_games(player)
    return own | Q(Exists(Statement.objects.filter(own, game=OuterRef("pk"))))


def get_known_games(viewer: Player | None) -> GameQuerySet:
    """Return the games of the viewer's Castles, and those of the viewer's family anywhere."""
    if viewer is None:
        return Game.objects.none()
    return Game.objects.filter(Q(castle__in=get_castle_ids(viewer)) | match_own_games(viewer))


def filter_known_game_ids(viewer: Player | None, games: Collection[Game]) -> set[int]:
    """Return the ids of those games that are in `get_known_games`, querying only for other Castles' games."""
    castles = get_castle_ids(viewer) if viewer else []
    known = {game.pk for game in games if game.castle_id in castles}
    if others := [game.pk for game in games if game.pk not in known]:
        known.update(get_known_games(viewer).filter(pk__in=others).values_list("pk", flat=True))
    return known


def get_openable_games(viewer: Player) -> GameQuerySet:
    """Return the games whose page the viewer may open."""
    return Game.objects.filter(Q(castle__in=get_castle_ids(viewer)) | _match_named_in_record(viewer))


def get_game(viewer: Player, game_id: int) -> Game:
    """Return a game whose page the viewer may open, or raise Http404."""
    games = Game.objects.select_related("first", "second", "castle")
    # Nearly every game asked for is in one of the viewer's Castles, and that query is the faster one.
    with suppress(Game.DoesNotExist):
        return games.get(pk=game_id, castle__in=get_castle_ids(viewer))
    return get_object_or_404(games.filter(_match_named_in_record(viewer)), pk=game_id)


def filter_readable_record_ids(viewer: Player, games: Collection[Game]) -> set[int]:
    """Return the ids of those games whose record the viewer may read.

    It is for the families of the players that it names, and for whoever may rule. Other members see the game
    and its claims, but not the record or anyone's reasons.
    """
    own = {game.pk for game in games if is_involved(viewer, game)}
    if not (others := [game.pk for game in games if game.pk not in own]):
        return own
    readable = Game.objects.filter(
        _match_named_in_record(viewer) | match_games_to_rule_on(viewer), pk__in=others
    )
    return own | set(readable.values_list("pk", flat=True))


def may_see_odds(viewer: Player, game: Game, castles_run: Container[int]) -> bool:
    """Return whether the viewer may see the handicap, which reveals a gap in strength.

    The players, their guardians, the referee, arbiters and organizers may. `castles_run` has the ids of the
    Castles that the viewer organizes.
    """
    is_named = is_involved(viewer, game) or any(viewer.acts_for(player) for player in game.awaited)
    is_official = game.referee == viewer or is_arbiter(viewer, game.panel_id)
    return is_named or game.castle_id in castles_run or is_official


def get_record(viewer: Player, game: Game) -> StatementQuerySet:
    """Return the game's statements, or raise PermissionDenied if the viewer may not read them."""
    if not filter_readable_record_ids(viewer, [game]):
        raise PermissionDenied(_("A game's record is for its players and organizers."))
    return game.record.with_people()
