"""Adding statements to a game's record, and closing them.

These are the steps that reports and rulings share. The caller checks permissions and holds the game's lock.
"""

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
    game: Game, kind: str, by: Player, terms: Terms, reason: str = "", **extra_fields: Any
) -> Statement:
    """Add a statement to the game's record and return it. It does not update the game's status.

    Raise ValidationError if the reason is too long.
    """
    fields = {**terms.as_fields(), **clean_reason(reason), **extra_fields}
    forget_claims(game)
    # A correction can name another player, and a referee's inbox has the game too.
    concerned = {game.first_id, game.second_id, terms.first.pk, terms.second.pk, game.first_nominee_id}
    change_stamps.announce_change(game.castle_id, [*filter(None, concerned)])
    return Statement.objects.create(game=game, kind=kind, by=by, **fields)


def add_comment(game: Game, by: Player, text: str) -> None:
    """Record a reason that came with no change of terms, and notify the players.

    Empty text adds nothing, and nor does text that the same author gave in the latest statement.
    """
    comment = {"by": by.pk, **clean_reason(text)}
    if text.strip() and game.record.values(*comment).last() != comment:
        add_statement(game, Statement.Kind.COMMENT, by, game.latest_terms, text)
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=by)


def close_statements(game: Game, *, apart_from: Statement | None = None, **filters: Any) -> None:
    """Close the game's claims that match `filters`, except `apart_from`. They stay in the record."""
    claims = game.record.filter(is_open=True, **filters)
    (claims.exclude(pk=apart_from.pk) if apart_from else claims).update(is_open=False)
    forget_claims(game)


def find_claim_to_endorse(game: Game, claim_id: int) -> Statement | None:
    """Return the claim that someone is confirming or upholding, or None if it is the result already.

    Raise ValidationError if it was changed or withdrawn after they saw it.
    """
    claim = next((each for each in game.claims if each.pk == claim_id), None)
    claim = claim or game.record.with_people().filter(pk=claim_id).first()
    if claim and game.is_decided and not claim.is_open and claim.terms.matches(game.terms):
        return None
    # Adding a reason replaces a claim with a new one on the same terms, which can be endorsed instead.
    if claim and claim.player and (current := game.word_of(claim.player)) and current.terms == claim.terms:
        return current
    if not claim or not claim.is_open:
        raise ValidationError(
            _("That report has changed since you saw it. Look again."), code="claim_changed"
        )
    return claim
