"""Tournaments, their sections, entrants and rounds, each round's pairings, and players' federation ids."""

import secrets
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Player
from castles.models import Castle, Discipline
from games.details import Speed
from games.models import Game, Panel, Schedule, Status
from ratings.engine.disciplines import DESCRIPTIONS, Description
from tournaments.systems import get_system
from tournaments.systems.base import System
from tournaments.systems.outcomes import Outcome

LONGEST_NAME = 200
MOST_SECTIONS = 20


def draw_lot() -> int:
    return secrets.randbelow(2**31)


def toss_coin() -> bool:
    return bool(secrets.randbelow(2))


class Tournament(models.Model):
    """A named competition of one Castle and discipline. It has at least one section."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="tournaments")
    discipline = models.CharField(max_length=10, choices=Discipline)
    name = models.CharField(max_length=LONGEST_NAME)
    speed = models.CharField(max_length=5, choices=Speed, blank=True)
    board_size = models.PositiveSmallIntegerField(null=True, blank=True)
    # Whether members may enter themselves. An arbiter can always enter them.
    takes_entries = models.BooleanField(default=True)
    panel = models.OneToOneField(Panel, models.CASCADE, related_name="tournament")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def description(self) -> Description:
        return DESCRIPTIONS[self.discipline]


class Section(models.Model):
    """Entrants who are paired and ranked together, under one system."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="sections")
    # It may be empty while the tournament has no other section.
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # One of `systems.SYSTEMS`. The next two are the JSON of its `Settings` and of a `Scoring`.
    system_name = models.CharField(max_length=30)
    settings = models.JSONField(default=dict, blank=True)
    scoring = models.JSONField(default=dict, blank=True)
    tiebreaks = models.JSONField(default=list, blank=True)
    # For a round robin: every board is open from the start.
    is_any_order = models.BooleanField(default=False)
    # For a Keizer: the section whose final order is the first order here.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # Who may enter, as a rating or a rank in text. See `tournaments.class_limits`.
    lowest_level = models.CharField(max_length=10, blank=True)
    highest_level = models.CharField(max_length=10, blank=True)
    juniors_only = models.BooleanField(default=False)
    # The highest level of each class that has a prize, written in the same way.
    class_prizes = models.JSONField(default=list, blank=True)
    has_junior_prize = models.BooleanField(default=False)
    # Set when a file gave the starting numbers, so that pairing round 1 does not work them out again.
    keeps_starting_numbers = models.BooleanField(default=False)
    lot = models.PositiveIntegerField(default=draw_lot)
    top_seed_moves_first = models.BooleanField(default=toss_coin)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["tournament", "name"], name="one_section_of_a_name")]

    def __str__(self) -> str:
        return f"{self.tournament}: {self.name}" if self.name else str(self.tournament)

    def get_absolute_url(self) -> str:
        return reverse("section", args=[self.pk])

    @property
    def system(self) -> System[Any]:
        return get_system(self.system_name)

    def count_published_rounds(self) -> int:
        """Return the number of the last published round, or 0. Rounds are published in order."""
        return self.rounds.filter(state=Round.State.PUBLISHED).count()

    def find_next_round(self) -> "Round | None":
        """Return the first round that is not published, or None."""
        return self.rounds.exclude(state=Round.State.PUBLISHED).first()


