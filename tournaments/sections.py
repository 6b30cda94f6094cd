"""Adding, changing and deleting a tournament's sections, and the number and dates of their rounds."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any, TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.models import Player
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.notice_kinds import RoundNews
from core.coded_errors import CodedError
from games.dates import EARLIEST_YEAR
from games.models import Game, Schedule, Status
from ratings.engine.disciplines import RANKED
from ratings.models import get_constants
from tournaments.boards import list_players, lock_games
from tournaments.class_limits import clean_level
from tournaments.errors import refuse_coded_errors
from tournaments.locks import lock_tournament, reload_rows
from tournaments.models import LONGEST_NAME, MOST_SECTIONS, Pairing, Round, Section, Tournament
from tournaments.notices import notify_of_round
from tournaments.systems.errors import ErrorCode
from tournaments.systems.mcmahon import McMahon
from tournaments.systems.round_robin import RoundRobin
from tournaments.systems.settings import Scoring

MOST_CLASS_PRIZES = 10
# Dates that are further apart than this are not carried on, since they could run past the calendar.
_MOST_DAYS_APART = 366
# A new section with no stated number of rounds gets those that suit this many entrants.
_USUAL_FIELD = 16


class SectionSettings(TypedDict, total=False):
    """Fields of `Section`, and its rounds. `settings` and `scoring` need only the values that change."""

    name: str
    system_name: str
    rounds: int
    # The date of each round, from round 1 on.
    days: Sequence[date | None]
    settings: dict[str, Any]
    scoring: dict[str, Any]
    tiebreaks: Sequence[str]
    is_any_order: bool
    previous: Section | None
    lowest_level: str
    highest_level: str
    juniors_only: bool
    class_prizes: Sequence[str]
    has_junior_prize: bool


@transaction.atomic
def add_section(*, actor: Player, tournament: Tournament, **settings: Unpack[SectionSettings]) -> Section:
    """Add a section that is like the tournament's first, apart from its limits and `settings`.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError for a bad setting.
    """
    require_organizer(actor, tournament.castle)
    lock_tournament(tournament, actor=actor)
    if tournament.sections.count() >= MOST_SECTIONS:
        message = _("A tournament can have %(most)d sections.") % {"most": MOST_SECTIONS}
        raise ValidationError(message, code="too_many_sections")
    first = tournament.sections.earliest("pk")
    if not first.name:
        first.name = (
            pgettext("name of a section", "Main")
            if settings.get("name") != pgettext("name of a section", "Main")
            else pgettext("name of a section", "First")
        )
        first.save(update_fields=["name"])
    is_alike = settings.get("system_name", first.system_name) == first.system_name
    alike = read_settings(first) if is_alike else SectionSettings()
    unlimited = SectionSettings(name="", lowest_level="", highest_level="", juniors_only=False, previous=None)
    days = SectionSettings(days=list(first.rounds.values_list("day", flat=True)))
    section = save_section(Section(tournament=tournament), alike | unlimited | days | settings)
    log_action(tournament.castle, actor, Action.TOURNAMENT_CHANGED)
    return section


@transaction.atomic
def change_section(*, actor: Player, section: Section, **settings: Unpack[SectionSettings]) -> None:
    """Change a section. New scoring or tie-breaks apply to the rounds already played too.

    Raise PermissionDenied unless the actor is an organizer. Raise ValidationError for a bad setting, for
    fewer rounds than are published, and for a change of system after round 1 is published.
    """
    require_organizer(actor, section.tournament.castle)
    lock_tournament(section.tournament, actor=actor)
    reload_rows(section)
    save_section(section, settings)
    log_action(section.tournament.castle, actor, Action.TOURNAMENT_CHANGED)


@transaction.atomic
def delete_section(*, actor: Player, section: Section) -> None:
    """Delete a section and its entries, for an organizer. It must be unstarted, and not the only one."""
    require_organizer(actor, section.tournament.castle)
    lock_tournament(section.tournament, actor=actor)
    if section.count_published_rounds():
        raise ValidationError(_("A section that has begun cannot be deleted."), code="has_begun")
    if not section.tournament.sections.exclude(pk=section.pk).exists():
        raise ValidationError(_("A tournament needs one section."), code="last_section")
    log_action(section.tournament.castle, actor, Action.TOURNAMENT_CHANGED)
    section.delete()


def read_settings(section: Section) -> SectionSettings:
    """Return the settings that would make another section like this one, without its dates."""
    return SectionSettings(
        name=section.name,
        system_name=section.system_name,
        rounds=section.rounds.count(),
        settings=section.settings,
        scoring=section.scoring,
        tiebreaks=section.tiebreaks,
        is_any_order=section.is_any_order,
        lowest_level=section.lowest_level,
        highest_level=section.highest_level,
        juniors_only=section.juniors_only,
        class_prizes=section.class_prizes,
        has_junior_prize=section.has_junior_prize,
    )


def save_section(section: Section, settings: SectionSettings) -> Section:
    """Check the settings, and store the section and its rounds with them. The caller holds the lock."""
    changes: dict[str, Any] = dict(settings)
    rounds, days = changes.pop("rounds", None), changes.pop("days", ())
    old_shape = _get_shape(section) if section.pk else None
    with refuse_coded_errors():
        if changes.get("system_name", section.system_name) != section.system_name:
            _take_up_system(section, changes["system_name"])
        changes["settings"] = section.settings | changes.get("settings", {})
        changes["scoring"] = section.scoring | changes.get("scoring", {})
        for name, value in changes.items():
            setattr(section, name, value)
        _clean_rules(section)
    _clean_name(section)
    _clean_levels(section)
    section.save()
    if old_shape not in (None, _get_shape(section)):
        if section.count_published_rounds():
            raise ValidationError(
                _("The kind of a section cannot change once it has begun."), code="has_begun"
            )
        discard_draft(section)
    if rounds is None:
        rounds = section.rounds.count() or len(days) or suggest_rounds(section, _USUAL_FIELD)
    set_round_count(section, rounds)
    _set_days(section, days)
    return section


def suggest_rounds(section: Section, entrants: int) -> int:
    """Return the number of rounds that suits a field of this size."""
    settings = section.system.settings_class.from_json(section.settings)
    return section.system.count_rounds(entrants, settings).suggested


def set_round_count(section: Section, count: int) -> None:
    """Add or delete rounds at the end. Added ones carry on the dates, if those are evenly spaced."""
    if count > section.system.most_rounds:
        with refuse_coded_errors():
            raise CodedError(ErrorCode.PAST_ROUND_LIMIT, limit=section.system.most_rounds)
    if count < (fewest := max(section.count_published_rounds(), 1)):
        message = _("The number of rounds cannot be less than %(count)d.") % {"count": fewest}
        raise ValidationError(message, code="too_few_rounds")
    section.rounds.filter(number__gt=count).delete()
    days = list(section.rounds.values_list("day", flat=True))
    known = [day for day in days if day]
    gaps = {later - earlier for earlier, later in pairwise(known)}
    is_even = len(gaps) == 1 and len(known) == len(days) and 0 <= min(gaps).days <= _MOST_DAYS_APART
    gap = gaps.pop() if is_even else None
    Round.objects.bulk_create(
        Round(section=section, number=len(days) + step, day=None if gap is None else known[-1] + step * gap)
        for step in range(1, count - len(days) + 1)
    )


def discard_draft(section: Section) -> None:
    """Delete the pairings of a round that is not yet published. Byes and absences that were given stay."""
    unpublished = section.rounds.exclude(state=Round.State.PUBLISHED)
    Pairing.objects.filter(round__in=unpublished).made_by_pairing().delete()
    unpublished.update(state=Round.State.PLANNED, problem={}, results_digest="")


def _get_shape(section: Section) -> tuple[object, ...]:
    """Return what decides who meets whom over the whole section, and so cannot change after the start."""
    return section.system_name, section.is_any_order, section.settings.get("cycles")


def _take_up_system(section: Section, name: str) -> None:
    """Give the section a system, with that system's defaults."""
    section.system_name, section.settings, section.is_any_order = name, {}, False
    section.tiebreaks = list(section.system.default_tiebreaks)
    if isinstance(section.system, McMahon):
        if not (ranks := RANKED.get(section.tournament.discipline)):
            raise ValidationError(_("McMahon needs ranks, so it is for go and shogi."), code="needs_ranks")
        table = get_constants(section.tournament.discipline).handicap_table
        section.settings = {"giver_moves_first": ranks.worth(ranks.suggest(5, None, table), table) < 0}


