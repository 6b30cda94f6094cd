"""Makes one history of two players who are the same person, and takes it apart again."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player, User
from castles.access import family_ids, family_memberships, is_organizer, require_organizer
from castles.audit import Action, log
from castles.locks import lock_castle
from castles.models import Castle, Membership
from games.access import require_members
from games.models import Game, Statement, Status
from games.roster import name_key
from games.terms import SCORES
from ratings import pending
from ratings.bulk import among, chunks
from ratings.models import Cause, StartingLevel
from transfers.models import Merge


@transaction.atomic
def propose_merge(*, actor: Player, castle: Castle, kept: Player, duplicate: Player) -> Merge:
    """It happens at once, unless someone with a login or a guardian has to agree."""
    lock_castle(castle)
    require_organizer(actor, castle)
    _check(castle, kept, duplicate)
    if actor.acts_for(kept) and not duplicate.has_voice:
        _require_no_unasked_opponent(duplicate)
    Merge.objects.filter(duplicate=duplicate, moved=None).delete()
    merge = castle.merges.create(kept=kept, duplicate=duplicate)
    merge.awaited.set(each for each in (kept, duplicate) if each.has_voice and not actor.acts_for(each))
    _merge_if_agreed(actor, merge)
    return merge


def merges_to_answer(person: Player) -> QuerySet[Merge]:
    return (
        Merge.objects.filter(awaited__in=family_ids(person))
        .distinct()
        .select_related("kept", "duplicate", "castle")
    )


@transaction.atomic
def answer_merge(*, actor: Player, merge_id: int, agree: bool) -> Merge:
    lock_castle(get_object_or_404(merges_to_answer(actor), pk=merge_id).castle)
    merge = get_object_or_404(merges_to_answer(actor), pk=merge_id)
    if not agree:
        log(merge.castle, actor, Action.MERGE_DECLINED, merge.duplicate)
        merge.delete()
        return merge
    _check(merge.castle, merge.kept, merge.duplicate)
    merge.awaited.remove(*family_ids(actor))
    _merge_if_agreed(actor, merge)
    return merge


@transaction.atomic
def undo_merge(*, actor: Player, castle: Castle, merge_id: int) -> None:
    """Games played since stay with the player who was kept."""
    lock_castle(castle)
    merge = get_object_or_404(castle.merges, pk=merge_id)
    if not is_organizer(actor, castle):
        raise PermissionDenied(_("Only an organizer can undo a merge."))
    if moved := merge.moved:
        kept, duplicate = merge.kept, merge.duplicate
        if Merge.objects.filter(duplicate=kept, moved__isnull=False).exists():
            raise ValidationError(
                _("%s has been merged again since. Undo that first.") % kept, code="merged_again"
            )
        _move_games(moved["games"], kept, duplicate)
        castle.imported_names.filter(pk__in=moved["names"]).update(player=duplicate)
        for level in kept.levels.filter(discipline__in=moved["levels"]):
            # One that has been changed since is the kept player's own.
            if duplicate.levels.filter(discipline=level.discipline, rating=level.rating).exists():
                pending.levels_changed(level.discipline, {kept.pk: None})
                level.delete()
        duplicate.memberships.filter(castle=castle).update(
            status=Membership.Status.ADMITTED, joined_at=moved["joined_at"]
        )
        User.objects.filter(player=duplicate).update(is_active=True)
        log(castle, actor, Action.UNMERGED, kept)
    merge.delete()


def likely_doubles(merges: Collection[Merge]) -> list[Game]:
    """Games that came with a duplicate, where the kept player has one alike in day, opponent and result."""
    moved = {(each.kept_id, game) for each in merges if each.moved for game in each.moved["games"]}
    kept = {player for player, _game in moved}
    games = Game.objects.filter(
        Q(first__in=kept) | Q(second__in=kept),
        castle__in={each.castle_id for each in merges},
        status=Status.CONFIRMED,
    )
    alike: defaultdict[object, dict[bool, list[int]]] = defaultdict(lambda: {True: [], False: []})
    for pk, first, second, result, *when in games.values_list(
        "pk", "first", "second", "result", "day", "discipline"
    ):
        for player, opponent, score in (first, second, SCORES[result]), (second, first, 1 - SCORES[result]):
            alike[player, opponent, score, *when][(player, pk) in moved].append(pk)
    doubles = among(pk for each in alike.values() for pk in each[True][: len(each[False])])
    return list(Game.objects.filter(pk__in=doubles).select_related("first", "second").newest_first())


def _check(castle: Castle, kept: Player, duplicate: Player) -> None:
    require_members(castle, [kept, duplicate])
    if kept == duplicate:
        raise ValidationError(_("Choose two different players."), code="same_player")
    both = Q(first=kept, second=duplicate) | Q(first=duplicate, second=kept)
    if Game.objects.filter(both).exists():
        raise ValidationError(
            _("These two have played each other, so they are two people."), code="played_each_other"
        )
    if duplicate.has_voice and not kept.has_voice:
        raise ValidationError(_("Keep the player who has a login or a guardian."), code="keep_the_other")
    has_more = (
        duplicate.memberships.exclude(castle=castle).exists() or family_memberships(duplicate).count() > 1
    )
    if has_more or is_organizer(duplicate, castle) or (duplicate.user and duplicate.user.is_superuser):
        raise ValidationError(
            _("The duplicate must have no other Castle, ward or role. Keep them instead."),
            code="keep_the_other",
        )


def _require_no_unasked_opponent(duplicate: Player) -> None:
    """Or an organizer could give themselves games that the opponent never confirmed."""
    for game in Game.objects.of(duplicate).select_related("first", "second"):
        if any(each.has_voice for each in game.players):
            raise ValidationError(
                _(
                    "These would become your own games. Ask another organizer, "
                    "or undo the import and say there that the name is yours."
                ),
                code="own_games",
            )


def _merge_if_agreed(actor: Player, merge: Merge) -> None:
    if merge.awaited.exists():
        return
    castle, kept, duplicate = merge.castle, merge.kept, merge.duplicate
    castle.imported_names.get_or_create(key=name_key(duplicate.name), defaults={"player": duplicate})
    names, membership = (
        castle.imported_names.filter(player=duplicate),
        duplicate.memberships.get(castle=castle),
    )
    levels = list(duplicate.levels.exclude(discipline__in=kept.levels.values("discipline")))
    moved: dict[str, Any] = {
        "games": list(Game.objects.of(duplicate).values_list("pk", flat=True)),
        "names": list(names.values_list("pk", flat=True)),
        "levels": [level.discipline for level in levels],
        "joined_at": str(membership.joined_at),
    }
    _move_games(moved["games"], duplicate, kept)
    names.update(player=kept)
    for level in levels:
        StartingLevel.objects.create(
            player=kept,
            discipline=level.discipline,
            rating=level.rating,
            rank=level.rank,
            source=level.source,
        )
        pending.levels_changed(level.discipline, {kept.pk: level.rating})
    # With no date of joining, the duplicate is in no list and matches no name.
    membership.status, membership.joined_at = Membership.Status.LEFT, None
    membership.save()
    User.objects.filter(player=duplicate).update(is_active=False)
    merge.moved = moved
    merge.save()
    log(castle, actor, Action.MERGED, kept)


def _move_games(game_ids: list[int], old: Player, new: Player) -> None:
    for chunk in chunks(game_ids):
        games = Game.objects.filter(pk__in=chunk)
        list(games.select_for_update(no_key=True).values_list("pk"))
        for side in "first", "second":
            games.filter(**{side: old}).update(**{side: new})
        for column in "first", "second", "player":
            Statement.objects.filter(game__in=chunk, **{column: old}).update(**{column: new})
        for game in games.for_rating():
            pending.game_stands(game.discipline, game.as_played(), Cause.MERGED)
