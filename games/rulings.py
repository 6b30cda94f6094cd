"""What an organizer, or a referee whom both players accepted, does to a game."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer
from games.access import is_involved, may_rule, require_members
from games.locks import lock_game
from games.models import Game, Statement, Status
from games.reasons import StandardReason
from games.statements import add_comment, add_statement, close_statements, find_claim_to_endorse
from games.status import update_status
from games.terms import Changes, Result, Terms

Kind = Statement.Kind


@transaction.atomic
def rule_on_game(
    *, actor: Player, game: Game, changes: Changes, reason: str = "", key: str | None = None
) -> None:
    """Decide a game, or correct or void one that is decided. That takes a reason."""
    lock_game(game, actor)
    require_may_rule(actor, game)
    terms = changes.applied_to(game.latest_terms, game.castle, any_time_back=is_organizer(actor, game.castle))
    if game.is_decided and not terms.matches(game.terms) and not reason.strip():
        raise ValidationError(
            _("This game is decided already. Give a reason to change it."), code="reason_needed"
        )
    _impose(actor, game, terms, reason, key)


@transaction.atomic
def uphold_claim(*, actor: Player, game: Game, claim_id: int, reason: str = "") -> None:
    """Rule that the claim which the actor saw is right."""
    lock_game(game, actor)
    require_may_rule(actor, game)
    if claim := find_claim_to_endorse(game, claim_id):
        if game.is_decided and not claim.terms.matches(game.terms):
            reason = (
                reason or claim.reason or StandardReason(claim.standard_reason or StandardReason.AS_ASKED)
            )
        _impose(actor, game, claim.terms, reason)
    else:
        add_comment(game, actor, reason)


def require_may_rule(actor: Player, game: Game) -> None:
    if is_involved(actor, game):
        raise PermissionDenied(_("Nobody rules on their own game, or on that of a player they look after."))
    if not may_rule(actor, game):
        raise PermissionDenied(_("Only an organizer, or a referee whom both players accept, can rule."))


def _impose(actor: Player, game: Game, terms: Terms, reason: str, key: str | None = None) -> None:
    is_unchanged = game.is_decided and terms.matches(game.terms)
    if is_unchanged and not game.claims:
        add_comment(game, actor, reason)
        return
    newcomers = [player for player in terms.players if player not in game.players]
    if is_involved(actor, terms) or (newcomers and not is_organizer(actor, game.castle)):
        raise PermissionDenied(_("It takes an organizer from outside the game to put that player in it."))
    require_members(game.castle, newcomers)
    awaits_first, awaits_second = (_must_accept(game, terms, player) for player in terms.players)
    kind = Kind.CORRECTION if game.is_decided and not is_unchanged else Kind.RULING
    close_statements(game)
    ruling = add_statement(
        game,
        kind,
        actor,
        terms,
        reason,
        is_open=True,
        key=key,
        awaits_first=awaits_first,
        awaits_second=awaits_second,
    )
    update_status(game, ruling)


def _must_accept(game: Game, terms: Terms, player: Player) -> bool:
    """A Castle cannot give someone a game from outside their membership, unless they have owned to it."""
    if terms.is_void or not player.has_voice:
        return False
    owned = [
        word.played_at
        for word in game.record.filter(player=player).exclude(result=Result.VOID)
        if player in word.players
    ]
    if game.status == Status.CONFIRMED and player in game.players:
        owned.append(game.played_at)
    if game.castle.day_of(terms.played_at) in map(game.castle.day_of, owned):
        return False
    membership = game.castle.memberships.filter(player=player).first()
    return membership is None or not membership.covers(terms.played_at)
