"""Applies what a member list says of memberships, and puts it back when the import is undone."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from castles import change_stamps
from castles.claim_mail import MAIL
from castles.locks import lock_castle
from castles.models import Castle, Membership
from core.bulk import pack_ids
from core.hashing import make_digest
from core.short_writes import write_in_chunks
from games.models import Import
from transfers.models import MemberChange

Field, Status = MemberChange.Field, Membership.Status

_COLUMNS = "is_junior", "invitation_email", "status", "left_at"


def read_value(membership: Membership, name: str) -> bool | str:
    """Return the membership's present value of a `MemberChange.Field`."""
    if name == Field.LEFT:
        return membership.status != Status.ADMITTED
    return membership.is_junior if name == Field.JUNIOR else membership.invitation_email


def may_change(membership: Membership, name: str) -> bool:
    """Return whether a list may change this. For a player with a voice, that is only a member's junior mark.

    Every organizer has a login, so a list never removes one.
    """
    if membership.player.gone:
        return False
    return not membership.player.has_voice or (name == Field.JUNIOR and membership.status == Status.ADMITTED)


def apply_owed_changes() -> None:
    """Apply the changes of published imports, except any that are no longer a list's to make."""
    owed = MemberChange.objects.filter(is_owed=True).order_by("pk")
    write_in_chunks(owed.values_list("pk", flat=True), _apply_changes)


def _apply_changes(ids: list[int]) -> None:
    applied, memberships = [], set()
    for change, membership in _lock_memberships(ids):
        old = read_value(membership, change.field)
        if may_change(membership, change.field) and old != change.new:
            # For a former member, an undo also needs the time of their leaving.
            left_at = membership.left_at if old and change.field == Field.LEFT else None
            change.old = left_at.isoformat() if left_at else old
            _set_value(membership, change.field, change.new)
            change.new, change.is_owed = make_digest(change.new), False
            applied.append(change)
            memberships.add(membership)
    Membership.objects.bulk_update(memberships, _COLUMNS)
    MemberChange.objects.bulk_update(applied, ["old", "new", "is_owed"])
    MemberChange.objects.filter(pk__in=pack_ids(ids), is_owed=True).delete()


def has_marked_public_juniors(batch: Import) -> bool:
    """Return whether the import marked present juniors of a Castle whose public page shortens their names."""
    marked = batch.member_changes.filter(field=Field.JUNIOR).values("player")
    juniors = batch.castle.memberships.filter(player__in=marked, is_junior=True)
    return juniors.filter(castle__publication__is_published=True).exists()


def undo_member_changes(batch: Import) -> None:
    """Put back what the import changed, except what somebody or a later import has changed again."""
    write_in_chunks(batch.member_changes.order_by("pk").values_list("pk", flat=True), _undo_changes)


def _undo_changes(ids: list[int]) -> None:
    pairs = list(_lock_memberships(ids))
    later = _find_later_changes([change for change, _membership in pairs])
    memberships = set()
    for change, membership in pairs:
        present = read_value(membership, change.field)
        if following := later.get((change.player_id, change.field)):
            # The later import's undo then goes back to the value before both.
            found = following.old if change.field == Field.EMAIL else bool(following.old)
            if make_digest(found) == change.new:
                following.old = change.old
                following.save(update_fields=["old"])
        elif may_change(membership, change.field) and change.new == make_digest(present):
            _set_value(membership, change.field, change.old)
            memberships.add(membership)
    Membership.objects.bulk_update(memberships, _COLUMNS)
    MemberChange.objects.filter(pk__in=pack_ids(ids)).delete()


def _find_later_changes(changes: list[MemberChange]) -> dict[tuple[int, str], MemberChange]:
    """Return the next change of each player and field, after these changes of one import."""
    if not changes:
        return {}
    batch = changes[0].batch
    later = MemberChange.objects.filter(
        batch__castle=batch.castle_id,
        batch__gt=batch,
        player__in=pack_ids(each.player_id for each in changes),
    )
    return {(each.player_id, each.field): each for each in later.order_by("-pk")}


def _lock_memberships(ids: list[int]) -> Iterator[tuple[MemberChange, Membership]]:
    """Yield each of these changes whose player still has a membership, under the lock of its Castle."""
    changes: QuerySet[MemberChange] = MemberChange.objects.filter(pk__in=pack_ids(ids))
    for castle in Castle.objects.filter(pk__in=changes.values("batch__castle")).order_by("pk"):
        lock_castle(castle)
        change_stamps.announce_change(castle.pk)
        stored = castle.memberships.filter(player__in=changes.values("player")).select_related("player")
        memberships = {each.player_id: each for each in stored}
        for change in changes.filter(batch__castle=castle).select_related("batch").order_by("pk"):
            if change.player_id in memberships:
                yield change, memberships[change.player_id]


def _set_value(membership: Membership, name: str, value: bool | str) -> None:
    if name == Field.JUNIOR:
        membership.is_junior = bool(value)
    elif name == Field.EMAIL:
        if membership.invitation_email:
            # As when an organizer changes the address by hand, a link that went to the old one stops.
            membership.player.links.filter(castle=membership.castle_id, channel=MAIL, used_at=None).delete()
        membership.invitation_email = str(value)
    elif value:
        membership.status = Status.LEFT
        membership.left_at = datetime.fromisoformat(value) if isinstance(value, str) else timezone.now()
    else:
        membership.status, membership.left_at = Status.ADMITTED, None
