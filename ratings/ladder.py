"""A Castle's class ladder. Classes are worked out from the ledger when asked, so corrections reach them."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_member, members_of, require_may_decide_for
from castles.models import Castle
from ratings import ledger
from ratings.declared import declared_ratings
from ratings.engine import klassen
from ratings.engine.disciplines import RANKED
from ratings.engine.rules import to_micros
from ratings.levels import refusing
from ratings.models import Entry, Rung


def ladder_discipline(castle: Castle) -> str | None:
    """None where the Castle keeps no ladder."""
    suitable = (name for name in castle.disciplines if name in RANKED and RANKED[name].has_ladder)
    return next(suitable, None) if castle.has_ladder else None


def classes(castle: Castle, players: Iterable[Player] | None = None) -> dict[Player, int]:
    """Of those who have joined, strongest first. Each counted game here since then is a class up or down."""
    discipline = ladder_discipline(castle)
    if discipline is None:
        return {}
    joined = castle.rungs.filter(player__in=members_of(castle)).select_related("player")
    rungs = {
        each.player_id: each for each in (joined if players is None else joined.filter(player__in=players))
    }
    now = {player: rung.first_class for player, rung in rungs.items()}
    theirs = Entry.objects.filter(
        Q(first_id__in=rungs) | Q(second_id__in=rungs), discipline=discipline, castle_id=castle.pk
    )
    for game, outcome in ledger.read(theirs):
        for player, score in (game.first_id, game.score), (game.second_id, 1 - game.score):
            if outcome and player in rungs and game.at >= to_micros(rungs[player].joined_at):
                now[player] -= round(2 * score - 1)
    in_order = sorted(rungs.values(), key=lambda rung: (now[rung.player_id], rung.player.search_name))
    return {rung.player: now[rung.player_id] for rung in in_order}


def join_ladder(*, actor: Player, castle: Castle, player: Player, rank: str = "") -> None:
    """At the class of `rank`, or of the rank that they have declared. Joining twice changes nothing."""
    require_may_decide_for(actor, player)
    discipline = ladder_discipline(castle)
    if discipline is None or not is_member(player, castle):
        raise ValidationError(_("This Castle has no class ladder for them."), code="no_ladder")
    with refusing("unknown_level"):
        given = RANKED[discipline].read_claim(rank).rating if rank else None
    rating = declared_ratings(discipline, [player]).get(player.pk) if given is None else given
    if rating is None:
        raise ValidationError(_("Give a rank to start the ladder at."), code="no_rank")
    first_class = klassen.first_class(RANKED[discipline].grade(rating))
    Rung.objects.get_or_create(castle=castle, player=player, defaults={"first_class": first_class})


def leave_ladder(*, actor: Player, castle: Castle, player: Player) -> None:
    require_may_decide_for(actor, player)
    castle.rungs.filter(player=player).delete()
