"""Entering, withdrawing, and saying which rounds an entrant will miss.

A player or their guardian does these for the player. Whoever may run the tournament does them for anyone.
"""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_family_ids, require_open
from castles.audit_log import Action, log_action
from castles.notice_kinds import NoticeKind, RoundNews
from castles.notices import notify_player
from core.coded_errors import CodedError
from games.models import Game, Schedule, Status
from games.permissions import match_own_games, require_members
from tournaments.access import OWN_GAME_REFUSAL, may_run, require_may_run
from tournaments.boards import drop_games, lock_games
from tournaments.class_limits import clean_number, clean_rank, list_junior_ids, require_within_limits
from tournaments.errors import refuse_coded_errors
from tournaments.locks import lock_tournament, reload_rows
from tournaments.models import Entrant, Pairing, Round, Section
from tournaments.notices import notify_of_new_games, notify_of_round
from tournaments.round_robins import schedule_owed_games
from tournaments.seeding import note_seen_levels, number_latecomers
from tournaments.standings_cache import get_table
from tournaments.systems.errors import ErrorCode
from tournaments.systems.outcomes import Outcome
from tournaments.systems.round_robin import RoundRobin

# What can be given for a round before it is paired. Players themselves can choose only the first.
ABSENCES = Outcome.REQUESTED_BYE, Outcome.ABSENCE, Outcome.CLUB_DUTY, Outcome.FULL_POINT_BYE
LARGEST_CORRECTION = 10


class EntryDetails(TypedDict, total=False):
    """What is stated about an entrant. Players can state only their rank, and only when they enter."""

    rating: int | None
    rank: str
    correction: int


@transaction.atomic
def enter_players(
    *, actor: Player, section: Section, players: Sequence[Player], **details: Unpack[EntryDetails]
) -> list[Entrant]:
    """Enter these members from the next round on, and return their entrants. Entering twice changes nothing.

    One who has withdrawn comes back. Raise PermissionDenied for anyone who may not, and for players while the
    tournament takes no entries. Raise ValidationError if the section is over, full or not open to one of
    them, or one is in another section.
    """
    tournament = section.tournament
    # A late entry in any order gives everyone a new game.
    audience = [] if section.is_any_order else [actor, *players]
    lock_tournament(tournament, *audience, actor=actor)
    reload_rows(section)
    if not may_run(actor, tournament):
        if not all(map(actor.acts_for, players)) or details.keys() - {"rank"}:
            require_may_run(actor, tournament)
        if not tournament.takes_entries:
            raise PermissionDenied(_("This tournament takes entries only through its organizer."))
    require_open(tournament.castle)
    require_members(tournament.castle, list(players))
    entrants = {each.player: each for each in _find_entrants(section, players)}
    joining = [
        player
        for player in dict.fromkeys(players)
        if player not in entrants or entrants[player].has_withdrawn
    ]
    if not joining:
        return [entrants[player] for player in players]
    published = section.count_published_rounds()
    if not section.find_next_round() and (not section.is_any_order or get_table(section).is_finished):
        raise ValidationError(
            _("The last round has been paired, so it is too late to enter."), code="too_late"
        )

    new = [
        Entrant(section=section, player=each, first_round=published + 1)
        for each in joining
        if each not in entrants
    ]
    if section.entrants.count() + len(new) > section.system.most_entrants:
        with refuse_coded_errors():
            raise CodedError(ErrorCode.TOO_MANY_ENTRANTS, limit=section.system.most_entrants)
    _save_new_entrants(section, new, details)
    for entrant in (entrants[player] for player in joining if player in entrants):
        _set_details(entrant, details)
        require_within_limits(entrant, section, is_junior=entrant.player_id in list_junior_ids(section))
        entrant.last_round = None
        entrant.save()
    for player in joining:
        log_action(tournament.castle, actor, Action.ENTERED, player)
    if published and isinstance(section.system, RoundRobin):
        withdraw_former_members(section)
        schedule_owed_games(section)
        notify_of_new_games(section.rounds.filter(number__gt=published), apart_from=actor)
    entrants = {each.player: each for each in _find_entrants(section, players)}
    return [entrants[player] for player in players]


