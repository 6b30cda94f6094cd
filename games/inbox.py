"""Queries for the games that wait for someone: on a player's home page, or in an organizer's inbox."""

from django.db.models import Case, Exists, OuterRef, Q, When

from accounts.models import Player
from castles.access import get_castle_ids, get_family_ids, get_organized_castle_ids
from core.staging import IsPublished
from games.models import Game, GameQuerySet, Statement, StatementQuerySet, Status
from games.permissions import match_games_to_rule_on, match_own_games


def get_open_games(player: Player) -> GameQuerySet:
    """Return the games of the player's family that wait for anyone's answer, oldest first."""
    return (
        Game.objects.needing_an_answer()
        .filter(match_own_games(player))
        .with_claims()
        .order_by("played_at", "pk")
    )


def get_rulings_to_accept(player: Player) -> StatementQuerySet:
    """Return the rulings that await the player or their wards, and that the player has not answered."""
    ids = get_family_ids(player)
    claims = Statement.objects.filter(game=OuterRef("game"), is_open=True)
    answered = Exists(claims.filter(Q(by=player) | Q(player=player)))
    awaits = Q(awaits_first=True, first__in=ids) | Q(awaits_second=True, second__in=ids)
    return Statement.objects.filter(awaits, ~answered, IsPublished("game__batch"), is_open=True).with_people()


def get_games_to_witness(member: Player) -> GameQuerySet:
    """Return the waiting games that this member could confirm for a player who has no voice."""
    # Organizers find these in their inbox.
    castles = set(get_castle_ids(member)) - set(get_organized_castle_ids(member))
    if not castles:
        return Game.objects.none()
    waiting = Game.objects.needing_an_answer().filter(castle__in=castles, status=Status.WAITING)
    # There are usually none, and this query is quicker than building the one below.
    if not waiting.exists():
        return waiting.none()
    claims = Statement.objects.filter(game=OuterRef("pk"), is_open=True)
    missing = Q()
    for side in "first", "second":
        voiceless = Q(**{f"{side}__user": None, f"{side}__guardian": None})
        missing |= voiceless & Q(~Exists(claims.filter(player=OuterRef(side))))
    return (
        waiting.filter(missing)
        .exclude(match_own_games(member))
        .exclude(Exists(claims.filter(by=member)))
        .with_claims()
        .newest_first()
    )


def get_games_to_rule_on(person: Player) -> GameQuerySet:
    """Return the games that need an answer and that this person may rule on."""
    return Game.objects.needing_an_answer().filter(match_games_to_rule_on(person))


def get_inbox(person: Player) -> GameQuerySet:
    """Return `get_games_to_rule_on` with disputes first, then correction requests, then one-sided reports."""
    urgency = Case(When(status=Status.DISPUTED, then=0), When(status=Status.WAITING, then=2), default=1)
    return get_games_to_rule_on(person).with_claims().order_by(urgency, "open_since", "pk")
