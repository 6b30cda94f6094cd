"""Who may see a game, speak in it and rule on it."""

from collections.abc import Collection, Container
from contextlib import suppress

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_castle_ids, get_family_ids, get_organized_castle_ids, is_member, is_organizer
from castles.models import Castle
from games.models import Game, GameQuerySet, Statement, StatementQuerySet, StoredTerms
from games.terms import Terms


def match_own_games(player: Player) -> Q:
    ids = get_family_ids(player)
    return Q(first__in=ids) | Q(second__in=ids)


def _named_in_record(player: Player) -> Q:
    """Their own games, and those that a correction took them out of or would put them in."""
    own = match_own_games(player)
    return own | Q(Exists(Statement.objects.filter(own, game=OuterRef("pk"))))


def get_known_games(viewer: Player | None) -> GameQuerySet:
    if viewer is None:
        return Game.objects.none()
    return Game.objects.filter(Q(castle__in=get_castle_ids(viewer)) | match_own_games(viewer))


def filter_known_game_ids(viewer: Player | None, games: Collection[Game]) -> set[int]:
    """The ids of those in `get_known_games`. The viewer's own Castles nearly always settle it."""
    castles = get_castle_ids(viewer) if viewer else []
    known = {game.pk for game in games if game.castle_id in castles}
    if others := [game.pk for game in games if game.pk not in known]:
        known.update(get_known_games(viewer).filter(pk__in=others).values_list("pk", flat=True))
    return known


def get_openable_games(viewer: Player) -> GameQuerySet:
    """Return those whose page the viewer may open."""
    return Game.objects.filter(Q(castle__in=get_castle_ids(viewer)) | _named_in_record(viewer))


def get_game(viewer: Player, game_id: int) -> Game:
    """A member's own Castles settle it nearly always, and spare the slower question."""
    games = Game.objects.select_related("first", "second", "castle")
    with suppress(Game.DoesNotExist):
        return games.get(pk=game_id, castle__in=get_castle_ids(viewer))
    return get_object_or_404(games.filter(_named_in_record(viewer)), pk=game_id)


def is_involved(person: Player, game: StoredTerms | Terms) -> bool:
    return any(person.acts_for(player) for player in game.players)


def may_rule(person: Player, game: Game) -> bool:
    if is_involved(person, game):
        return False
    return is_organizer(person, game.castle) or (game.referee == person and is_member(person, game.castle))


def match_games_to_rule_on(person: Player) -> Q:
    as_referee = Q(first_nominee=person, second_nominee=person, castle__in=get_castle_ids(person))
    return (Q(castle__in=get_organized_castle_ids(person)) | as_referee) & ~match_own_games(person)


def filter_readable_record_ids(viewer: Player, games: Collection[Game]) -> set[int]:
    """Other members see a game and its open claims, but not its record or the reasons that people gave."""
    own = {game.pk for game in games if is_involved(viewer, game)}
    if not (others := [game.pk for game in games if game.pk not in own]):
        return own
    readable = Game.objects.filter(_named_in_record(viewer) | match_games_to_rule_on(viewer), pk__in=others)
    return own | set(readable.values_list("pk", flat=True))


def may_see_odds(viewer: Player, game: Game, castles_run: Container[int]) -> bool:
    """A handicap tells of a gap in strength, so it is for the players and whoever may rule."""
    is_named = is_involved(viewer, game) or any(viewer.acts_for(player) for player in game.awaited)
    return is_named or game.castle_id in castles_run or game.referee == viewer


def get_record(viewer: Player, game: Game) -> StatementQuerySet:
    if not filter_readable_record_ids(viewer, [game]):
        raise PermissionDenied(_("A game's record is for its players and organizers."))
    return game.record.with_people()


def list_speakable_sides(person: Player, game: Game) -> list[Player]:
    """The players whose word this person may give now. They must be able to see the game."""
    sides = [player for player in dict.fromkeys([*game.players, *game.awaited]) if person.acts_for(player)]
    if not sides:
        sides = [player for player in game.players if _may_witness(person, game, player)]
    # Nobody gives both words, and the one who ruled does not also accept the ruling.
    for claim in game.claims:
        if claim.by_id == person.pk:
            sides = [side for side in sides if side not in claim.awaited and claim.player in (None, side)]
    return sides


def _may_witness(member: Player, game: Game, player: Player) -> bool:
    word = game.word_of(player)
    if player.has_voice or (word and word.by_id != member.pk):
        return False
    # Once a game is decided, a witness only answers the other player's request.
    return not game.is_decided or game.word_of(game.opponent_of(player)) is not None


def require_side(actor: Player, game: Game, chosen: Player | None = None) -> Player:
    sides = [
        side
        for side in list_speakable_sides(actor, game)
        if actor.acts_for(side) or is_member(actor, game.castle)
    ]
    if chosen:
        sides = [side for side in sides if side == chosen]
    if not sides:
        raise PermissionDenied(_("You cannot speak for that player in this game."))
    return next((side for side in sides if side == actor), sides[0])


def require_members(castle: Castle, players: list[Player]) -> None:
    members = castle.memberships.admitted().filter(player__in=players).values_list("player", flat=True)
    for player in players:
        if player.pk not in members:
            message = _("%(name)s is not a member of %(castle)s.") % {"name": player, "castle": castle}
            raise ValidationError(message, code="not_a_member")
