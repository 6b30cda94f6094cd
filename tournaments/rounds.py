"""Publishing a round's draft, and taking a published round back."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open
from castles.audit_log import Action, log_action
from castles.notice_kinds import RoundNews
from games.models import Game, Status
from games.permissions import require_members
from tournaments.access import require_may_run
from tournaments.boards import drop_games, lock_games
from tournaments.draft_storage import publish_draft
from tournaments.drafts import make_draft, queue_pairing, require_next_round
from tournaments.entries import record_withdrawal
from tournaments.errors import describe_problem, refuse_coded_errors
from tournaments.locks import lock_tournament, reload_rows
from tournaments.models import Round, Section
from tournaments.notices import notify_of_round
from tournaments.round_robins import fit_rounds_to_field, schedule_owed_games
from tournaments.sections import discard_draft
from tournaments.snapshots import take_snapshot
from tournaments.systems.sections import PairingRequest


@transaction.atomic
def publish_round(*, actor: Player | None, round_: Round) -> None:
    """Show the draft to everyone, and create its games. In any order, this opens every round's games.

    An entrant with no board counts as absent. Raise PermissionDenied unless the actor may run the tournament.
    Raise ValidationError if there is no draft with a game in it, an earlier board has no result, or somebody
    on a board has left the Castle.
    """
    section, tournament = round_.section, round_.section.tournament
    require_may_run(actor, tournament)
    lock_tournament(tournament, actor=actor)
    reload_rows(round_, section)
    require_open(tournament.castle)
    require_next_round(round_)
    if round_.state != Round.State.DRAFT or not round_.pairings.exclude(second=None).exists():
        message = _("Round %(round)d has no pairings to publish.") % {"round": round_.number}
        raise ValidationError(message, code="no_draft")
    players = _list_paired_players(round_)
    require_members(tournament.castle, players)
    if round_.number == 1:
        fit_rounds_to_field(section)
    with refuse_coded_errors():
        section.system.check_request(take_snapshot(section), PairingRequest(round_.number))
    publish_draft(round_)
    schedule_owed_games(section)
    log_action(tournament.castle, actor, Action.ROUND_PUBLISHED)
    # Those who play today are in the room, and see their board at once.
    if section.is_any_order or round_.day != tournament.castle.day_of(timezone.now()):
        notify_of_round(round_, players, RoundNews.PAIRED, apart_from=actor)


@transaction.atomic
def pair_and_publish(*, actor: Player | None, section: Section) -> Round:
    """Pair the next round, publish it and return it. A draft that an arbiter has is published as it is.

    It holds the lock while the system works, so that a failure changes nothing: never call it in a request.
    It raises as `queue_pairing` and `publish_round` do, and ValidationError if no round is left or the system
    finds no pairing.
    """
    require_may_run(actor, section.tournament)
    # Read before the lock, so that two calls at once cannot publish two rounds.
    round_ = section.find_next_round()
    if round_ is None:
        raise ValidationError(_("Every round has been paired."), code="no_round_left")
    lock_tournament(section.tournament)
    reload_rows(round_)
    if round_.state != Round.State.DRAFT or round_.problem:
        queue_pairing(actor=actor, round_=round_)
        make_draft(round_)
    if round_.problem:
        raise ValidationError(describe_problem(round_.problem), code="not_paired")
    publish_round(actor=actor, round_=round_)
    return round_


@transaction.atomic
def take_back_round(*, actor: Player, round_: Round) -> None:
    """Make the last published round a draft again, and delete its games. In any order, all rounds go back.

    Raise PermissionDenied unless the actor may run the tournament, and ValidationError if a later round is
    published, or any board has a result or a report.
    """
    section, tournament = round_.section, round_.section.tournament
    require_may_run(actor, tournament)
    lock_tournament(tournament, actor=actor)
    reload_rows(round_, section)
    published = section.rounds.filter(state=Round.State.PUBLISHED)
    rounds = list(published if section.is_any_order else published.filter(number__gte=round_.number))
    if not round_.is_published or (len(rounds) > 1 and not section.is_any_order):
        raise ValidationError(_("Only the last published round can be taken back."), code="not_last_round")
    games = Game.objects.filter(pairing__round__in=rounds)
    lock_games(games)
    if games.exclude(status=Status.UNREPORTED).exists():
        message = _(
            "A board has a result already, so the round cannot be taken back. Change single boards instead."
        )
        raise ValidationError(message, code="has_results")
    players = dict.fromkeys(player for each in rounds for player in _list_paired_players(each))
    drop_games(games)
    published.filter(number__gt=rounds[0].number).update(state=Round.State.PLANNED)
    discard_draft(section)
    published.filter(pk=rounds[0].pk).update(state=Round.State.DRAFT)
    _reopen_entries(rounds[0])
    reload_rows(round_)
    log_action(tournament.castle, actor, Action.ROUND_TAKEN_BACK)
    notify_of_round(rounds[0], players, RoundNews.TAKEN_BACK, apart_from=actor)


def _reopen_entries(round_: Round) -> None:
    """Move the entries and withdrawals made since the round was published to before it."""
    entrants = round_.section.entrants
    entrants.filter(first_round__gt=round_.number).update(first_round=round_.number)
    for entrant in entrants.filter(last_round__gte=round_.number):
        record_withdrawal(entrant)


def _list_paired_players(round_: Round) -> list[Player]:
    """Return the players of the round's boards, and of its bye, who have not withdrawn."""
    pairings = round_.pairings.made_by_pairing()
    is_paired = Q(pk__in=pairings.values("first")) | Q(pk__in=pairings.values("second"))
    entrants = round_.section.entrants.filter(is_paired, last_round=None)
    return [entrant.player for entrant in entrants.select_related("player__guardian")]