def _clean_rules(section: Section) -> None:
    system = section.system
    section.settings = system.settings_class.from_json(section.settings).to_json()
    section.scoring = Scoring.from_json(section.scoring).to_json()
    section.tiebreaks = list(dict.fromkeys(code.strip().upper() for code in section.tiebreaks))
    for code in section.tiebreaks:
        if code not in system.tiebreaks:
            raise CodedError(ErrorCode.UNKNOWN_TIEBREAK, code=code)
    if section.is_any_order and not isinstance(system, RoundRobin):
        raise ValidationError(_("Only a round robin can be played in any order."), code="not_a_round_robin")
    earlier = section.previous
    if earlier and (earlier == section or earlier.tournament.castle_id != section.tournament.castle_id):
        raise ValidationError(_("Choose an earlier tournament of this Castle."), code="bad_previous")


def _clean_name(section: Section) -> None:
    others = section.tournament.sections.exclude(pk=section.pk)
    section.name = clean_title(section.name) if section.name.strip() or others else ""
    if others.filter(name__iexact=section.name).exists():
        raise ValidationError(_("The tournament has a section of that name already."), code="name_taken")


def clean_title(typed: str) -> str:
    """Return the name of a tournament or a section with tidy spaces, or raise ValidationError."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise ValidationError(
            _("Give a name of up to %(most)d characters.") % {"most": LONGEST_NAME}, code="bad_name"
        )
    return name


def _clean_levels(section: Section) -> None:
    description = section.tournament.description
    section.lowest_level = clean_level(description, section.lowest_level)
    section.highest_level = clean_level(description, section.highest_level)
    if len(section.class_prizes) > MOST_CLASS_PRIZES:
        message = _("A section can have %(most)d class prizes.") % {"most": MOST_CLASS_PRIZES}
        raise ValidationError(message, code="too_many_prizes")
    levels = (clean_level(description, level) for level in section.class_prizes)
    section.class_prizes = list(dict.fromkeys(filter(None, levels)))


def _set_days(section: Section, days: Sequence[date | None]) -> None:
    """Date the rounds, and move the games of a published round that is still to be played."""
    for round_, day in zip(section.rounds.all(), days, strict=False):
        if day and not EARLIEST_YEAR <= day.year < 3000:
            message = _("Check the year of round %(round)d.") % {"round": round_.number}
            raise ValidationError(message, code="bad_date")
        if day != round_.day:
            round_.day = day
            round_.save(update_fields=["day"])
            if day:
                _move_games(round_, day)


def _move_games(round_: Round, day: date) -> None:
    """Move the round's unreported games to this day. Those that were to be played at once only move ahead."""
    is_ahead = day > round_.section.tournament.castle.day_of(timezone.now())
    schedules = ["", Schedule.ON_DAY] if is_ahead else [Schedule.ON_DAY]
    games = Game.objects.filter(pairing__round=round_, status=Status.UNREPORTED, schedule__in=schedules)
    moved = Game.objects.filter(pk__in=lock_games(games))
    moved.update(day=day, schedule=Schedule.ON_DAY)
    notify_of_round(round_, list_players(moved), RoundNews.MOVED)
