"""A Castle, and the installation's own settings."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.names import LONGEST_NAME
from core.languages import list_languages
from core.staging import Stageable

DAY_ENDS_AT = timedelta(hours=5)


class Discipline(models.TextChoices):
    CHESS = "chess", _("Chess")
    GO = "go", _("Go")
    SHOGI = "shogi", _("Shogi")


def only_chess() -> list[str]:
    """Return the default for `Castle.disciplines`. Migrations refer to it by this name."""
    return [Discipline.CHESS.value]


class Castle(Stageable):
    """A club that meets in person."""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=LONGEST_NAME)
    time_zone = models.CharField(max_length=64, default="UTC")
    # For what has no single reader, such as the TV and the poster.
    language = models.CharField(max_length=10, choices=list_languages, default="en-gb", db_default="en-gb")
    disciplines = models.JSONField(default=only_chess)
    # Ranks taken off each suggested handicap.
    handicap_reduction = models.PositiveSmallIntegerField(default=0)
    rates_small_boards = models.BooleanField(default=False)
    has_ladder = models.BooleanField(default=False)
    # The rating list calls a member active for this many months after a counted game.
    active_months = models.PositiveSmallIntegerField(default=12, db_default=12)
    # The month, from 1 to 12, in which each yearly season begins.
    season_month = models.PositiveSmallIntegerField(default=1, db_default=1)
    # Set by the host. The Castle's games are kept, but are not rated until it is restored.
    is_suspended = models.BooleanField(default=False)
    # Set by an organizer. The Castle keeps its history, and takes no new members, nights, games or imports.
    is_closed = models.BooleanField(default=False)
    # An organizer has put the checklist away before the first night.
    hides_checklist = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("castle", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def main_discipline(self) -> str:
        return str(self.disciplines[0])

    def day_of(self, moment: datetime) -> date:
        """Return the club day of a moment. It ends at 05:00 local time, so 00:20 is the day before."""
        return (moment.astimezone(self.zone) - DAY_ENDS_AT).date()

    def end_of(self, day: date) -> datetime:
        """Return the moment at which this club day ends."""
        return datetime.combine(day, time(), self.zone) + timedelta(days=1) + DAY_ENDS_AT


def get_suspended_castle_ids() -> set[int]:
    return set(Castle.objects.filter(is_suspended=True).values_list("pk", flat=True))


class Installation(models.Model):
    """The settings that the host can change on the site. There is one row at most."""

    anyone_may_found = models.BooleanField(default=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_installation")]

    def __str__(self) -> str:
        return "This installation"
