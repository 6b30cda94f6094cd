"""Reminding entrants of a round on the evening before it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from castles.locks import block_merges
from castles.models import Notice
from castles.notice_kinds import RoundNews
from games.models import Schedule, Status
from tournaments.models import Round
from tournaments.notices import notify_of_round

# In the Castle's time zone. A reminder that is due later than this would wake people up.
REMINDER_HOURS = range(17, 22)


def remind_of_tomorrows_rounds() -> None:
    """Tell each entrant who plays tomorrow, once for each section. Only one caller may run at a time."""
    now = timezone.now()
    rounds = Round.objects.filter(
        day__range=(now.date(), now.date() + timedelta(days=2)),
        section__is_any_order=False,
        section__tournament__castle__is_closed=False,
        section__tournament__castle__is_suspended=False,
    )
    for round_ in rounds.select_related("section__tournament__castle"):
        local = now.astimezone(round_.section.tournament.castle.zone)
        if local.hour in REMINDER_HOURS and round_.day == local.date() + timedelta(days=1):
            _remind_of_round(round_, since=local.replace(hour=0, minute=0))


@transaction.atomic
def _remind_of_round(round_: Round, since: datetime) -> None:
    block_merges(round_.section.tournament.castle)
    reminded = Notice.objects.filter(round__section=round_.section, outcome=RoundNews.TOMORROW, at__gte=since)
    players = _get_expected_players(round_).exclude(pk__in=reminded.values("player"))
    notify_of_round(round_, players.select_related("guardian"), RoundNews.TOMORROW)


def _get_expected_players(round_: Round) -> QuerySet[Player]:
    """Return the members who have a game in the round or, before it is published, are to be paired."""
    entrants = round_.section.entrants.filter(last_round=None, first_round__lte=round_.number)
    if round_.is_published:
        boards = round_.pairings.filter(game__status=Status.UNREPORTED, game__schedule=Schedule.ON_DAY)
        entrants = entrants.filter(Q(pk__in=boards.values("first")) | Q(pk__in=boards.values("second")))
    else:
        # A draft's bye is no absence: only arbiters know of it, and it can still change.
        absences = round_.pairings.exclude(pk__in=round_.pairings.made_by_pairing())
        entrants = entrants.exclude(pk__in=absences.values("first"))
    members = round_.section.tournament.castle.memberships.admitted()
    return Player.objects.filter(pk__in=entrants.values("player")).filter(pk__in=members.values("player"))
