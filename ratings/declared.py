"""Ranks that players declare, and resets for those who improve faster than a rating can follow."""

from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import members_of, require_organizer
from castles.audit import Action, log
from castles.models import Castle
from ratings import pending
from ratings.engine.disciplines import RANKED
from ratings.engine.disciplines.base import Level
from ratings.models import Cause, RankReset, StartingLevel, constants_of

_GRADES_FOR_A_RESET = 2


def declared_ratings(discipline: str, players: Iterable[Player]) -> dict[int, float]:
    """The latest that each has declared, where they have."""
    theirs = {"discipline": discipline, "player__in": list(players)}
    started = StartingLevel.objects.filter(**theirs).values_list("player", "rating")
    return dict(started) | dict(
        RankReset.objects.filter(**theirs).order_by("at").values_list("player", "rating")
    )


def require_jump(player: Player, discipline: str, new: Level) -> None:
    """Two grades above the highest declared so far or, for a professional, one."""
    ranks = RANKED[discipline]
    earlier = [
        each.rating for rows in (player.levels, player.resets) for each in rows.filter(discipline=discipline)
    ]
    highest = max(earlier, default=constants_of(discipline).start_rating)
    if new.rank and new.rank.is_professional:
        is_jump = new.rating > highest
    else:
        is_jump = ranks.rank_at(new.rating).grade - ranks.rank_at(highest).grade >= _GRADES_FOR_A_RESET
    if is_jump:
        return
    if not earlier:
        message = _("No rank has been declared yet. Give a starting level instead.")
    elif new.rank and new.rank.is_professional:
        message = _("A professional's reset takes a rank above the highest declared so far.")
    else:
        message = _("A reset takes a rank two grades or more above %(rank)s, the highest declared so far.")
    raise ValidationError(message % {"rank": ranks.rank_at(highest)}, code="jump_too_small")


def reset(player: Player, discipline: str, rating: float, rank: str, at: datetime) -> None:
    made = player.resets.create(discipline=discipline, rating=rating, rank=rank, at=at)
    pending.game_stands(discipline, made.as_played(), Cause.RESET)


def resets_in(castle: Castle) -> QuerySet[RankReset]:
    resets = RankReset.objects.filter(player__in=members_of(castle), discipline__in=castle.disciplines)
    return resets.select_related("player").order_by("-at")


@transaction.atomic
def cancel_reset(*, actor: Player, castle: Castle, reset_id: int) -> None:
    require_organizer(actor, castle)
    others = resets_in(castle).exclude(player=actor).exclude(player__guardian=actor)
    undone = get_object_or_404(others, pk=reset_id)
    pending.game_withdrawn(undone.discipline, undone.as_played().game_id, Cause.RESET)
    log(castle, actor, Action.RESET_CANCELLED, undone.player)
    undone.delete()
