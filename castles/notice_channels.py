"""The ways to send a notice to someone who is not looking at the site. Each channel is one class.

Web Push is apart, in `push`, because it goes to each of a person's browsers and cannot wait its turn here.
"""

from datetime import timedelta
from typing import Protocol

from allauth.account.models import EmailAddress
from django.conf import settings
from django.template.loader import render_to_string

from accounts.models import Player
from castles.models import Notice
from castles.notice_topics import MAIL
from core.mail import MailOutcome, send_queued_mail


class Channel(Protocol):
    # A notice that is seen within this time is not sent.
    delay: timedelta
    # A notice older than this is not sent.
    time_to_live: timedelta

    def is_wanted_by(self, person: Player) -> bool: ...

    def send(self, notice: Notice) -> bool:
        """Send the notice, and return False to have it tried again. Raise OSError if the channel is down."""


class Mail:
    # Most games are confirmed at the board, and need no mail at all.
    delay = timedelta(minutes=10)
    time_to_live = timedelta(days=1)

    def is_wanted_by(self, person: Player) -> bool:
        return person.wants_mail and bool(settings.EMAIL_URL)

    def send(self, notice: Notice) -> bool:
        address = EmailAddress.objects.filter(user=notice.to.user_id, verified=True).first()
        if address is None:
            return True
        body = render_to_string("castles/notice_mail.txt", {"notice": notice, "site": settings.PUBLIC_URL})
        return send_queued_mail(address.email, str(notice), body) is not MailOutcome.DEFERRED


CHANNELS: dict[str, Channel] = {MAIL: Mail()}
