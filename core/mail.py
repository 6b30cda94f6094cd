"""Sending one mail from a queue, and telling whether it is worth another try."""

import logging
from enum import Enum, auto
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)

# SMTP's replies for "not now", such as a rate limit or a full mailbox.
_TEMPORARY_CODES = range(400, 500)


class MailOutcome(Enum):
    SENT = auto()
    DEFERRED = auto()
    REFUSED = auto()


def send_queued_mail(address: str, subject: str, body: str) -> MailOutcome:
    """Return what the server made of the mail.

    Raise OSError if the server is down. The caller should then stop, since each try waits for its time-out.
    """
    try:
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{subject}", body, None, [address])
    except SMTPRecipientsRefused as error:
        return _read_refusal([code for code, _reason in error.recipients.values()])
    except SMTPDataError as error:
        return _read_refusal([error.smtp_code])
    except ValueError:
        logger.warning("A mail's address or subject cannot be sent.")
        return MailOutcome.REFUSED
    return MailOutcome.SENT


def _read_refusal(codes: list[int]) -> MailOutcome:
    # The server's reason is not logged, because it may have the address.
    logger.warning("The mail server did not take a mail: %s", codes)
    return MailOutcome.DEFERRED if any(code in _TEMPORARY_CODES for code in codes) else MailOutcome.REFUSED
