"""Taking back a ward whom an organizer's link gave to another guardian."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import RECOVERY_WAIT, Player
from castles.audit_log import Action, log_in_player_castles
from castles.locks import lock_player
from castles.models import AccessLink, Notice
from castles.notices import get_readers, notify_readers


def get_cancellable_guardian_links(former_guardian: Player) -> QuerySet[AccessLink]:
    """Return the organizers' links that replaced this guardian within RECOVERY_WAIT."""
    cutoff = timezone.now() - RECOVERY_WAIT
    links = AccessLink.objects.filter(replaced=former_guardian, used_at__gt=cutoff)
    return links.select_related("player__guardian", "issued_by").order_by("pk")


@transaction.atomic
def take_back_ward(*, actor: Player, ward_id: int) -> Player:
    """Make the actor the ward's guardian again, and return the ward.

    A guardian whom an organizer's link replaced may, within RECOVERY_WAIT. Raise Http404 for anyone else.
    """
    ward = get_object_or_404(get_cancellable_guardian_links(actor), player=ward_id).player
    lock_player(ward, allow_gone=True)
    # Fetch the link again, since another request may have cancelled it while this one waited for the lock.
    get_object_or_404(get_cancellable_guardian_links(actor), player=ward_id).delete()
    notify_readers(get_readers([ward]), Notice.Kind.GUARDIAN, "restored", player=ward)
    ward.guardian, ward.recovered_at = actor, None
    ward.save(update_fields=["guardian", "recovered_at"])
    log_in_player_castles(ward, actor, Action.TOOK_BACK, ward)
    return ward
