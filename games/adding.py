"""A new game, and the question that it raises: has someone added this one already?"""

from dataclasses import replace
from datetime import date, datetime, timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.tokens import digest
from castles.access import is_organizer, require_open, require_played_at
from castles.locks import keep_players
from castles.models import Castle
from games.access import is_involved, may_rule, require_members
from games.models import PLAYED, Game, Status
from games.reporting import report
from games.rulings import rule
from games.settling import lock
from games.terms import SCORES, Changes, Terms, time_played
from games.tonight import board_size_on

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
def add_game(
    *,
    actor: Player,
    castle: Castle,
    first: Player,
    second: Player,
    result: str,
    discipline: str | None = None,
    played_at: date | datetime | None = None,
    colours_known: bool | None = None,
    friendly: bool = False,
    handicap: str | None = None,
    komi: float | None = None,
    board_size: int | None = None,
    tapped_at: datetime | None = None,
    key: str = "",
    same_as: int | None = None,
    rematch_of: int = 0,
) -> Game:
    """From a player, guardian or witness this is a report. From an uninvolved organizer it is a ruling.

    `tapped_at` is what "now" was for a result that has waited on a phone.
    """
    if result not in SCORES:
        raise ValidationError(_("Say what the result was."), code="bad_result")
    discipline = require_played_at(castle, discipline)
    require_open(castle)
    keep_players(castle, actor, first, second)
    # A guardian need not be a member.
    is_guardian = actor.pk in (first.guardian_id, second.guardian_id)
    require_members(castle, [first, second] if is_guardian else [actor, first, second])
    # Two phones adding the same game take turns here, so the second finds the first's.
    list(Player.objects.select_for_update(no_key=True).filter(pk__in=[first.pk, second.pk]).order_by("pk"))
    said = Changes(result, None, None, None, colours_known, friendly, handicap or "", komi, board_size)
    request = digest(key, actor.pk, castle.pk, discipline, first.pk, second.pk, played_at, said)
    if key and (earlier := Game.objects.filter(record__key=request).first()):
        return earlier

    organizes = is_organizer(actor, castle)
    moment = time_played(castle, played_at or tapped_at, any_time_back=organizes)
    if board_size is None:
        said = replace(said, board_size=board_size_on(castle, discipline, castle.day_of(moment)))
    terms = said.applied_to(Terms(discipline, first, second, "", moment), castle, any_time_back=organizes)
    if not (organizes or is_involved(actor, terms)) and first.has_voice and second.has_voice:
        raise PermissionDenied(_("Both players have a login, so they report this game themselves."))

    game = _same_game(actor, castle, terms, same_as, rematch_of, is_dated=played_at is not None)
    if game is None:
        game = castle.games.create(day=castle.day_of(moment), **vars(replace(terms, result="")))
    # What the actor left unsaid is as the game has it.
    changes = Changes(
        terms.winner or result, friendly=friendly or None, handicap=handicap, komi=komi, board_size=board_size
    )
    # Naming the players the other way round must not hand a board's handicap to its giver.
    keeps_handicap = handicap is None and not game.description.is_even(game.terms.odds)
    if terms.colours_known and not keeps_handicap:
        changes = replace(changes, first=first, colours_known=True)
    (rule if may_rule(actor, game) else report)(
        actor=actor, game=game, changes=changes, key=request if key else None
    )
    return game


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
        lock(game, actor)
        since = game.castle.games.between(*game.players).filter(
            discipline=game.discipline, day=game.day, status__in=PLAYED, pk__gt=max(game.pk, rematch_of)
        )
        twins = [] if game.record.exists() else list(since.with_claims().order_by("-pk"))
        if twin := next((each for each in twins if each.pk == same_as), None):
            told = changes.applied_to(game.terms, game.castle, any_time_back=False)
            game, changes = twin, Changes(told.winner or told.result)
        elif twins:
            raise SameGameOrRematchError(twins)
    report(actor=actor, game=game, changes=changes, reason=reason, player=player, key=key)
    return game


def board_awaiting(castle: Castle, discipline: str, one: Player, other: Player) -> Game | None:
    """Tonight's pairing of these two, if nobody has said how it went."""
    today = castle.games.between(one, other).filter(discipline=discipline, day=castle.day_of(timezone.now()))
    return today.filter(record=None, is_called_off=False).order_by("pk").last()


def _same_game(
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
    return is_simultaneous and claim.terms.matches(replace(terms, played_at=claim.played_at))
