"""Who belongs to a Castle."""

from datetime import datetime
from typing import Any, ClassVar, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Player, mark_namesakes
from castles.models.castles import Castle
from core.announcements import Announceable, index_unannounced
from core.staging import Stageable, StageableManager


class MembershipQuerySet(models.QuerySet["Membership"]):
    def admitted(self) -> "MembershipQuerySet":
        return self.filter(status=Membership.Status.ADMITTED)

    def organizers(self) -> "MembershipQuerySet":
        return self.filter(role=Membership.Role.ORGANIZER)

    def without_voice(self) -> "MembershipQuerySet":
        """Return those whose player has no login and no guardian."""
        return self.filter(player__user=None, player__guardian=None)

    def with_voice(self) -> "MembershipQuerySet":
        return self.exclude(player__user=None, player__guardian=None)


MembershipManager = StageableManager.from_queryset(MembershipQuerySet)


class Membership(Stageable, Announceable):
    """A player's place in a Castle. One row is reused through applying, leaving and coming back."""

    class Status(models.TextChoices):
        ASKED = "asked", _("Waiting to be admitted")
        ADMITTED = "admitted", _("Admitted")
        LEFT = "left", pgettext_lazy("no longer a member", "Left")

    class Role(models.TextChoices):
        MEMBER = "member", _("Member")
        ORGANIZER = "organizer", _("Organizer")

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="memberships")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    status = models.CharField(max_length=10, choices=Status)
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    is_junior = models.BooleanField(default=False)
    # The member's own choice: the Castle's public pages show their results with no name.
    is_unnamed = models.BooleanField(default=False, db_default=False)
    # From a member list, for sending a claim link. It is cleared once the player has a login or a guardian.
    invitation_email = models.EmailField(blank=True, default="", db_default="")
    joined_at = models.DateTimeField(null=True, blank=True)
    left_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar["MembershipManager[Self]"] = MembershipManager()

    class Meta:
        indexes = [index_unannounced("applicants_to_announce")]
        constraints = [
            models.UniqueConstraint(fields=["castle", "player"], name="one_membership"),
            models.CheckConstraint(
                condition=models.Q(role="member") | models.Q(role="organizer", status="admitted"),
                name="organizers_are_admitted",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} at {self.castle}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self.player.has_namesake = self.player_id in mark_namesakes(self.player.search_name)

    @property
    def is_organizer(self) -> bool:
        return self.role == self.Role.ORGANIZER

    def covers(self, moment: datetime) -> bool:
        """Return whether the moment's club day is within the player's latest period of membership."""
        day_of = self.castle.day_of
        if self.joined_at is None or day_of(moment) < day_of(self.joined_at):
            return False
        return self.left_at is None or day_of(moment) <= day_of(self.left_at)


class Admission(models.Model):
    """An applicant who was admitted as an existing member, with what an undo needs. It is kept for a week."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="admissions")
    player = models.OneToOneField(Player, models.CASCADE, related_name="admission")
    # The applicant's own row, which is marked as merged into `player`.
    applicant = models.OneToOneField(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # A `people.merge_journal.Journal`.
    moved = models.JSONField()
    # A `people.admissions.MemberBefore`.
    before = models.JSONField()

    def __str__(self) -> str:
        return f"{self.applicant} as {self.player}"
