from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from games import notices
from games.locks import forget_claims
from games.models import Game, Statement
from games.reasons import clean_reason
from games.terms import Terms


def add_statement(
    game: Game, kind: str, by: Player, terms: Terms, reason: str = "", **more: Any
) -> Statement:
    """Add a line to the record."""
    fields = {**terms.as_fields(), **clean_reason(reason), **more}
    forget_claims(game)
    change_stamps.mark_castle_changed(game.castle_id)
    return Statement.objects.create(game=game, kind=kind, by=by, **fields)


def add_comment(game: Game, by: Player, text: str) -> None:
    """Keep a reason that came with no change of terms, and tell the players. A repeat adds nothing."""
    comment = {"by": by.pk, **clean_reason(text)}
    if text.strip() and game.record.values(*comment).last() != comment:
        add_statement(game, Statement.Kind.COMMENT, by, game.latest_terms, text)
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=by)


def close_statements(game: Game, *, apart_from: Statement | None = None, **which: Any) -> None:
    claims = game.record.filter(is_open=True, **which)
    (claims.exclude(pk=apart_from.pk) if apart_from else claims).update(is_open=False)
    forget_claims(game)


def find_claim_to_endorse(game: Game, claim_id: int) -> Statement | None:
    """The claim that someone saw and tapped on, or None if it has become the result meanwhile."""
    claim = next((each for each in game.claims if each.pk == claim_id), None)
    claim = claim or game.record.with_people().filter(pk=claim_id).first()
    if claim and game.is_decided and not claim.is_open and claim.terms.matches(game.terms):
        return None
    # Its author may have said the same again, to add a reason.
    if claim and claim.player and (now := game.word_of(claim.player)) and now.terms == claim.terms:
        return now
    if not claim or not claim.is_open:
        raise ValidationError(
            _("That report has changed since you saw it. Look again."), code="claim_changed"
        )
    return claim