@transaction.atomic
def change_entry(*, actor: Player, entrant: Entrant, **details: Unpack[EntryDetails]) -> None:
    """Change what is stated about an entrant. After round 1 is published, their starting number stays.

    Raise PermissionDenied unless the actor may run the tournament, and ValidationError for a bad value.
    """
    tournament = entrant.section.tournament
    require_may_run(actor, tournament)
    lock_tournament(tournament, actor)
    reload_rows(entrant)
    _set_details(entrant, details)
    entrant.save()
    log_action(tournament.castle, actor, Action.ENTRY_CHANGED, entrant.player)


@transaction.atomic
def withdraw_entrant(*, actor: Player, entrant: Entrant) -> None:
    """Take the entrant out of every round that is not yet published. See `record_withdrawal`.

    Raise PermissionDenied for anyone but the player, their guardian and those who may run the tournament,
    and for an arbiter who could win a game by it.
    """
    tournament = entrant.section.tournament
    if not actor.acts_for(entrant.player):
        require_may_run(actor, tournament)
    lock_tournament(tournament, actor=actor)
    reload_rows(entrant)
    player = entrant.player
    if not actor.acts_for(player) and _would_decide_own_game(actor, entrant):
        raise PermissionDenied(OWN_GAME_REFUSAL)
    if not entrant.has_withdrawn:
        record_withdrawal(entrant)
        log_action(tournament.castle, actor, Action.WITHDRAWN, player)
        if not actor.acts_for(player):
            notify_player(player, NoticeKind.TOURNAMENT, "withdrawn", castle=tournament.castle)


def _would_decide_own_game(actor: Player, entrant: Entrant) -> bool:
    """Return whether withdrawing the entrant could forfeit, or strike out, a game of the actor's family."""
    section = entrant.section
    if isinstance(section.system, RoundRobin) and section.count_published_rounds():
        return section.entrants.filter(player__in=get_family_ids(actor)).exists()
    return get_games_to_come(entrant).filter(match_own_games(actor)).exists()


def record_withdrawal(entrant: Entrant) -> None:
    """Withdraw the entrant, or delete them if they were never in a published round.

    Games that are still to come are forfeited, and their opponents are told. A board of today's round stays,
    because its game may have been played. The caller holds the lock.
    """
    own = Pairing.objects.of(entrant)
    own.exclude(round__state=Round.State.PUBLISHED).delete()
    # A stored problem may name them.
    entrant.section.rounds.update(problem={})
    if not own.exists():
        entrant.delete()
        return
    entrant.last_round = entrant.section.count_published_rounds()
    entrant.save(update_fields=["last_round"])
    games = lock_games(get_games_to_come(entrant))
    for pairing in own.filter(game__in=games).select_related("round__section__tournament__castle"):
        opponents = [each.player for each in pairing.entrants if each != entrant]
        notify_of_round(pairing.round, opponents, RoundNews.OPPONENT_WITHDREW)
    own.filter(game__in=games, first=entrant).update(outcome=Outcome.FIRST_FORFEITED)
    own.filter(game__in=games, second=entrant).update(outcome=Outcome.SECOND_FORFEITED)
    drop_games(Game.objects.filter(pk__in=games))


def get_games_to_come(entrant: Entrant) -> QuerySet[Game]:
    """Return the entrant's unreported games that have no date, or one after today."""
    today = entrant.section.tournament.castle.day_of(timezone.now())
    games = Game.objects.filter(pk__in=Pairing.objects.of(entrant).values("game"), status=Status.UNREPORTED)
    return games.filter(Q(schedule=Schedule.ANY_DAY) | Q(day__gt=today))


