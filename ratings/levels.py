"""Starting levels and new ranks. Pages know them by name or rank only: a newcomer is shown no number."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import castles_over, castles_run_by, require_may_decide_for
from castles.audit import Action, log
from castles.models import Castle, Membership
from ratings import declared, pending
from ratings.bulk import chunks
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.engine.disciplines.base import Level
from ratings.models import LevelRequest, Lookup, Source, StartingLevel

UNKNOWN = "unknown"


@contextmanager
def refusing(code: str) -> Iterator[None]:
    """Turn a description's ValueError into a refusal that pages and the API can show."""
    try:
        yield
    except ValueError as error:
        cause = str(error)
        raise ValidationError(f"{cause[0].upper()}{cause[1:]}.", code=code) from error


def level_of(player: Player, discipline: str) -> str:
    """A named level, a rank or, for a bare number, where it came from."""
    stored = player.levels.filter(discipline=discipline).first()
    if stored and not stored.rank and stored.source != Source.CHOSEN:
        return stored.source
    return roughly(stored) if stored else UNKNOWN


def roughly(level: StartingLevel | LevelRequest) -> str:
    """Its rank, or the name of the nearest named level."""
    named, rating = DESCRIPTIONS[level.discipline].named_levels, level.rating
    if rating is None:
        return UNKNOWN
    return level.rank or min(named, key=lambda name: abs(named[name][1] - rating))


def named_choices(discipline: str) -> list[tuple[str, str]]:
    named = DESCRIPTIONS[discipline].named_levels
    return [(UNKNOWN, _("Not sure")), *((name, _(label)) for name, (label, _rating) in named.items())]


def level_in_words(level: StartingLevel | LevelRequest) -> str:
    return dict(named_choices(level.discipline)).get(roughly(level), level.rank)


def declared_level_in_words(player: Player, discipline: str) -> str:
    """Return the rank or named level that they last declared, or "". It uses `with_declared_ranks`."""
    if resets := [each for each in player.resets.all() if each.discipline == discipline]:
        return max(resets, key=lambda reset: reset.at).rank
    return next((level_in_words(each) for each in player.levels.all() if each.discipline == discipline), "")


def with_declared_ranks(memberships: QuerySet[Membership]) -> QuerySet[Membership]:
    """For a list that uses the `declared_ranks` filter, which then needs no query for each row."""
    return memberships.select_related("player", "castle").prefetch_related("player__levels", "player__resets")


def ranks_to_ask_for(player: Player, castle: Castle) -> list[str]:
    """Return the Castle's ranked disciplines in which the player has no level and has not played."""
    unranked = (
        name for name in castle.disciplines if name in RANKED and not player.levels.filter(discipline=name)
    )
    return [name for name in unranked if not has_played(player, name)]


def has_played(player: Player, discipline: str) -> bool:
    """Or has reset their rank. This asks the Castles, since the ledger lacks a suspended one's games."""
    theirs = Q(games__first=player) | Q(games__second=player)
    played_at = Castle.objects.filter(
        theirs, games__discipline=discipline, games__status="confirmed", games__friendly=False
    )
    return played_at.exists() or player.resets.filter(discipline=discipline).exists()


@transaction.atomic
def choose_level(*, actor: Player, player: Player, discipline: str, level: str) -> LevelRequest | None:
    """`level` is a name, a rank or a number. After a first game, this returns a request instead."""
    require_may_decide_for(actor, player)
    description = DESCRIPTIONS[discipline]
    chosen, source = None, Source.CHOSEN
    if level in description.named_levels:
        chosen = Level(description.named_levels[level][1])
    elif level != UNKNOWN:
        with refusing("unknown_level"):
            chosen, source = description.read_claim(level), Source.TYPED
    _lock(player)
    player.lookups.filter(discipline=discipline).exclude(status=Lookup.Status.FOUND).delete()
    if not player.has_voice:
        log(castles_over(actor, player).first(), actor, Action.LEVEL_SET, player)
    return propose_level(player, discipline, chosen, source)


def propose_level(player: Player, discipline: str, level: Level | None, source: str) -> LevelRequest | None:
    _lock(player)
    player.level_requests.filter(discipline=discipline, is_reset=False).delete()
    rating, rank = (level.rating, str(level.rank or "")) if level else (None, "")
    if rating == player.levels.filter(discipline=discipline).values_list("rating", flat=True).first():
        return None
    request = LevelRequest(player=player, discipline=discipline, rating=rating, rank=rank, source=source)
    return _ask_or_grant(request, needs_approval=player.has_voice and has_played(player, discipline))


