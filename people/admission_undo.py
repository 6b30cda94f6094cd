"""Undoing an applicant's admission as an existing member, after a wrong tap."""

from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.languages import copy_languages
from accounts.models import Player, pick_stricter_privacy
from castles.access import is_organizer
from castles.admission_records import get_undoable_admissions
from castles.audit_log import Action, log_action
from castles.locks import lock_players_and_castles
from castles.models import Admission, Castle, Membership, Notice
from castles.notices import notify_player
from games.locks import lock_game
from games.models import Game, Statement
from games.newcomer_starts import give_starts
from games.statements import close_statements
from games.status import update_status
from people.admission_rows import list_rows_made_since
from people.admissions import MemberBefore
from people.merge_journal import Journal
from people.merge_rows import separate_players
from transfers.models import Merge

Status = Membership.Status


@transaction.atomic
def undo_admission(*, actor: Player, castle: Castle, player: Player) -> Membership:
    """Take the login or guardian off `player` again, and return the former applicant's own membership.

    The person keeps what they have done since, such as tonight's games. They are an applicant again unless
    they have been paired or have played. An organizer may, and so may the person or their guardian.

    Raise PermissionDenied for anyone else, and Http404 if there is no admission to undo. Raise
    ValidationError if the player has since been merged, made an organizer or taken to another Castle.
    """
    if not (actor.acts_for(player) or is_organizer(actor, castle)):
        raise PermissionDenied(_("Only an organizer of this Castle can do that."))
    admissions = get_undoable_admissions().filter(castle=castle, player=player)
    lock_players_and_castles(player, get_object_or_404(admissions).applicant, also=[castle])
    # Another request may have undone it while this one waited.
    admission = get_object_or_404(admissions)
    applicant, before, place = admission.applicant, admission.before, castle.memberships.get(player=player)
    _require_undoable(admission)

    user, guardian = player.user, player.guardian
    journal = Journal(**admission.moved)
    for label, ids in list_rows_made_since(admission).items():
        journal.rows[label] = sorted({*journal.rows.get(label, []), *ids})
    Merge.objects.filter(Q(kept=player) | Q(duplicate=player), moved__isnull=True).delete()
    player.links.filter(used_at=None).delete()
    separate_players(kept=player, duplicate=applicant, journal=journal)
    applicant.privacy = pick_stricter_privacy(applicant.privacy, player.privacy)
    applicant.user, applicant.guardian, applicant.wants_mail = user, guardian, player.wants_mail
    copy_languages(player, applicant)
    if player.is_newly_recovered:
        applicant.recovered_at = player.recovered_at
    own = _restore_application(admission, place)
    _restore_member(player, place, before)
    applicant.save()
    _close_reports_made_since(admission)
    give_starts(applicant)
    admission.delete()

    actor = applicant if actor == player else actor
    log_action(castle, actor, Action.ADMISSION_UNDONE, player)
    notify_player(applicant, Notice.Kind.MEMBERSHIP, "admission_undone", apart_from=actor, castle=castle)
    return own


def _require_undoable(admission: Admission) -> None:
    player, castle = admission.player, admission.castle
    if player.memberships.organizers().exists():
        raise ValidationError(
            _("They are an organizer. They have to be made an ordinary member first."), code="is_organizer"
        )
    joined = player.memberships.exclude(castle=castle).filter(joined_at__gt=admission.at)
    played = Game.objects.of(player).exclude(castle=castle).filter(played_at__gt=admission.at)
    if joined.exists() or played.exists():
        message = _("They have joined or played at another Castle since, so this can no longer be undone.")
        raise ValidationError(message, code="other_castle")
    if later := player.duplicates.exclude(pk__in=admission.before["duplicates"]).first():
        raise ValidationError(
            _("%(name)s has been merged again since. Undo that first.") % {"name": later}, code="merged_again"
        )


def _close_reports_made_since(admission: Admission) -> None:
    """Close the person's open reports on the games that stay with the member, who never made them."""
    member, since = admission.player, admission.at
    reports = Statement.objects.filter(is_open=True, player=member, at__gte=since)
    for game in Game.objects.filter(pk__in=reports.values("game")).select_related("castle"):
        lock_game(game)
        close_statements(game, player=member, at__gte=since)
        update_status(game, None)


def _restore_application(admission: Admission, place: Membership) -> Membership:
    """Return the applicant's membership, which is an application again unless they have used their place."""
    applicant = admission.applicant
    own = admission.castle.memberships.get(player=applicant)
    if place.status == Status.LEFT:
        own.status, own.joined_at, own.left_at = Status.LEFT, admission.at, place.left_at
    elif Game.objects.of(applicant).exists() or applicant.entries.exists():
        own.status, own.joined_at = Status.ADMITTED, admission.at
    own.save()
    return own


def _restore_member(player: Player, place: Membership, before: MemberBefore) -> None:
    """Put the member back as they were, except that their privacy is not loosened."""
    player.name, player.user, player.guardian, player.recovered_at = before["name"], None, None, None
    player.privacy = pick_stricter_privacy(player.privacy, before["privacy"])
    player.wants_mail = player.handicaps_from_rating = False
    player.language = player.browser_language = ""
    player.save()
    # Only the person can have asked another Castle to take the member back.
    player.memberships.filter(status=Status.ASKED).update(status=Status.LEFT)
    place.refresh_from_db()
    place.invitation_email = before["invitation_email"]
    place.left_at = datetime.fromisoformat(before["left_at"]) if before["left_at"] else None
    place.status = Status.LEFT if place.left_at else Status.ADMITTED
    place.save()