def withdraw_former_members(section: Section) -> None:
    """Withdraw the entrants who have left the Castle. The caller holds the lock."""
    members = section.tournament.castle.memberships.admitted().values("player")
    for entrant in section.entrants.filter(last_round=None).exclude(player__in=members):
        record_withdrawal(entrant)


@transaction.atomic
def set_absence(*, actor: Player, entrant: Entrant, round_: Round, absence: Outcome | None) -> None:
    """Say that the entrant will miss a round, as one of `ABSENCES`, or with None that they will play.

    If they are in the round's draft, they are taken out of it. Raise PermissionDenied for anyone who may not,
    and ValidationError if the round is published or the entrant has withdrawn.
    """
    tournament = entrant.section.tournament
    if not actor.acts_for(entrant.player) or absence not in (Outcome.REQUESTED_BYE, None):
        require_may_run(actor, tournament)
    if absence not in (*ABSENCES, None) or round_.section_id != entrant.section_id:
        raise ValidationError(_("That is not something to choose."), code="bad_absence")
    if absence is Outcome.FULL_POINT_BYE and actor.acts_for(entrant.player):
        raise PermissionDenied(_("Nobody gives a full point to themselves, or to a player they look after."))
    lock_tournament(tournament, entrant.player, actor=actor)
    reload_rows(entrant, round_)
    if round_.is_published:
        message = _("Round %(round)d has been published. Tell an arbiter.") % {"round": round_.number}
        raise ValidationError(message, code="round_published")
    require_not_withdrawn(entrant)
    record_absence(entrant, round_, absence)


def record_absence(entrant: Entrant, round_: Round, absence: Outcome | None) -> None:
    """Replace the entrant's board in an unpublished round with an absence. None cancels an absence."""
    own = round_.pairings.of(entrant)
    (own if absence else own.filter(outcome__in=ABSENCES)).delete()
    if absence:
        round_.pairings.create(first=entrant, outcome=absence.value)


def require_not_withdrawn(entrant: Entrant) -> None:
    if entrant.has_withdrawn:
        message = _("%(name)s has withdrawn. Enter them again first.") % {"name": entrant}
        raise ValidationError(message, code="withdrawn")


def _find_entrants(section: Section, players: Sequence[Player]) -> list[Entrant]:
    """Return these players' entrants here. Raise ValidationError if one is playing in another section."""
    entrants = Entrant.objects.filter(section__tournament=section.tournament_id, player__in=players)
    if elsewhere := entrants.exclude(section=section).filter(last_round=None).first():
        names = {"name": elsewhere, "section": elsewhere.section.name}
        message = _("%(name)s is in %(section)s. Withdraw them from it first.") % names
        raise ValidationError(message, code="in_another_section")
    return list(entrants.filter(section=section).select_related("player", "section"))


def _save_new_entrants(section: Section, entrants: list[Entrant], details: EntryDetails) -> None:
    """Check and store entrants. Once the section has starting numbers, they get the next ones."""
    for entrant in entrants:
        _set_details(entrant, details)
    note_seen_levels(section, entrants)
    juniors = list_junior_ids(section)
    for entrant in entrants:
        require_within_limits(entrant, section, is_junior=entrant.player_id in juniors)
    Entrant.objects.bulk_create(entrants)
    number_latecomers(section)


def _set_details(entrant: Entrant, details: EntryDetails) -> None:
    entrant.rating = clean_number(details.get("rating", entrant.rating))
    if "rank" in details:
        entrant.rank = clean_rank(entrant.section.tournament.description, details["rank"])
        entrant.is_rank_derived = False
    entrant.correction = details.get("correction", entrant.correction)
    if abs(entrant.correction) > LARGEST_CORRECTION:
        message = _("A correction can be at most %(most)d either way.") % {"most": LARGEST_CORRECTION}
        raise ValidationError(message, code="bad_correction")