@transaction.atomic
def declare_rank(*, actor: Player, player: Player, discipline: str, rank: str) -> LevelRequest | None:
    """Ask to restart the rating at a higher rank, from now. An organizer's own word serves for no login."""
    require_may_decide_for(actor, player)
    if discipline not in RANKED:
        raise ValidationError(_("This game has no ranks."), code="no_ranks")
    with refusing("unknown_level"):
        level = RANKED[discipline].read_claim(rank)
    _lock(player)
    declared.require_jump(player, discipline, level)
    player.level_requests.filter(discipline=discipline, is_reset=True).delete()
    if not player.has_voice:
        log(castles_over(actor, player).first(), actor, Action.RESET, player)
    request = LevelRequest(player=player, discipline=discipline, rating=level.rating, rank=str(level.rank))
    request.source, request.is_reset, request.created_at = Source.TYPED, True, timezone.now()
    return _ask_or_grant(request, needs_approval=player.has_voice)


def level_requests_for(organizer: Player) -> QuerySet[LevelRequest]:
    """From the members of Castles that they run, in the disciplines played there."""
    theirs = Q(pk__in=[])
    for castle in castles_run_by(organizer):
        theirs |= Q(
            player__in=castle.memberships.admitted().values("player"), discipline__in=castle.disciplines
        )
    requests = LevelRequest.objects.filter(theirs).select_related("player")
    return requests.exclude(player=organizer).exclude(player__guardian=organizer)


@transaction.atomic
def answer_level_request(*, actor: Player, request_id: int, approve: bool) -> None:
    _lock(get_object_or_404(level_requests_for(actor), pk=request_id).player)
    # Read again under the lock: the player may just have asked for something else.
    request = get_object_or_404(level_requests_for(actor), pk=request_id)
    if approve:
        _grant(request)
    granted = Action.RESET if request.is_reset else Action.LEVEL_SET
    log(
        castles_over(actor, request.player).first(),
        actor,
        granted if approve else Action.LEVEL_DECLINED,
        request.player,
    )
    request.delete()


def import_levels(discipline: str, levels: Mapping[Player, Level]) -> list[Player]:
    """Returns the players left as they were: an import overrides nobody's own choice."""
    stored = {
        each.player_id: each
        for chunk in chunks(levels)
        for each in StartingLevel.objects.filter(discipline=discipline, player__in=chunk)
    }
    changed, untouched = [], []
    for player, (rating, rank) in levels.items():
        old = stored.get(player.pk)
        if old and old.rating == rating:
            continue
        if player.has_voice or (old and old.source != Source.IMPORTED):
            untouched.append(player)
        else:
            changed.append(
                StartingLevel(player=player, rating=rating, rank=str(rank or ""), source=Source.IMPORTED)
            )
    _save(discipline, changed)
    pending.levels_changed(discipline, {each.player_id: each.rating for each in changed}, bulk=True)
    return untouched


@transaction.atomic
def restore_imported(discipline: str, before: Mapping[int, tuple[float, str] | None]) -> None:
    """Undo an import of levels, except where a level has been chosen since."""
    imported = StartingLevel.objects.filter(discipline=discipline, source=Source.IMPORTED)
    restored: dict[int, float | None] = {}
    for player, old in before.items():
        row = imported.filter(player=player)
        if row.update(rating=old[0], rank=old[1]) if old else row.delete()[0]:
            restored[player] = old[0] if old else None
    pending.levels_changed(discipline, restored, bulk=True)


def _ask_or_grant(request: LevelRequest, *, needs_approval: bool) -> LevelRequest | None:
    if needs_approval:
        request.save()
        return request
    _grant(request)
    return None


def _grant(request: LevelRequest) -> None:
    player, discipline, rating = request.player, request.discipline, request.rating
    if rating is None:
        player.levels.filter(discipline=discipline).delete()
    elif request.is_reset:
        return declared.reset(player, discipline, rating, request.rank, request.created_at)
    else:
        _save(
            discipline,
            [StartingLevel(player=player, rating=rating, rank=request.rank, source=request.source)],
        )
    return pending.levels_changed(discipline, {player.pk: rating})


def _save(discipline: str, levels: list[StartingLevel]) -> None:
    for level in levels:
        level.discipline = discipline
    StartingLevel.objects.bulk_create(
        levels,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["player", "discipline"],
        update_fields=["rating", "rank", "source"],
    )


def _lock(player: Player) -> None:
    Player.objects.select_for_update(no_key=True).get(pk=player.pk)
