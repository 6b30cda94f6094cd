from dataclasses import replace
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from games.details import get_stated_details
from games.locks import lock_game
from games.models import PLAYED, Game, Status
from games.reports import report_result
from games.terms import Changes, Terms

_SAME_EVENING = timedelta(hours=12)
# Too soon for a rematch to have been played.
_SAME_MOMENT = timedelta(minutes=3)
# Soon enough to be a second tap from someone who thought that the first had failed.
_JUST_NOW = timedelta(minutes=10)


class SameGameOrRematchError(Exception):
    """Ask, then call again with `same_as` one of these games, or `rematch_of` the first of them."""

    def __init__(self, games: list[Game]) -> None:
        self.games = games


@transaction.atomic
def report_or_ask(
    *,
    actor: Player,
    game: Game,
    changes: Changes,
    reason: str = "",
    player: Player | None = None,
    key: str | None = None,
    same_as: int | None = None,
    rematch_of: int = 0,
) -> Game:
    """As `report`, for a tap that may be late. Return the game that took the report.

    Raise SameGameOrRematchError if the pairing was called off, and the two have had a game entered since.
    """
    if game.is_called_off:
        lock_game(game, actor)
        since = game.castle.games.between(*game.players).filter(
            discipline=game.discipline, day=game.day, status__in=PLAYED, pk__gt=max(game.pk, rematch_of)
        )
        twins = [] if game.record.exists() else list(since.with_claims().order_by("-pk"))
        if twin := next((each for each in twins if each.pk == same_as), None):
            told = changes.applied_to(game.terms, game.castle, any_time_back=False)
            game, changes = twin, Changes(told.winner or told.result)
        elif twins:
            raise SameGameOrRematchError(twins)
    report_result(actor=actor, game=game, changes=changes, reason=reason, player=player, key=key)
    return game


def find_same_game(
    actor: Player, castle: Castle, terms: Terms, same_as: int | None, rematch_of: int, *, is_dated: bool
) -> Game | None:
    theirs = castle.games.between(*terms.players).filter(discipline=terms.discipline).with_claims()
    if same_as:
        if game := theirs.filter(pk=same_as).first():
            return game
        raise ValidationError(_("That is not a game between these two players."), code="not_their_game")
    window = terms.played_at - _SAME_EVENING, terms.played_at + _SAME_EVENING
    nearby = theirs.filter(
        Q(played_at__range=window) | Q(day=castle.day_of(terms.played_at)), pk__gt=rematch_of
    )
    games = list(nearby.exclude(status=Status.VOID).prefetch_related("record").order_by("-pk"))
    doubts = [game for game in games if game.record.all() and (is_dated or _may_be(actor, game))]
    # Boards that these two were given, where nobody has said how it went.
    unreported = [game for game in games if not game.record.all()]
    paired = [game for game in unreported if not game.is_called_off]
    if is_dated and not paired:
        # The desk calls a board off by pairing one of its players again, often before it has the slip.
        paired = unreported
    paired = [game for game in paired if is_dated or game.played_at <= terms.played_at]
    if paired and not doubts:
        return paired[-1 if is_dated else 0]
    if len(doubts) == 1 and not is_dated and _is_surely(actor, doubts[0], terms):
        return doubts[0]
    if doubts:
        raise SameGameOrRematchError([game for game in games if game in doubts or game in paired])
    return None


def _may_be(actor: Player, game: Game) -> bool:
    """Someone who saw a game settled a while ago, and now adds another, means another."""
    if game.status == Status.UNREPORTED:
        return False
    spoke_at = [line.at for line in game.record.all() if line.by_id == actor.pk]
    return not game.is_decided or not spoke_at or timezone.now() - max(spoke_at) < _JUST_NOW


def _is_surely(actor: Player, game: Game, terms: Terms) -> bool:
    if game.status != Status.WAITING or any(claim.by == actor for claim in game.claims):
        return False
    claim = game.claims[0]
    is_simultaneous = abs(terms.played_at - claim.played_at) < _SAME_MOMENT
    details = {**claim.terms.details, **get_stated_details(terms.details)}
    return is_simultaneous and claim.terms.matches(replace(terms, played_at=claim.played_at, details=details))
