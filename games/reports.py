"""Reporting, confirming and withdrawing a result. `games.status` explains what follows from a report.

A report is made for one side of a game: by that player, their guardian or, if the player has no voice, a
witness. An actor who could report for either side chooses one with `player`.
"""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer, require_open
from games import notices
from games.locks import lock_game
from games.models import Game, Statement
from games.permissions import require_members, require_side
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
    """Make or replace one side's report. On a decided game, a report that differs asks for a correction.

    A player, their guardian or a witness may call it; anyone else gets PermissionDenied. Raise
    ValidationError for bad terms or a change of players that is not allowed. A `key` that is in the game's
    record already marks a retry, which does nothing.
    """
    lock_game(game, actor)
    if key and game.record.filter(key=key).exists():
        return
    side = require_side(actor, game, player)
    any_time_back = is_organizer(actor, game.castle)
    terms = changes.applied_to(game.latest_terms, game.castle, any_time_back=any_time_back)
    if (previous := game.word_of(side)) and not game.is_decided:
        # Start from this side's previous report. `latest_terms` may be the opponent's, and changing only the
        # result must not silently accept their time, colours or "friendly".
        changes = replace(changes, result=changes.result and (terms.winner or terms.result))
        terms = changes.applied_to(previous.terms, game.castle, any_time_back=any_time_back)
    newcomers = [each for each in terms.players if each not in game.players]
    if newcomers and not game.is_decided:
        raise ValidationError(_("To change a player, withdraw and add the game again."), code="wrong_players")
    if len(newcomers) == 2:
        raise ValidationError(_("A correction can replace only one of the players."), code="wrong_players")
    require_members(game.castle, newcomers)
    add_report(actor, game, side, terms, reason, key)


@transaction.atomic
def confirm_result(*, actor: Player, game: Game, claim_id: int, player: Player | None = None) -> None:
    """Report the same terms as the claim `claim_id`. Do nothing if they are the result already.

    Whoever may report for the other side may call it; anyone else gets PermissionDenied. Raise
    ValidationError if the claim has changed, so that nobody confirms terms that they have not seen.
    """
    lock_game(game, actor)
    if claim := find_claim_to_endorse(game, claim_id):
        answering = player or (game.opponent_of(claim.player) if claim.player else None)
        add_report(actor, game, require_side(actor, game, answering), claim.terms)


@transaction.atomic
def withdraw_report(*, actor: Player, game: Game) -> None:
    """Withdraw the open report that the actor made, or that was made for them or their ward.

    Raise ValidationError if there is none.
    """
    lock_game(game, actor)
    for claim in game.claims:
        if claim.player and (claim.by == actor or actor.acts_for(claim.player)):
            _record_withdrawal(actor, game, claim)
            return
    raise ValidationError(_("You have no open report on this game."), code="nothing_to_withdraw")


def add_report(
    actor: Player, game: Game, side: Player, terms: Terms, reason: str = "", key: str | None = None
) -> None:
    """Store `terms` as the report of `side`, in place of any previous one, and update the game's status.

    The caller holds the game's lock and has checked that the actor may report for `side`.
    """
    if game.is_undated:
        # This report would date the game, which makes it a new one.
        require_open(game.castle)
    previous = game.word_of(side)
    other_claims = [claim for claim in game.claims if claim != previous]
    is_restated = previous is not None and previous.terms.matches(terms)
    # The same report again, with no new reason, is a retry.
    if (
        previous
        and is_restated
        and " ".join(reason.split()) in ("", previous.reason, previous.standard_reason)
    ):
        return
    if game.is_decided and terms.matches(game.terms):
        # Nobody else wants a correction, so agreeing with the result only ends this side's own request.
        if all(claim.terms.matches(terms) for claim in other_claims):
            if previous:
                _record_withdrawal(actor, game, previous, reason)
            else:
                add_comment(game, actor, reason)
            return
        kind = Kind.DECLINE
    elif any(claim.terms.matches(terms) for claim in other_claims):
        kind = Kind.CONFIRM
    else:
        kind = Kind.REQUEST if game.is_decided else Kind.REPORT
    if previous:
        close_statements(game, pk=previous.pk)
    update_status(game, add_statement(game, kind, actor, terms, reason, player=side, is_open=True, key=key))
    if is_restated and not game.is_decided:
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=actor)


def _record_withdrawal(actor: Player, game: Game, report: Statement, reason: str = "") -> None:
    close_statements(game, pk=report.pk)
    # A report of "void" only denies the other side's report, so it is closed along with that one.
    if not game.is_decided:
        close_statements(game, result="void")
    update_status(game, add_statement(game, Kind.WITHDRAW, actor, report.terms, reason, player=report.player))
