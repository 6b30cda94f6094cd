"""An organizer's merge of two members who are one person: proposing it, agreeing to it and undoing it."""

from collections.abc import Collection
from dataclasses import asdict

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player, Privacy, User
from castles.access import get_family_ids, is_organizer, require_organizer
from castles.audit_log import Action, log_action
from castles.locks import lock_players_and_castles
from castles.models import Castle, Membership, Notice
from castles.notices import get_readers, notify_player, notify_readers
from games.models import Game, Status
from games.permissions import require_members
from games.reasons import StandardReason
from games.terms import Result
from people.duplicate_games import find_duplicates_before_merge, rule_or_request
from people.merge_checks import require_one_person
from people.merge_journal import Journal
from people.merge_rows import combine_players, separate_players
from transfers.imported_players import make_name_key
from transfers.models import Merge


@transaction.atomic
def propose_merge(
    *, actor: Player, castle: Castle, kept: Player, duplicate: Player, same_games: Collection[int] = ()
) -> Merge:
    """Propose a merge and return it. It happens at once, unless a player with a voice has to agree.

    `same_games` are the ids of the games to void, from `find_duplicates_before_merge`. An organizer may.
    Raise what `check_merge` raises.
    """
    lock_players_and_castles(kept, duplicate, also=[castle])
    check_merge(actor, castle, kept, duplicate)
    Merge.objects.filter(duplicate=duplicate, moved__isnull=True).delete()
    merge = castle.merges.create(
        kept=kept, duplicate=duplicate, proposed_by=actor, same_games=list(same_games)
    )
    awaited = [each for each in (kept, duplicate) if each.has_voice and not actor.acts_for(each)]
    merge.awaited.set(awaited)
    notify_readers(get_readers(awaited), Notice.Kind.MERGE, "proposed", castle=castle)
    _merge_if_agreed(actor, merge)
    return merge


def get_merges_to_answer(person: Player) -> QuerySet[Merge]:
    """Return the proposals that wait for this person or their wards, while both players are members."""
    members = Membership.objects.admitted().filter(castle=OuterRef("castle"))
    both_are_members = (Exists(members.filter(player=OuterRef(side))) for side in ("kept", "duplicate"))
    proposals = Merge.objects.filter(*both_are_members, awaited__in=get_family_ids(person))
    return proposals.distinct().select_related("kept", "duplicate", "castle")


@transaction.atomic
def answer_merge(*, actor: Player, merge_id: int, agree: bool) -> Merge:
    """Agree to a proposal, or decline and delete it. The last agreement carries out the merge.

    An awaited player or their guardian may; raise Http404 for anyone else. Raise ValidationError if the two
    cannot be merged any more.
    """
    merge = _lock_merge(get_merges_to_answer(actor), merge_id)
    if not agree:
        log_action(merge.castle, actor, Action.MERGE_DECLINED, merge.duplicate)
        proposers = [merge.proposed_by] if merge.proposed_by else []
        notify_readers(proposers, Notice.Kind.MERGE, "declined", castle=merge.castle, player=merge.duplicate)
        merge.delete()
        return merge
    _require_mergeable(merge.castle, merge.kept, merge.duplicate, actor)
    merge.awaited.remove(*get_family_ids(actor))
    _merge_if_agreed(actor, merge)
    return merge


@transaction.atomic
def undo_merge(*, actor: Player, castle: Castle, merge_id: int) -> None:
    """Undo a merge, or withdraw a proposal.

    Raise PermissionDenied unless the actor is an organizer, Http404 if the Castle has no such merge, and
    ValidationError if a later merge has to be undone first.
    """
    merge = _lock_merge(castle.merges.all(), merge_id)
    if not is_organizer(actor, castle):
        raise PermissionDenied(_("Only an organizer can undo a merge."))
    if merge.moved:
        kept, duplicate, journal = merge.kept, merge.duplicate, Journal(**merge.moved)
        for later in Merge.objects.filter(pk__gt=merge.pk, moved__isnull=False).select_related("duplicate"):
            has_moved_kept = merge.pk in Journal(**later.moved or {}).rows.get("transfers.Merge.kept", [])
            if has_moved_kept or later.duplicate_id == journal.guardian:
                message = _("%(name)s has been merged again since. Undo that first.") % {
                    "name": later.duplicate
                }
                raise ValidationError(message, code="merged_again")
        separate_players(kept=kept, duplicate=duplicate, journal=journal)
        User.objects.filter(player=duplicate).update(is_active=True)
        for game in Game.objects.filter(pk__in=journal.voided, status=Status.VOID):
            rule_or_request(actor, game, journal.voided[str(game.pk)], StandardReason.MERGE_UNDONE)
        log_action(castle, actor, Action.UNMERGED, kept)
        for player in kept, duplicate:
            notify_player(player, Notice.Kind.MERGE, "undone", apart_from=actor, castle=castle)
    merge.delete()


