"""Rulings: an organizer, or a referee whom both players named, decides or corrects a game."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer, require_open
from games.acceptance import must_accept_ruling
from games.locks import lock_game
from games.models import Game, Statement
from games.permissions import is_involved, may_rule, require_members
from games.reasons import StandardReason
from games.statements import add_comment, add_statement, close_statements, find_claim_to_endorse
from games.status import update_status
from games.terms import Changes, Terms

Kind = Statement.Kind


@transaction.atomic
def rule_on_game(
    *, actor: Player, game: Game, changes: Changes, reason: str = "", key: str | None = None
) -> None:
    """Decide a game, or correct or void one that is decided.

    Raise PermissionDenied unless `may_rule` allows the actor. Raise ValidationError for bad terms, or for a
    change to a decided game without a reason. A ruling on a game from outside a player's membership takes
    effect only once that player accepts it.
    """
    lock_game(game, actor)
    require_may_rule(actor, game)
    terms = changes.applied_to(game.latest_terms, game.castle, any_time_back=is_organizer(actor, game.castle))
    if game.is_decided and not terms.matches(game.terms) and not reason.strip():
        raise ValidationError(
            _("This game is decided already. Give a reason to change it."), code="reason_needed"
        )
    _add_ruling(actor, game, terms, reason, key)


@transaction.atomic
def uphold_claim(*, actor: Player, game: Game, claim_id: int, reason: str = "") -> None:
    """Rule that the claim `claim_id` is right. If it is the result already, only record the reason.

    Raise PermissionDenied unless `may_rule` allows the actor, and ValidationError if the claim has changed
    since they saw it.
    """
    lock_game(game, actor)
    require_may_rule(actor, game)
    if claim := find_claim_to_endorse(game, claim_id):
        if game.is_decided and not claim.terms.matches(game.terms):
            # A correction needs a reason, so fall back on the claim's own and then on a standard one.
            reason = (
                reason or claim.reason or StandardReason(claim.standard_reason or StandardReason.AS_ASKED)
            )
        _add_ruling(actor, game, claim.terms, reason)
    else:
        add_comment(game, actor, reason)


def require_may_rule(actor: Player, game: Game) -> None:
    """Raise PermissionDenied, saying why, unless the actor may rule on the game."""
    if is_involved(actor, game):
        raise PermissionDenied(_("Nobody decides their own game, or that of a player they look after."))
    if not may_rule(actor, game):
        raise PermissionDenied(_("Only an organizer, or a referee whom both players accept, can decide it."))


def _add_ruling(actor: Player, game: Game, terms: Terms, reason: str, key: str | None = None) -> None:
    """Replace the game's claims with a ruling on these terms, and update its status."""
    is_unchanged = game.is_decided and terms.matches(game.terms)
    if is_unchanged and not game.claims:
        add_comment(game, actor, reason)
        return
    if game.is_undated and not terms.is_void:
        # This ruling would date the game, which makes it a new one.
        require_open(game.castle)
    newcomers = [player for player in terms.players if player not in game.players]
    if is_involved(actor, terms) or (newcomers and not is_organizer(actor, game.castle)):
        raise PermissionDenied(_("It takes an organizer from outside the game to put that player in it."))
    require_members(game.castle, newcomers)
    awaits_first, awaits_second = (must_accept_ruling(game, terms, player) for player in terms.players)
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
