"""A Castle's class ladder. Classes are computed from the ledger on each request, so corrections apply."""

from collections.abc import Collection, Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_members, is_member, require_may_decide_for
from castles.locks import lock_player
from castles.models import Castle
from ratings import ledger
from ratings.engine import class_ladder
from ratings.engine.disciplines import RANKED
from ratings.engine.replay import Replay
from ratings.engine.rules import Played
from ratings.engine.timestamps import to_micros
from ratings.errors import as_validation_error
from ratings.models import Entry, OwedRebuild, RankReset, Rung, get_constants
from ratings.rank_resets import get_declared_ratings


def get_ladder_discipline(castle: Castle) -> str | None:
    """Return the discipline of the Castle's ladder, or None if it keeps no ladder."""
    suitable = (name for name in castle.disciplines if name in RANKED and RANKED[name].has_ladder)
    return next(suitable, None) if castle.has_ladder else None


def compute_classes(castle: Castle, players: Iterable[Player] | None = None) -> dict[Player, int]:
    """Return the class of each member on the ladder, strongest first. A lower class is stronger.

    Each counted win or loss at the Castle since the player first joined moves them by one class. A rank reset
    lifts them to that rank's class, unless they are already stronger.
    """
    discipline = get_ladder_discipline(castle)
    if discipline is None:
        return {}
    joined = castle.rungs.filter(player__in=get_members(castle), has_left=False).select_related("player")
    rungs = {
        each.player_id: each for each in (joined if players is None else joined.filter(player__in=players))
    }
    classes = {player: rung.first_class for player, rung in rungs.items()}
    for game in sorted([*_list_counted_games(castle, discipline, rungs), *_list_resets(discipline, rungs)]):
        if game.restart is not None:
            classes[game.first_id] = min(classes[game.first_id], _find_class(discipline, game.restart))
            continue
        for player, score in (game.first_id, game.score), (game.second_id, 1 - game.score):
            if player in rungs and game.at >= to_micros(rungs[player].joined_at):
                classes[player] -= round(2 * score - 1)
    in_order = sorted(rungs.values(), key=lambda rung: (classes[rung.player_id], rung.player.search_name))
    return {rung.player: classes[rung.player_id] for rung in in_order}


@transaction.atomic
def join_ladder(*, actor: Player, castle: Castle, player: Player, rank: str = "") -> None:
    """Put a member on the ladder at the class of `rank`, or else of their declared rank.

    A player who was on the ladder before returns at their own class, whatever `rank` says. The player or
    their guardian may join, or an organizer for a player without a voice; anyone else gets PermissionDenied.
    Raises ValidationError if there is no ladder, the player is not a member, or there is no usable rank.
    """
    require_may_decide_for(actor, player)
    lock_player(player)
    discipline = get_ladder_discipline(castle)
    if discipline is None or not is_member(player, castle):
        raise ValidationError(_("This Castle has no class ladder for them."), code="no_ladder")
    with as_validation_error("unknown_level"):
        given = RANKED[discipline].read_claim(rank).rating if rank else None
    if castle.rungs.filter(player=player).update(has_left=False):
        return
    rating = get_declared_ratings(discipline, [player]).get(player.pk) if given is None else given
    if rating is None:
        raise ValidationError(_("Give a rank to start the ladder at."), code="no_rank")
    castle.rungs.create(player=player, first_class=_find_class(discipline, rating))


def leave_ladder(*, actor: Player, castle: Castle, player: Player) -> None:
    """Stop showing and using the player's class. Their games still move it, in case they return.

    Whoever may call `join_ladder` for the player may call this; anyone else gets PermissionDenied.
    """
    require_may_decide_for(actor, player)
    castle.rungs.filter(player=player).update(has_left=True)


def _find_class(discipline: str, rating: float) -> int:
    return class_ladder.find_first_class(RANKED[discipline].grade(rating))


def _list_counted_games(castle: Castle, discipline: str, player_ids: Collection[int]) -> list[Played]:
    """Return these players' games for rating at the Castle, except repeats, even if it is suspended."""
    involves_players = Q(first_id__in=player_ids) | Q(second_id__in=player_ids)
    entries = Entry.objects.filter(involves_players, discipline=discipline)
    if castle.is_suspended or OwedRebuild.objects.filter(discipline=discipline).exists():
        # The ledger lacks the Castle's games, or may not have them back yet. A replay finds the repeats.
        here = (
            game.as_played()
            for game in castle.games.for_rating().filter(involves_players, discipline=discipline)
        )
        elsewhere = (game for game, _outcome in ledger.read_entries(entries.exclude(castle_id=castle.pk)))
        rows = Replay(get_constants(discipline), {}).run(sorted([*here, *elsewhere]))
    else:
        rows = ledger.read_entries(entries.filter(castle_id=castle.pk))
    return [game for game, outcome in rows if outcome and game.castle_id == castle.pk]


def _list_resets(discipline: str, rungs: dict[int, Rung]) -> list[Played]:
    """Return the resets approved since their player joined. One declared earlier is dated at the joining."""
    return [
        reset.as_played()._replace(at=to_micros(max(reset.at, joined_at)))
        for reset in RankReset.objects.filter(discipline=discipline, player__in=rungs)
        for joined_at in [rungs[reset.player_id].joined_at]
        if (reset.approved_at or reset.at) >= joined_at
    ]
