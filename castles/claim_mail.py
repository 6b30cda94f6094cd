"""E-mailing claim links to members with no login, and the addresses that they go to."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.rate_limits import CLAIM_MAILS
from castles.access import require_organizer
from castles.access_links import find_link_obstacle, get_unused_links
from castles.audit_log import Action, log_action
from castles.claim_codes import CODE_LENGTH, LIFETIME, get_unclaimed_memberships, issue_claim_codes
from castles.locks import lock_castle, lock_player
from castles.models import AccessLink, Castle, Membership, new_code
from core.bulk import pack_ids
from core.hashing import make_digest
from core.mail import MailOutcome, send_queued_mail
from core.wording import format_count

logger = logging.getLogger(__name__)

MAIL = AccessLink.Channel.MAIL
_DAY = timedelta(days=1)


class Message(NamedTuple):
    subject: str
    body: str


def write_claim_message(castle: Castle, player: Player, url: str, expires_at: datetime) -> Message:
    """Return the mail in the Castle's language, since its reader has no login to choose one with."""
    with translation.override(castle.language):
        words = {
            "castle": castle.name,
            "name": player.name,
            "url": url,
            "day": date_format(expires_at.astimezone(castle.zone), "LONG_DATE_FORMAT"),
        }
        body = _(
            "%(castle)s keeps its results and ratings in Rookery. Open this link on your phone to get the "
            "games of %(name)s. A parent can use it for a child.\n\n%(url)s\n\n"
            "It works once, until %(day)s. Do not pass it on."
        )
        return Message(_("Your games at %(castle)s") % words, body % words)


@transaction.atomic
def set_invitation_email(*, actor: Player, membership: Membership, email: str) -> None:
    """Set or clear the address of a member with no login or guardian. A link mailed to the old one stops.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError for any other member or a bad
    address.
    """
    lock_castle(membership.castle)
    require_organizer(actor, membership.castle)
    lock_player(player := membership.player)
    if player.has_voice:
        raise ValidationError(_("This player has a login or a guardian already."), code="has_voice")
    if email:
        validate_email(email)
    if (
        player.memberships.filter(pk=membership.pk)
        .exclude(invitation_email=email)
        .update(invitation_email=email)
    ):
        player.links.filter(castle=membership.castle, channel=MAIL, used_at=None).delete()
        log_action(membership.castle, actor, Action.EMAIL_CHANGED, player)
    membership.invitation_email = email


@transaction.atomic
def queue_claim_mails(
    *, actor: Player, castle: Castle, player_ids: Collection[int], site: str
) -> list[Membership]:
    """Have the worker mail a link to each of these members who can get one, and return them.

    Those with no address are left out, and so are those who were sent one in the last day. `site` is the
    start of the link. Raise PermissionDenied unless the actor is an organizer, and ValidationError if mail is
    not set up, the Castle is suspended, or the actor would pass the limit CLAIM_MAILS.
    """
    lock_castle(castle)
    require_organizer(actor, castle)
    if not settings.EMAIL_URL:
        raise ValidationError(_("This site cannot send e-mail. Its host can set that up."), code="no_mail")
    if castle.is_suspended:
        raise ValidationError(_("A suspended Castle cannot send e-mail."), code="castle_suspended")
    today = _get_mails_of_last_day()
    members = get_unclaimed_memberships(castle).filter(player__in=pack_ids(player_ids))
    members = members.exclude(invitation_email="").exclude(player__in=today.values("player"))
    chosen = list(members.values_list("player", flat=True))
    if not CLAIM_MAILS.allows(actor.pk, len(chosen)):
        message = _("Nothing was sent. One organizer can have %(most)s links e-mailed in a day.")
        raise ValidationError(message % {"most": format_count(CLAIM_MAILS.most)}, code="too_many_mails")
    codes = issue_claim_codes(actor=actor, castle=castle, player_ids=chosen, channel=MAIL, mail_site=site)
    CLAIM_MAILS.count(actor.pk, len(codes))
    return [each.membership for each in codes]


def get_owed_mails() -> QuerySet[AccessLink]:
    """Return the links that wait for the worker. One that could not be sent for a day is given up."""
    return _get_mails_of_last_day().filter(used_at=None).exclude(mail_site="")


def get_failed_mails() -> QuerySet[AccessLink]:
    return get_unused_links().filter(channel=MAIL, mailed_at=None).exclude(pk__in=get_owed_mails())


def send_owed_mails() -> None:
    """Send each link that is owed. Only one caller may run at a time, or a link could be sent twice."""
    for link in list(get_owed_mails().select_related("castle", "player", "issued_by").order_by("pk")):
        row = AccessLink.objects.filter(pk=link.pk, used_at=None)
        member = Membership.objects.admitted().filter(castle=link.castle_id, player=link.player_id).first()
        if not (member and member.invitation_email) or find_link_obstacle(
            link.issued_by, link.player, link.kind
        ):
            row.delete()
            continue
        # No secret is stored, so the link gets a new one now.
        code = new_code(CODE_LENGTH)
        if not row.update(digest=make_digest(code)):
            continue
        url = link.mail_site + reverse("redeem_link", args=[code])
        subject, body = write_claim_message(member.castle, link.player, url, link.expires_at)
        try:
            outcome = send_queued_mail(member.invitation_email, subject, body)
        except OSError as error:
            logger.error("Could not mail a claim link, and will try again: %s", error)
            return
        if outcome is MailOutcome.SENT:
            row.update(mail_site="", mailed_at=timezone.now())
        elif outcome is MailOutcome.REFUSED:
            row.update(mail_site="")


def _get_mails_of_last_day() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(channel=MAIL, expires_at__gt=timezone.now() + LIFETIME - _DAY)