class Entrant(models.Model):
    """A player in a section, from `first_round` on."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    first_round = models.PositiveSmallIntegerField(default=1)
    # The round after which they withdrew, or null.
    last_round = models.PositiveSmallIntegerField(null=True, blank=True)
    # The next four are only for arbiters and exports. The starting number is 0 until round 1 is paired.
    starting_number = models.PositiveIntegerField(default=0)
    # The number given for this tournament, such as a federation's rating. It is never a Rookery rating.
    rating = models.SmallIntegerField(null=True, blank=True)
    # Their Rookery rating when they were seeded, if the whole Castle could see it. It is never exported.
    seen_rating = models.SmallIntegerField(null=True, blank=True)
    # Added to their McMahon start.
    correction = models.SmallIntegerField(default=0)
    # Their final place in `Section.previous`, as it stood when they were seeded.
    previous_place = models.PositiveSmallIntegerField(null=True, blank=True)
    # The rank stated for this tournament, such as "5k".
    rank = models.CharField(max_length=3, blank=True)
    # Nobody stated the rank. It came from what the Castle may see, and is worked out again at seeding.
    is_rank_derived = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["section", "player"], name="entered_once")]

    def __str__(self) -> str:
        return str(self.player)

    def get_absolute_url(self) -> str:
        return reverse("entrant", args=[self.pk])

    @property
    def has_withdrawn(self) -> bool:
        return self.last_round is not None

    @property
    def seeding_number(self) -> int | None:
        """The number that seeds them, and puts them in a class."""
        return self.seen_rating if self.rating is None else self.rating


class Round(models.Model):
    """One round of a section. A section has a row for each of its rounds from the start."""

    class State(models.TextChoices):
        PLANNED = "planned"
        # It waits for `tasks.pair_queued_rounds`.
        QUEUED = "queued"
        # Only arbiters see its pairings.
        DRAFT = "draft"
        PUBLISHED = "published"

    section = models.ForeignKey(Section, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    day = models.DateField(null=True, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    # What the arbiter has decided for the draft. A pair is two entrants' ids.
    forbidden_pairs = models.JSONField(default=list, blank=True)
    allows_rematches = models.BooleanField(default=False)
    # Why the system could not pair it: the name of an `ErrorCode`, and its values.
    problem = models.JSONField(default=dict, blank=True)
    # A digest of the results that the system paired it on, to tell when a correction has outdated the draft.
    results_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["state"], name="rounds_by_state")]
        constraints = [models.UniqueConstraint(fields=["section", "number"], name="one_round_of_a_number")]

    def __str__(self) -> str:
        return _("Round %(round)d") % {"round": self.number}

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.section_id, self.number])

    @property
    def is_published(self) -> bool:
        return self.state == self.State.PUBLISHED


class PairingQuerySet(models.QuerySet["Pairing"]):
    def of(self, *entrants: Entrant) -> "PairingQuerySet":
        return self.filter(Q(first__in=entrants) | Q(second__in=entrants))

    def published(self) -> "PairingQuerySet":
        return self.filter(round__state=Round.State.PUBLISHED)

    def to_arrange(self) -> "PairingQuerySet":
        """Keep those whose game is unplayed and has no date: postponed, or to be played in any order."""
        return self.filter(game__schedule=Schedule.ANY_DAY, game__status=Status.UNREPORTED)

    def made_by_pairing(self) -> "PairingQuerySet":
        """Leave out the byes and absences that can be given before a round is paired."""
        return self.filter(outcome__in=[each for each in Outcome if each.is_from_pairing])


class Pairing(models.Model):
    """One board of a round: two entrants, or one who has a bye or is absent. Pages call it a board."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="pairings")
    # `first` is to move first.
    first = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entrant, models.CASCADE, null=True, blank=True, related_name="+")
    # The board's number in the room, once it is published. It is 0 for one entrant alone.
    number = models.PositiveIntegerField(default=0)
    # An `Outcome`. A confirmed game overrides it, so read outcomes through `snapshots.read_board`.
    outcome = models.CharField(max_length=20, default=Outcome.NO_RESULT.value)
    # The ranks of handicap that `first` receives. It is negative if `first` gives them.
    handicap = models.SmallIntegerField(default=0)
    # Chosen by the arbiter, and kept when the rest of the draft is paired again.
    is_fixed = models.BooleanField(default=False)
    # Null in a draft, and for a board that was never going to be played.
    game = models.OneToOneField(Game, models.SET_NULL, null=True, blank=True, related_name="pairing")

    objects = PairingQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=~Q(first=F("second")), name="two_entrants"),
            models.UniqueConstraint(fields=["round", "second"], name="second_once_a_round"),
            models.UniqueConstraint(
                fields=["round", "first"], condition=Q(second__isnull=False), name="first_once_a_round"
            ),
            models.UniqueConstraint(
                fields=["round", "first"], condition=Q(second=None), name="alone_once_a_round"
            ),
        ]

    def __str__(self) -> str:
        return " – ".join(map(str, self.entrants))

    @property
    def entrants(self) -> list[Entrant]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def players(self) -> list[Player]:
        return [entrant.player for entrant in self.entrants]


class FederationId(models.Model):
    """A player's number at a federation. It recognises them in files, and goes into exports."""

    class Federation(models.TextChoices):
        FIDE = "fide", "FIDE"
        NATIONAL = "national", gettext_lazy("National federation")
        EGD = "egd", "EGD"
        FESA = "fesa", "FESA"

    player = models.ForeignKey(Player, models.CASCADE, related_name="federation_ids")
    federation = models.CharField(max_length=10, choices=Federation)
    number = models.CharField(max_length=20)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["player", "federation"], name="one_id_a_federation")]

    def __str__(self) -> str:
        return f"{self.get_federation_display()} {self.number}"
