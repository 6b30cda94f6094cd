"""Making, copying, changing and deleting a tournament, and naming its arbiters. All are for organizers."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open, require_organizer
from castles.audit_log import Action, log_action
from castles.disciplines import require_played_at
from castles.locks import block_merges
from castles.models import Castle
from castles.notice_kinds import NoticeKind
from castles.notices import notify_player, notify_readers
from games.details import clean_details
from games.event_titles import set_event_title
from games.models import Arbiter, Game, Panel, Schedule
from games.permissions import require_members
from games.speeds import set_speed
from ratings.engine.disciplines import Odds
from ratings.errors import as_validation_error
from tournaments.boards import drop_games, list_players
from tournaments.locks import lock_tournament
from tournaments.models import MOST_SECTIONS, Section, Tournament
from tournaments.sections import SectionSettings, clean_title, read_settings, save_section
from tournaments.systems.keizer import Keizer


class TournamentSettings(TypedDict, total=False):
    name: str
    speed: str
    board_size: int | None
    takes_entries: bool
    arbiters: Collection[Player]


@transaction.atomic
def create_tournament(
    *,
    actor: Player,
    castle: Castle,
    discipline: str | None = None,
    sections: Sequence[SectionSettings] = (),
    **settings: Unpack[TournamentSettings],
) -> Tournament:
    """Make a tournament with these sections, or with one Swiss.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError for a bad setting or a closed
    Castle.
    """
    require_organizer(actor, castle)
    block_merges(castle, actor)
    require_open(castle)
    panel = Panel.objects.create(castle=castle)
    tournament = Tournament(castle=castle, discipline=require_played_at(castle, discipline), panel=panel)
    _save_tournament(actor, tournament, settings)
    if len(sections) > MOST_SECTIONS:
        message = _("A tournament can have %(most)d sections.") % {"most": MOST_SECTIONS}
        raise ValidationError(message, code="too_many_sections")
    if len(sections) > 1 and not all(each.get("name", "").strip() for each in sections):
        raise ValidationError(_("Give each section a name."), code="bad_name")
    for each in sections or [SectionSettings()]:
        save_section(Section(tournament=tournament), SectionSettings(system_name="swiss") | each)
    log_action(castle, actor, Action.TOURNAMENT_MADE)
    return tournament


def copy_tournament(
    *, actor: Player, original: Tournament, name: str, days: Sequence[date | None] = ()
) -> Tournament:
    """Make a tournament with the original's sections, settings and arbiters, and no entrants.

    A Keizer starts in the original's final order. Permissions and errors are those of `create_tournament`.
    """
    sections = [
        read_settings(each)
        | SectionSettings(days=days, previous=each if isinstance(each.system, Keizer) else None)
        for each in original.sections.all()
    ]
    members = original.castle.memberships.admitted().values("player")
    return create_tournament(
        actor=actor,
        castle=original.castle,
        discipline=original.discipline,
        sections=sections,
        name=name,
        speed=original.speed,
        board_size=original.board_size,
        takes_entries=original.takes_entries,
        arbiters=[each.player for each in original.panel.arbiters.filter(player__in=members)],
    )


@transaction.atomic
def change_tournament(
    *, actor: Player, tournament: Tournament, **settings: Unpack[TournamentSettings]
) -> None:
    """Change a tournament. A new board size applies to the rounds that are published from now on.

    A new speed applies to all of its games, except one that was given a speed of its own.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError for a bad setting.
    """
    require_organizer(actor, tournament.castle)
    lock_tournament(tournament, actor=actor)
    old_speed = Tournament.objects.values_list("speed", flat=True).get(pk=tournament.pk)
    _save_tournament(actor, tournament, settings)
    games = Game.objects.filter(panel=tournament.panel_id)
    if tournament.speed != old_speed:
        set_speed(games.filter(speed__in=[old_speed, ""]), tournament.speed)
    set_event_title(games, tournament.name)
    log_action(tournament.castle, actor, Action.TOURNAMENT_CHANGED)


@transaction.atomic
def delete_tournament(*, actor: Player, tournament: Tournament) -> None:
    """Delete a tournament. Its reported games stay, as ordinary games with its name on them.

    Those who had a game still to play are told. Raise PermissionDenied unless the actor is an organizer.
    """
    castle = tournament.castle
    require_organizer(actor, castle)
    lock_tournament(tournament, actor=actor)
    log_action(castle, actor, Action.TOURNAMENT_DELETED)
    is_to_come = Q(schedule=Schedule.ANY_DAY) | Q(day__gte=castle.day_of(timezone.now()))
    for player in list_players(Game.objects.owed().filter(is_to_come, panel=tournament.panel_id)):
        notify_player(player, NoticeKind.TOURNAMENT, "deleted", apart_from=actor, castle=castle)
    remove_tournament(tournament)


def remove_tournament(tournament: Tournament) -> None:
    """Delete the tournament and its unreported games. The caller checks permission and holds the lock."""
    drop_games(Game.objects.filter(panel=tournament.panel_id))
    tournament.panel.delete()


def _save_tournament(actor: Player, tournament: Tournament, settings: TournamentSettings) -> None:
    for name, value in settings.items():
        if name != "arbiters":
            setattr(tournament, name, value)
    tournament.name = clean_title(tournament.name)
    tournament.speed = clean_details({"speed": tournament.speed})["speed"]
    with as_validation_error("bad_terms"):
        tournament.description.checked(Odds(board_size=tournament.board_size))
    tournament.save()
    if "arbiters" in settings:
        _set_arbiters(actor, tournament, set(settings["arbiters"]))


def _set_arbiters(actor: Player, tournament: Tournament, players: set[Player]) -> None:
    arbiters = tournament.panel.arbiters
    arbiters.exclude(player__in=players).delete()
    new = [*players - {each.player for each in arbiters.select_related("player")}]
    require_members(tournament.castle, new)
    for player in new:
        if not player.has_login:
            raise ValidationError(_("%(name)s has no login.") % {"name": player}, code="no_login")
    Arbiter.objects.bulk_create(Arbiter(panel=tournament.panel, player=player) for player in new)
    notify_readers(new, NoticeKind.TOURNAMENT, "arbiter", apart_from=actor, castle=tournament.castle)
