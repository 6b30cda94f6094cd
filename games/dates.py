"""Turning the date or time given for a game into `played_at`, within the limits on dating it."""

from datetime import date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from castles.models import Castle

PLAYERS_DATE_BACK = timedelta(days=7)
EARLIEST_YEAR = 1400
# A phone's clock may run a little fast.
_CLOCK_SLACK = timedelta(minutes=2)


def resolve_played_at(castle: Castle, given: date | datetime | None, *, any_time_back: bool) -> datetime:
    """Return the moment at which a game was played, in UTC.

    None means now, and a time without a zone is the Castle's. A bare date means noon at the Castle, or now if
    that noon is still to come. Raise ValidationError for the future or, unless `any_time_back`, for a day
    more than `PLAYERS_DATE_BACK` ago.
    """
    now = timezone.now()
    if given is None:
        return now
    if given.year < EARLIEST_YEAR:
        raise ValidationError(
            _("The year %(year)d is too early.") % {"year": given.year}, code="too_long_ago"
        )
    if isinstance(given, datetime):
        moment = given if given.tzinfo else given.replace(tzinfo=castle.zone)
        if moment > now + _CLOCK_SLACK:
            raise _make_future_error()
        moment = min(moment, now)
    elif given > now.astimezone(castle.zone).date():
        raise _make_future_error()
    else:
        moment = min(datetime.combine(given, time(12), castle.zone), now)
    if not any_time_back and castle.day_of(moment) < castle.day_of(now) - PLAYERS_DATE_BACK:
        raise ValidationError(
            _("Players can date a game up to 7 days back. Ask an organizer to enter an older one."),
            code="too_long_ago",
        )
    # In UTC, so that sums and comparisons are in real hours when the clocks change.
    return moment.astimezone(now.tzinfo)


def _make_future_error() -> ValidationError:
    return ValidationError(_("A game cannot be dated in the future."), code="in_the_future")
