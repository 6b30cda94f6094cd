"""What players do to a game. `player` is whose word is given, for a guardian or a witness with a choice."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer
from games import notices
from games.access import require_members, require_side
from games.locks import lock_game
from games.models import Game, Statement
from games.statements import add_comment, add_statement, close_statements, find_claim_to_endorse
from games.status import update_status
from games.terms import Changes, Terms

Kind = Statement.Kind


@transaction.atomic
def report_result(
    *,
    actor: Player,
    game: Game,
    changes: Changes,
    reason: str = "",
    player: Player | None = None,
    key: str | None = None,
) -> None:
    """Give or change one side's word. On a decided game, a word that differs asks for a correction."""
    lock_game(game, actor)
    if key and game.record.filter(key=key).exists():
        return
    side = require_side(actor, game, player)
    any_time_back = is_organizer(actor, game.castle)
    terms = changes.applied_to(game.latest_terms, game.castle, any_time_back=any_time_back)
    if (own := game.word_of(side)) and not game.is_decided:
        # Changing one's result must not take on the other side's time, colours or "friendly" unsaid.
        changes = replace(changes, result=changes.result and (terms.winner or terms.result))
        terms = changes.applied_to(own.terms, game.castle, any_time_back=any_time_back)
    newcomers = [each for each in terms.players if each not in game.players]
    if newcomers and not game.is_decided:
        raise ValidationError(_("To change a player, withdraw and add the game again."), code="wrong_players")
    if len(newcomers) == 2:
        raise ValidationError(_("A correction can replace only one of the players."), code="wrong_players")
    require_members(game.castle, newcomers)
    add_report(actor, game, side, terms, reason, key)


@transaction.atomic
def confirm_result(*, actor: Player, game: Game, claim_id: int, player: Player | None = None) -> None:
    """Agree with the very claim that the actor saw, and not with whatever has replaced it."""
    lock_game(game, actor)
    if claim := find_claim_to_endorse(game, claim_id):
        answering = player or (game.opponent_of(claim.player) if claim.player else None)
        add_report(actor, game, require_side(actor, game, answering), claim.terms)


@transaction.atomic
def withdraw_report(*, actor: Player, game: Game) -> None:
    lock_game(game, actor)
    word = next((c for c in game.claims if c.player and (c.by == actor or actor.acts_for(c.player))), None)
    if word is None:
        raise ValidationError(_("You have no open report on this game."), code="nothing_to_withdraw")
    _withdraw(actor, game, word)


def add_report(
    actor: Player, game: Game, side: Player, terms: Terms, reason: str = "", key: str | None = None
) -> None:
    own = game.word_of(side)
    others = [claim for claim in game.claims if claim != own]
    is_restated = own is not None and own.terms.matches(terms)
    if own and is_restated and " ".join(reason.split()) in ("", own.reason, own.standard_reason):
        return
    if game.is_decided and terms.matches(game.terms):
        if all(claim.terms.matches(terms) for claim in others):
            if own:
                _withdraw(actor, game, own, reason)
            else:
                add_comment(game, actor, reason)
            return
        kind = Kind.DECLINE
    elif any(claim.terms.matches(terms) for claim in others):
        kind = Kind.CONFIRM
    else:
        kind = Kind.REQUEST if game.is_decided else Kind.REPORT
    if own:
        close_statements(game, pk=own.pk)
    update_status(game, add_statement(game, kind, actor, terms, reason, player=side, is_open=True, key=key))
    if is_restated and not game.is_decided:
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=actor)


def _withdraw(actor: Player, game: Game, word: Statement, reason: str = "") -> None:
    close_statements(game, pk=word.pk)
    # With the report gone, "we did not play" has nothing left to deny.
    if not game.is_decided:
        close_statements(game, result="void")
    update_status(game, add_statement(game, Kind.WITHDRAW, actor, word.terms, reason, player=word.player))
