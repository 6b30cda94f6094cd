"""Starting levels. Pages and the API know them by name only: a newcomer is shown no number."""

import re
from collections.abc import Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import castles_of, castles_run_by
from castles.audit import Action, log
from castles.models import Castle, Membership
from ratings import ledger, pending
from ratings.bulk import chunks
from ratings.models import Level, LevelRequest, Lookup, PendingChange, Source, StartingLevel

_RATINGS: dict[str, float] = {
    Level.NEW: 800,
    Level.CASUAL: 1100,
    Level.REGULAR: 1400,
    Level.CLUB: 1700,
    Level.STRONG: 1900,
}


LOWEST_ONLINE, HIGHEST_ONLINE = 400, 2600


def level_of(player: Player, discipline: str) -> str:
    """One of `Level` or, for a number, where it came from."""
    stored = player.levels.filter(discipline=discipline).first()
    if stored and stored.source != Source.CHOSEN:
        return stored.source
    return nearest_level(stored.rating if stored else None)


def nearest_level(rating: float | None) -> Level:
    if rating is None:
        return Level.UNKNOWN
    return Level(min(_RATINGS, key=lambda name: abs(_RATINGS[name] - rating)))


def has_played(player: Player, discipline: str) -> bool:
    unapplied = PendingChange.objects.filter(Q(game__first_id=player.pk) | Q(game__second_id=player.pk))
    return (
        unapplied.filter(discipline=discipline).exists() or ledger.entries_of(discipline, player.pk).exists()
    )


def may_choose_level(actor: Player, player: Player) -> bool:
    return actor.acts_for(player) if player.has_voice else _castles_over(actor, player).exists()


def require_may_choose_level(actor: Player, player: Player) -> None:
    if not may_choose_level(actor, player):
        raise PermissionDenied(
            _("Players choose their own level. An organizer does for those without a login.")
        )


@transaction.atomic
def choose_level(*, actor: Player, player: Player, discipline: str, level: str) -> LevelRequest | None:
    """`level` is one of `Level`, or an online rating. After a first game, this returns a request instead."""
    require_may_choose_level(actor, player)
    if level in Level.values:
        rating, source = _RATINGS.get(level), Source.CHOSEN
    elif re.fullmatch(r"[0-9]{3,4}", level):
        rating, source = held_to_range(int(level)), Source.TYPED
    else:
        raise ValidationError(_("Choose a level, or type a rating such as 1450."), code="unknown_level")
    _lock(player)
    player.lookups.filter(discipline=discipline).exclude(status=Lookup.Status.FOUND).delete()
    if not player.has_voice:
        log(_castles_over(actor, player).first(), actor, Action.LEVEL_SET, player)
    return propose_level(player, discipline, rating, source)


def held_to_range(online_rating: float) -> float:
    return max(LOWEST_ONLINE, min(HIGHEST_ONLINE, online_rating))


def propose_level(player: Player, discipline: str, rating: float | None, source: str) -> LevelRequest | None:
    _lock(player)
    player.level_requests.filter(discipline=discipline).delete()
    if rating == player.levels.filter(discipline=discipline).values_list("rating", flat=True).first():
        return None
    if player.has_voice and has_played(player, discipline):
        return player.level_requests.create(discipline=discipline, rating=rating, source=source)
    _store(player, discipline, rating, source)
    return None


def has_approver(player: Player) -> bool:
    organizers = Membership.objects.organizers().filter(castle__in=castles_of(player))
    return organizers.exclude(player__in=[player.pk, player.guardian_id or 0]).exists()


def level_requests_for(organizer: Player) -> QuerySet[LevelRequest]:
    members = Membership.objects.admitted().filter(castle__in=castles_run_by(organizer)).values("player")
    requests = LevelRequest.objects.filter(player__in=members).select_related("player")
    return requests.exclude(player=organizer).exclude(player__guardian=organizer)


@transaction.atomic
def answer_level_request(*, actor: Player, request_id: int, approve: bool) -> None:
    _lock(get_object_or_404(level_requests_for(actor), pk=request_id).player)
    # Read again under the lock: the player may just have asked for something else.
    request = get_object_or_404(level_requests_for(actor), pk=request_id)
    if approve:
        _store(request.player, request.discipline, request.rating, request.source)
    action = Action.LEVEL_SET if approve else Action.LEVEL_DECLINED
    log(_castles_over(actor, request.player).first(), actor, action, request.player)
    request.delete()


def import_levels(discipline: str, levels: Mapping[Player, float]) -> list[Player]:
    """Returns the players left as they were: an import overrides nobody's own choice."""
    stored = {
        each.player_id: each
        for chunk in chunks(levels)
        for each in StartingLevel.objects.filter(discipline=discipline, player__in=chunk)
    }
    imported = Source.IMPORTED
    changed: dict[int, float] = {}
    untouched = []
    for player, rating in levels.items():
        old = stored.get(player.pk)
        if old and old.rating == rating:
            continue
        if player.has_voice or (old and old.source != imported):
            untouched.append(player)
        else:
            changed[player.pk] = rating
    _save(discipline, changed, imported)
    pending.levels_changed(discipline, changed, bulk=True)
    return untouched


def _store(player: Player, discipline: str, rating: float | None, source: str) -> None:
    if rating is None:
        player.levels.filter(discipline=discipline).delete()
    else:
        _save(discipline, {player.pk: rating}, source)
    pending.levels_changed(discipline, {player.pk: rating})


def _save(discipline: str, ratings: Mapping[int, float], source: str) -> None:
    StartingLevel.objects.bulk_create(
        (
            StartingLevel(player_id=player, discipline=discipline, rating=rating, source=source)
            for player, rating in ratings.items()
        ),
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["player", "discipline"],
        update_fields=["rating", "source"],
    )


def _lock(player: Player) -> None:
    Player.objects.select_for_update(no_key=True).get(pk=player.pk)


def _castles_over(organizer: Player, player: Player) -> QuerySet[Castle]:
    return (
        castles_run_by(organizer).filter(pk__in=player.memberships.admitted().values("castle")).order_by("pk")
    )
