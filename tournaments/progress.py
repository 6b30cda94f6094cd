"""How far tournaments have got, with their dates and sizes, for lists that read no standings."""

from typing import Any

from django.db import models
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.utils.translation import gettext_lazy as _

from games.models import Status
from tournaments.models import Entrant, Pairing, Round, Tournament
from tournaments.standings_cache import UNDECIDED


class Stage(models.IntegerChoices):
    """In the order of a Castle's list."""

    OPEN = 1, _("Open for entries")
    UNDER_WAY = 2, _("Under way")
    # It has not begun, and only an arbiter can enter players.
    PLANNED = 3, _("Not yet begun")
    FINISHED = 4, _("Finished")
    # Its Castle closed before the last result.
    NOT_FINISHED = 5, _("Not finished")


def annotate_stages(tournaments: QuerySet[Tournament]) -> QuerySet[Any]:
    """Return the tournaments with `stage`, `first_day`, `last_day` and `size`, by stage and latest first."""
    rounds = Round.objects.filter(section__tournament=OuterRef("pk"))
    days = rounds.exclude(day=None).values("day")
    open_boards = _get_open_boards().filter(round__section__tournament=OuterRef("pk"))
    has_begun = Exists(rounds.filter(state=Round.State.PUBLISHED))
    has_more = Exists(rounds.exclude(state=Round.State.PUBLISHED)) | Exists(open_boards)
    entrants = Entrant.objects.filter(section__tournament=OuterRef("pk")).order_by()
    sizes = entrants.values("section__tournament").annotate(size=Count("player", distinct=True))
    return tournaments.annotate(
        stage=Case(
            When(Q(castle__is_closed=True) & (~has_begun | has_more), then=Stage.NOT_FINISHED.value),
            When(~has_begun & Q(takes_entries=True), then=Stage.OPEN.value),
            When(~has_begun, then=Stage.PLANNED.value),
            When(has_more, then=Stage.UNDER_WAY.value),
            default=Stage.FINISHED.value,
        ),
        first_day=Subquery(days.order_by("day")[:1]),
        last_day=Subquery(days.order_by("-day")[:1]),
        size=Subquery(sizes.values("size")),
    ).order_by("stage", F("last_day").desc(nulls_first=True), "-pk")


def annotate_finished(rounds: QuerySet[Round]) -> QuerySet[Any]:
    """Return the rounds with `is_finished`: published, and with every board decided."""
    has_open_boards = Exists(_get_open_boards().filter(round=OuterRef("pk")))
    return rounds.annotate(is_finished=Q(~has_open_boards, state=Round.State.PUBLISHED))


def _get_open_boards() -> QuerySet[Pairing]:
    return Pairing.objects.filter(outcome__in=UNDECIDED).exclude(game__status=Status.CONFIRMED)
