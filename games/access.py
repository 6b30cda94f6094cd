"""Who may see a game, report on it and rule on it."""

from collections.abc import Collection, Container
from contextlib import suppress

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_castle_ids, get_family_ids, get_organized_castle_ids, is_member, is_organizer
from castles.models import Castle
from core.request_cache import cache_per_request
from games.models import Arbiter, Game, GameQuerySet, Statement, StatementQuerySet, Status, StoredTerms
from games.terms import Terms


def match_own_games(player: Player) -> Q:
    """Return a filter for the games, or statements, in which the player or one of their wards plays."""
    ids = get_family_ids(player)
    return Q(first__in=ids) | Q(second__in=ids)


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


def is_involved(person: Player, game: StoredTerms | Terms) -> bool:
    """Return whether the person plays in the game, or is the guardian of someone who does."""
    return any(person.acts_for(player) for player in game.players)


def may_rule(person: Player, game: Game) -> bool:
    """Return whether the person is uninvolved, and is an organizer, or the game's referee or arbiter."""
    if is_involved(person, game):
        return False
    if is_organizer(person, game.castle):
        return True
    return (game.referee == person or is_arbiter(person, game.panel_id)) and is_member(person, game.castle)


def may_accept_report(official: Player, game: Game) -> bool:
    """Return whether the game has a player's one-sided report, which an official may uphold among many."""
    return (
        game.status == Status.WAITING and not is_involved(official, game) and bool(game.claims[0].player_id)
    )


def is_arbiter(person: Player, panel_id: int | None) -> bool:
    """Return whether the person is on the panel. They act on it only while they are a member."""
    return panel_id is not None and panel_id in get_panel_ids(person)


@cache_per_request
def get_panel_ids(person: Player) -> list[int]:
    return list(Arbiter.objects.filter(player=person).values_list("panel", flat=True))


def match_games_to_rule_on(person: Player) -> Q:
    """Return a filter for the games that `may_rule` allows this person."""
    panels = Arbiter.objects.filter(player=person).values("panel")
    is_named = Q(first_nominee=person, second_nominee=person) | Q(panel__in=panels)
    as_member = is_named & Q(castle__in=get_castle_ids(person))
    return (Q(castle__in=get_organized_castle_ids(person)) | as_member) & ~match_own_games(person)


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


def list_speakable_sides(person: Player, game: Game) -> list[Player]:
    """Return the players for whom this person may report now: their family or, failing that, as a witness.

    It does not check that the person may see the game, or that a witness is a member. `require_side` checks
    the latter.
    """
    sides = [player for player in dict.fromkeys([*game.players, *game.awaited]) if person.acts_for(player)]
    if not sides:
        sides = [player for player in game.players if _may_witness(person, game, player)]
    # Nobody reports for both sides, and the author of a ruling cannot also accept it.
    for claim in game.claims:
        if claim.by_id == person.pk:
            sides = [side for side in sides if side not in claim.awaited and claim.player in (None, side)]
    return sides


def _may_witness(member: Player, game: Game, player: Player) -> bool:
    """Return whether the member may report for a player who has no voice and no other witness."""
    report = game.word_of(player)
    if player.has_voice or (report and report.by_id != member.pk):
        return False
    # Once a game is decided, a witness only answers the other player's request.
    return not game.is_decided or game.word_of(game.opponent_of(player)) is not None


def require_side(actor: Player, game: Game, chosen: Player | None = None) -> Player:
    """Return the player for whom the actor reports: `chosen` if given, and by preference the actor.

    Raise PermissionDenied if the actor may not report for `chosen`, or for anyone.
    """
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
    """Raise ValidationError unless all the players are admitted members of the Castle."""
    members = castle.memberships.admitted().filter(player__in=players).values_list("player", flat=True)
    for player in players:
        if player.pk not in members:
            message = _("%(name)s is not a member of %(castle)s.") % {"name": player, "castle": castle}
            raise ValidationError(message, code="not_a_member")
