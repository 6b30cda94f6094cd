from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_organized_castles, require_may_decide_for
from castles.audit_log import Action, log_action
from castles.locks import lock_player
from castles.models import Notice
from castles.notices import notify_player
from ratings import pending_changes, rank_resets
from ratings.engine.disciplines import RANKED
from ratings.engine.disciplines.base import Level
from ratings.engine.ranks import read_rank
from ratings.errors import as_validation_error
from ratings.level_approval import Approval, decide_approval, find_deciding_castle
from ratings.models import LevelRequest, Source, StartingLevel
from ratings.visibility import sees_own_number


@transaction.atomic
def declare_rank(*, actor: Player, player: Player, discipline: str, rank: str) -> LevelRequest | None:
    """Ask to restart the rating at a higher rank, from now. If it has to wait, this returns the request."""
    require_may_decide_for(actor, player)
    if discipline not in RANKED:
        raise ValidationError(_("This game has no ranks."), code="no_ranks")
    with as_validation_error("unknown_level"):
        level = RANKED[discipline].read_claim(rank)
    lock_player(player)
    approval, now = decide_approval(actor, player, discipline), timezone.now()
    rank_resets.require_jump(player, discipline, level)
    # Trying ranks one by one would give away a rating that is not on show, so that check waits too.
    if not approval.waits or sees_own_number(actor, discipline, player):
        rank_resets.require_rise(actor, player, discipline, level, now)
    player.level_requests.filter(discipline=discipline, is_reset=True).delete()
    if not player.has_voice:
        log_action(find_deciding_castle(actor, player, discipline), actor, Action.RESET, player)
    request = LevelRequest(player=player, discipline=discipline, rating=level.rating, rank=str(level.rank))
    request.source, request.is_reset, request.created_at = Source.TYPED, True, now
    return request_or_grant(actor, request, approval)


def get_level_requests(organizer: Player) -> QuerySet[LevelRequest]:
    """From the members of Castles that they run, in the disciplines played there."""
    theirs = Q(pk__in=[])
    for castle in get_organized_castles(organizer):
        theirs |= Q(
            player__in=castle.memberships.admitted().values("player"), discipline__in=castle.disciplines
        )
    requests = LevelRequest.objects.filter(theirs).select_related("player")
    return requests.exclude(player=organizer).exclude(player__guardian=organizer)


@transaction.atomic
def answer_level_request(*, actor: Player, request_id: int, approve: bool) -> None:
    """For another organizer of the player's. Refuse a reset that is no longer a step up."""
    lock_player(get_object_or_404(get_level_requests(actor), pk=request_id).player)
    # Read again under the lock: the player may just have asked for something else.
    request = get_object_or_404(get_level_requests(actor), pk=request_id)
    if approve and request.is_reset and request.rating is not None:
        level = Level(request.rating, read_rank(request.rank))
        rank_resets.require_jump(request.player, request.discipline, level)
        rank_resets.require_rise(actor, request.player, request.discipline, level, request.created_at)
    _decide(actor, request, approve=approve)
    request.delete()


def request_or_grant(actor: Player | None, request: LevelRequest, approval: Approval) -> LevelRequest | None:
    if approval.waits:
        request.save()
        return request
    if actor and approval == Approval.OWN:
        _decide(actor, request, approve=True)
    else:
        _grant(request)
    return None


def _decide(organizer: Player, request: LevelRequest, *, approve: bool) -> None:
    player, discipline = request.player, request.discipline
    castle = find_deciding_castle(organizer, player, discipline)
    kind, granted = (
        (Notice.Kind.RESET, Action.RESET) if request.is_reset else (Notice.Kind.LEVEL, Action.LEVEL_SET)
    )
    if approve:
        _grant(request)
    log_action(castle, organizer, granted if approve else Action.LEVEL_DECLINED, player)
    outcome = "approved" if approve else "declined"
    notify_player(player, kind, outcome, apart_from=organizer, castle=castle, discipline=discipline)


def _grant(request: LevelRequest) -> None:
    player, discipline, rating = request.player, request.discipline, request.rating
    if rating is None:
        player.levels.filter(discipline=discipline).delete()
    elif request.is_reset:
        return rank_resets.apply_reset(player, discipline, rating, request.rank, request.created_at)
    else:
        save_levels(
            discipline,
            [StartingLevel(player=player, rating=rating, rank=request.rank, source=request.source)],
        )
    return pending_changes.queue_levels(discipline, {player.pk: rating})


def save_levels(discipline: str, levels: list[StartingLevel]) -> None:
    for level in levels:
        level.discipline = discipline
    StartingLevel.objects.bulk_create(
        levels,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["player", "discipline"],
        update_fields=["rating", "rank", "source"],
    )
