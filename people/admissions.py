"""Admitting an applicant as a member whom the Castle has already. `admission_undo.py` takes it back.

It is a claim that needs no link: the applicant's word is the name that they typed, under a note that says so.
"""

from dataclasses import asdict
from typing import TypedDict

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.languages import copy_languages
from accounts.models import Player, Privacy, pick_stricter_privacy
from castles.access import require_open, require_organizer
from castles.audit_log import Action, log_action, log_in_player_castles
from castles.change_stamps import announce_change
from castles.locks import lock_players_and_castles
from castles.membership import admit_member
from castles.models import Admission, Membership, Notice
from castles.notices import notify_player
from castles.similar_names import compare_names
from people.admission_offers import annotate_history, get_claimable_memberships
from people.admission_rows import find_last_ids
from people.invitation_addresses import forget_invitations
from people.merge_journal import Journal
from people.merge_rows import combine_players
from people.merges import drop_unasked_proposals, propose_merge
from ratings import pending_changes, starting_levels

Status = Membership.Status


class MemberBefore(TypedDict):
    """The member as the admission found them. It is stored as `Admission.before`."""

    name: str
    privacy: str
    left_at: str | None
    invitation_email: str
    # The ids of the players who were merged into the member, with the applicant and theirs.
    duplicates: list[int]
    # From `admission_rows.find_last_ids`.
    last_ids: dict[str, int]


@transaction.atomic
def admit_as(*, actor: Player, membership: Membership, player: Player) -> Membership:
    """Admit an applicant as `player`, who has no login or guardian. Return the membership that they have now.

    The applicant's login or guardian goes to `player`. But if the applicant has a history of their own, or
    the names do not fit, they are admitted as themselves and asked to agree to a merge.

    Raise PermissionDenied unless the actor is an organizer, and for their own ward. Raise ValidationError if
    the application has ended, `player` cannot be claimed, or the Castle is closed.
    """
    castle, applicant = membership.castle, membership.player
    require_organizer(actor, castle)
    lock_players_and_castles(applicant, player, also=[castle])
    require_organizer(actor, castle)
    require_open(castle)
    if actor.acts_for(applicant):
        raise PermissionDenied(_("Another organizer has to do that for a player whom you look after."))
    application = annotate_history(castle.memberships.filter(pk=membership.pk, status=Status.ASKED)).first()
    if application is None or not applicant.has_voice:
        raise ValidationError(_("They are no longer asking to join."), code="not_asking")
    place = get_claimable_memberships([castle.pk]).filter(player=player).first()
    if place is None:
        message = _("Nobody can be admitted as %(name)s now. They may have a login or a guardian already.")
        raise ValidationError(message % {"name": player}, code="not_claimable")
    is_new = not (vars(application)["has_history"] or applicant.is_newly_recovered)
    if is_new and compare_names(applicant.name, player.name) is not None:
        return _hand_over(actor, application, place)
    admit_member(actor=actor, membership=application)
    if place.status == Status.LEFT:
        _readmit(place)
        log_action(castle, actor, Action.ADMITTED, player)
    propose_merge(actor=actor, castle=castle, kept=applicant, duplicate=player)
    return application


def _hand_over(actor: Player, application: Membership, place: Membership) -> Membership:
    castle, applicant, player = application.castle, application.player, place.player
    before, user, guardian = _describe_member(place, applicant), applicant.user, applicant.guardian
    if player.privacy == Privacy.ONLY_ME:
        # A former guardian hid the rating, so an organizer's act reveals it only after RECOVERY_WAIT.
        player.recovered_at = timezone.now()
    player.privacy = pick_stricter_privacy(player.privacy, Privacy.CASTLES)
    dropped = _drop_levels(applicant, player)
    journal = combine_players(kept=player, duplicate=applicant)
    journal.deleted += dropped.deleted
    applicant.user = None
    applicant.save()
    player.user, player.guardian, player.wants_mail = user, guardian, applicant.wants_mail
    copy_languages(applicant, player)
    player.save()
    forget_invitations(player)
    drop_unasked_proposals(player)
    place.refresh_from_db()
    _readmit(place)
    # A child whose guardian was erased can be admitted a second time.
    Admission.objects.filter(player=player).delete()
    Admission.objects.create(
        castle=castle, player=player, applicant=applicant, moved=asdict(journal), before=before
    )
    log_action(castle, actor, Action.ADMITTED_AS, player)
    if guardian:
        log_in_player_castles(player, guardian, Action.GUARDS, player)
    else:
        log_in_player_castles(player, player, Action.CLAIMED)
    notify_player(player, Notice.Kind.MEMBERSHIP, "admitted_as", castle=castle)
    # The phone at the door still watches the applicant's own row.
    announce_change(castle.pk, [applicant.pk])
    return place


def _readmit(place: Membership) -> None:
    place.status, place.left_at = Status.ADMITTED, None
    place.save()


def _describe_member(place: Membership, applicant: Player) -> MemberBefore:
    merged = Player.objects.filter(merged_into__in=[place.player, applicant])
    return MemberBefore(
        name=place.player.name,
        privacy=place.player.privacy,
        left_at=(place.left_at or timezone.now()).isoformat() if place.status == Status.LEFT else None,
        invitation_email=place.invitation_email,
        duplicates=[applicant.pk, *merged.values_list("pk", flat=True)],
        last_ids=find_last_ids(place.player),
    )


def _drop_levels(applicant: Player, player: Player) -> Journal:
    """Delete the levels picked at the poster where the member has played, since they would move a rating."""
    journal = Journal()
    for level in applicant.levels.all():
        if starting_levels.has_played(player, level.discipline):
            pending_changes.queue_levels(level.discipline, {applicant.pk: None})
            journal.delete([level])
    return journal