def drop_unasked_proposals(player: Player) -> None:
    """Delete the proposals that would merge this player unasked. Call it when they gain a voice."""
    proposals = Merge.objects.filter(Q(kept=player) | Q(duplicate=player), moved__isnull=True)
    proposals.exclude(awaited=player).delete()


def _lock_merge(merges: QuerySet[Merge], merge_id: int) -> Merge:
    """Lock the merge's players and Castles, and return it. Raise Http404 unless it is in `merges`."""
    merge = get_object_or_404(merges, pk=merge_id)
    lock_players_and_castles(merge.kept, merge.duplicate, also=[merge.castle])
    # Another request may have answered or undone it while this one waited.
    return get_object_or_404(merges, pk=merge_id)


def check_merge(actor: Player, castle: Castle, kept: Player, duplicate: Player) -> None:
    """Raise PermissionDenied or ValidationError unless the actor may propose this merge."""
    require_organizer(actor, castle)
    _require_mergeable(castle, kept, duplicate, actor)
    if actor.acts_for(kept) and not duplicate.has_voice:
        _require_no_opponent_with_voice(duplicate)


def _require_mergeable(castle: Castle, kept: Player, duplicate: Player, actor: Player) -> None:
    """Raise ValidationError unless the two can be merged. It runs on proposing and on each agreement."""
    require_members(castle, [kept, duplicate])
    require_one_person(kept, duplicate)
    if duplicate.has_voice and not kept.has_voice:
        raise ValidationError(_("Keep the player who has a login or a guardian."), code="keep_the_other")
    if any(each.is_newly_recovered for each in (kept, duplicate, actor)):
        raise ValidationError(
            _("This has to wait until 7 days after a link from an organizer was used."),
            code="newly_recovered",
        )
    if duplicate.privacy == Privacy.ONLY_ME and kept.has_voice and not duplicate.has_voice:
        message = _(
            "The rating of %(name)s is hidden, and nobody can agree for them. Give them a guardian first."
        )
        raise ValidationError(message % {"name": duplicate}, code="hidden_rating")
    has_other_ties = duplicate.memberships.exclude(castle=castle).exists() or duplicate.wards.exists()
    if has_other_ties or is_organizer(duplicate, castle) or (duplicate.user and duplicate.user.is_superuser):
        raise ValidationError(
            _("The duplicate must have no other Castle, ward or role. Keep them instead."),
            code="keep_the_other",
        )


def _require_no_opponent_with_voice(duplicate: Player) -> None:
    """Raise ValidationError if the duplicate has a game against a player with a voice.

    An organizer could otherwise enter games under another name and merge it into their own, without the
    opponents ever confirming them.
    """
    for game in (
        Game.objects.of(duplicate).exclude(status=Status.UNREPORTED).select_related("first", "second")
    ):
        if any(each.has_voice for each in game.players):
            raise ValidationError(
                _(
                    "These would become your own games. Ask another organizer, "
                    "or undo the import and say there that the name is yours."
                ),
                code="own_games",
            )


def _merge_if_agreed(actor: Player, merge: Merge) -> None:
    """Carry out the merge, unless someone still has to agree."""
    if merge.awaited.exists():
        return
    castle, kept, duplicate = merge.castle, merge.kept, merge.duplicate
    duplicate_games = [
        game for game in find_duplicates_before_merge(kept, duplicate) if game.pk in merge.same_games
    ]
    # Record the name, so that later imports of it go to the kept player and an undo can give them back.
    castle.imported_names.get_or_create(key=make_name_key(duplicate.name), defaults={"player": duplicate})
    readers = get_readers([kept, duplicate]) - {duplicate}
    # Mark it as carried out first, because `combine_players` deletes the duplicate's open proposals.
    Merge.objects.filter(pk=merge.pk).update(moved=asdict(Journal()))
    journal = combine_players(kept=kept, duplicate=duplicate)
    User.objects.filter(player=duplicate).update(is_active=False)
    # The duplicate may be the last to agree, and new rows must not refer to a merged player.
    actor = kept if actor == duplicate else actor
    merge.refresh_from_db(fields=["proposed_by"])
    for game in duplicate_games:
        if game.result:
            journal.voided[str(game.pk)] = game.result
        game.refresh_from_db()
        rule_or_request(merge.proposed_by or actor, game, Result.VOID, StandardReason.BOTH_NAMES)
    merge.moved = asdict(journal)
    merge.save()
    log_action(castle, actor, Action.MERGED, kept)
    notify_readers(readers, Notice.Kind.MERGE, "merged", apart_from=actor, castle=castle, player=kept)
