"""Pairing the next round as a draft, and changing the draft by hand.

A Swiss can take seconds, so a request only queues the round, and `make_draft` pairs it in a task. Every
change here is for those who may run the tournament, and raises PermissionDenied for anyone else.
"""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open
from core.background import wake_task
from core.coded_errors import CodedError, Message
from core.hashing import make_digest
from tournaments.access import require_may_run
from tournaments.draft_storage import store_draft
from tournaments.entries import ABSENCES, record_absence, require_not_withdrawn, withdraw_former_members
from tournaments.errors import refuse_coded_errors, store_problem
from tournaments.locks import lock_tournament, reload_rows
from tournaments.models import Entrant, Pairing, Round, Section
from tournaments.round_robins import fit_rounds_to_field
from tournaments.sections import discard_draft
from tournaments.seeding import assign_starting_numbers, number_latecomers
from tournaments.snapshots import Snapshot, take_snapshot
from tournaments.systems.errors import WarningCode
from tournaments.systems.outcomes import Outcome
from tournaments.systems.round_robin import RoundRobin
from tournaments.systems.rule_checks import Breach
from tournaments.systems.sections import Pair, PairingRequest


@transaction.atomic
def queue_pairing(
    *,
    actor: Player | None,
    round_: Round,
    absent: Collection[Entrant] | None = None,
    allow_rematches: bool = False,
    redo: bool = True,
) -> None:
    """Have the round paired as a draft. If it has one, the boards that the arbiter did not fix are redone.

    `absent`, if given, are all who miss the round. Raise ValidationError unless this is the next round, every
    earlier board is decided or postponed, and the field suits the section. Without `redo`, also raise it if
    the round is queued or has a draft, as when two arbiters pair it at once.
    """
    _lock_next_round(actor, round_)
    if not redo and round_.state != Round.State.PLANNED:
        message = _("Round %(round)d has just been paired. This is its draft.") % {"round": round_.number}
        raise ValidationError(message, code="has_draft")
    _prepare_field(round_)
    if absent is not None:
        _set_absent(round_, absent)
    round_.state, round_.problem = Round.State.QUEUED, {}
    round_.allows_rematches |= allow_rematches
    round_.save()
    snapshot, request = _read_inputs(round_)
    with refuse_coded_errors():
        round_.section.system.check_request(snapshot, request)
    transaction.on_commit(lambda: wake_task("tournaments.tasks.pair_queued_rounds"))


def make_draft(round_: Round) -> None:
    """Pair a queued round, or store why it cannot be. No lock is held while the system works."""
    while round_.state == Round.State.QUEUED:
        inputs = _read_inputs(round_)
        try:
            boards, problem = round_.section.system.pair_round(*inputs), {}
        except CodedError as error:
            boards, problem = [], store_problem(error)
        with transaction.atomic():
            lock_tournament(round_.section.tournament, for_arbiters=True)
            reload_rows(round_, round_.section)
            # If a result, an entry or an absence has changed meanwhile, pair again.
            if round_.state != Round.State.QUEUED or _read_inputs(round_) != inputs:
                continue
            if problem:
                round_.pairings.made_by_pairing().filter(is_fixed=False).delete()
                round_.state, round_.problem = Round.State.DRAFT, problem
                round_.save(update_fields=["state", "problem"])
            else:
                store_draft(round_, boards)
                round_.results_digest = _digest_results(inputs[0], round_)
                round_.save(update_fields=["results_digest"])


@transaction.atomic
def fix_pair(*, actor: Player, round_: Round, first: Entrant, second: Entrant | None) -> None:
    """Put these two on a board of the draft or, with no `second`, give `first` the pairing bye.

    Their former opponents, and whoever had the bye, are left without a board. It can also start a draft by
    hand. Raise ValidationError if the two are the same, or one has withdrawn or is in another section.
    """
    entrants = _lock_draft(actor, round_, first, second)
    round_.pairings.of(*entrants).delete()
    if second is None:
        round_.pairings.filter(outcome=round_.section.system.bye_outcome).delete()
    _add_fixed_pairing(round_, first, second)


@transaction.atomic
def swap_entrants(*, actor: Player, round_: Round, first: Entrant, second: Entrant) -> None:
    """Exchange two entrants' places in the draft. If they share a board, they change colours.

    It raises as `fix_pair` does, and also if neither is in the draft.
    """
    _lock_draft(actor, round_, first, second)
    pairings = list(round_.pairings.made_by_pairing().of(first, second))
    if not pairings:
        raise ValidationError(_("Neither of them is at a board."), code="nothing_to_swap")
    round_.pairings.of(first, second).delete()
    swapped = {first: second, second: first}
    for pairing in pairings:
        one, *other = (swapped.get(each, each) for each in pairing.entrants)
        _add_fixed_pairing(round_, one, other[0] if other else None, pk=pairing.pk)


@transaction.atomic
def forbid_pair(
    *, actor: Player, round_: Round, first: Entrant, second: Entrant, forbidden: bool = True
) -> None:
    """Keep these two apart in this round, and take their board out of the draft; or allow them again.

    It raises as `fix_pair` does.
    """
    _lock_draft(actor, round_, first, second)
    pair = sorted([first.pk, second.pk])
    round_.forbidden_pairs = [each for each in round_.forbidden_pairs if each != pair]
    if forbidden:
        round_.forbidden_pairs.append(pair)
        round_.pairings.filter(first__in=pair, second__in=pair).delete()
    round_.save(update_fields=["forbidden_pairs"])


@transaction.atomic
def cancel_draft(*, actor: Player, round_: Round) -> None:
    """Throw the draft away, with everything that the arbiter decided for it. Absences stay."""
    _lock_next_round(actor, round_)
    discard_draft(round_.section)
    round_.section.rounds.filter(pk=round_.pk).update(forbidden_pairs=[], allows_rematches=False)
    reload_rows(round_)


def check_draft(round_: Round, *, with_kept_apart: bool) -> list[Breach]:
    """Return the warnings about a draft. Only organizers may be told who is kept apart."""
    section = round_.section
    forbidden = _list_forbidden_pairs(round_) if with_kept_apart else [*map(tuple, round_.forbidden_pairs)]
    snapshot = take_snapshot(section, with_draft=True)
    with refuse_coded_errors():
        breaches = section.system.check_round(snapshot, round_.number, forbidden)
    is_outdated = round_.results_digest not in ("", _digest_results(snapshot, round_))
    if is_outdated and section.system.pairs_by_results:
        return [Breach(Message(WarningCode.RESULTS_CHANGED, {}), ()), *breaches]
    return breaches


def _digest_results(snapshot: Snapshot, round_: Round) -> str:
    earlier = (board for board in snapshot.boards if board.round < round_.number)
    return make_digest(sorted((each.round, each.first, each.second, each.outcome.value) for each in earlier))


def require_next_round(round_: Round) -> None:
    """Raise ValidationError unless this is the first round that is not published."""
    next_round = round_.section.find_next_round()
    if round_.is_published or next_round is None:
        message = _("Round %(round)d has been published already.") % {"round": round_.number}
        raise ValidationError(message, code="paired_already")
    if next_round != round_:
        message = _("Round %(round)d comes first.") % {"round": next_round.number}
        raise ValidationError(message, code="not_next_round")


def build_fixed_pairing(round_: Round, first: Entrant, second: Entrant) -> Pairing:
    """Return an unsaved pairing that an arbiter chose, with the handicap and colours that the rules set."""
    section = round_.section
    [board] = section.system.make_boards(take_snapshot(section), round_.number, [(first.pk, second.pk)])
    if board.first != first.pk:
        first, second = second, first
    rules = {"handicap": board.handicap, "outcome": board.outcome.value}
    return Pairing(round=round_, first=first, second=second, is_fixed=True, **rules)


def _lock_next_round(actor: Player | None, round_: Round) -> None:
    tournament = round_.section.tournament
    require_may_run(actor, tournament)
    lock_tournament(tournament, for_arbiters=True)
    reload_rows(round_, round_.section)
    require_open(tournament.castle)
    require_next_round(round_)


def _prepare_field(round_: Round) -> None:
    """Withdraw those who have left the Castle, and give everyone else a starting number."""
    withdraw_former_members(round_.section)
    if round_.number == 1:
        assign_starting_numbers(round_.section)
        fit_rounds_to_field(round_.section)
    else:
        number_latecomers(round_.section)


def _lock_draft(actor: Player, round_: Round, *chosen: Entrant | None) -> list[Entrant]:
    """Lock the round for a change by hand to these entrants, and return them."""
    _lock_next_round(actor, round_)
    if round_.state == Round.State.PLANNED:
        _prepare_field(round_)
    entrants = [each for each in chosen if each]
    require_pairable(round_.section, entrants)
    round_.state, round_.problem = Round.State.DRAFT, {}
    round_.save(update_fields=["state", "problem"])
    return entrants


def require_pairable(section: Section, entrants: list[Entrant]) -> None:
    """Reload the entrants, and raise ValidationError unless they are different, and in this section now."""
    reload_rows(*entrants)
    if len(set(entrants)) < len(entrants):
        raise ValidationError(_("Choose two different players."), code="same_player")
    for entrant in entrants:
        _require_in_section(section, entrant)
        require_not_withdrawn(entrant)


def _require_in_section(section: Section, entrant: Entrant) -> None:
    if entrant.section_id != section.pk:
        raise ValidationError(_("%(name)s is not in this section.") % {"name": entrant}, code="not_entered")


def _add_fixed_pairing(round_: Round, first: Entrant, second: Entrant | None, pk: int | None = None) -> None:
    """Store a board that the arbiter chose. With a deleted one's `pk`, it takes its place in the order."""
    bye = Pairing(round=round_, first=first, outcome=round_.section.system.bye_outcome.value, is_fixed=True)
    pairing = build_fixed_pairing(round_, first, second) if second else bye
    pairing.pk = pk
    pairing.save(force_insert=True)


def _set_absent(round_: Round, absent: Collection[Entrant]) -> None:
    """Make these, and no others, miss the round. One who asked for a bye keeps it."""
    for entrant in absent:
        _require_in_section(round_.section, entrant)
    given = round_.pairings.filter(outcome__in=ABSENCES)
    given.exclude(first__in=absent).delete()
    playing = round_.section.entrants.filter(last_round=None).exclude(pk__in=given.values("first"))
    for entrant in playing.filter(pk__in=[each.pk for each in absent]):
        record_absence(entrant, round_, Outcome.ABSENCE)


def _read_inputs(round_: Round) -> tuple[Snapshot, PairingRequest]:
    fixed = list(round_.pairings.filter(is_fixed=True).values_list("first", "second"))
    request = PairingRequest(
        round_.number,
        fixed_pairs=[(first, second) for first, second in fixed if second],
        fixed_bye=next((first for first, second in fixed if not second), None),
        forbidden_pairs=_list_forbidden_pairs(round_),
        allow_rematches=round_.allows_rematches,
    )
    return take_snapshot(round_.section), request


def _list_forbidden_pairs(round_: Round) -> list[Pair]:
    """Return the arbiter's forbidden pairs and, unless everybody has to meet, those kept apart."""
    section = round_.section
    entrant_of = dict(section.entrants.values_list("player", "pk"))
    pairs = [(one, other) for one, other in round_.forbidden_pairs if {one, other} <= {*entrant_of.values()}]
    if not isinstance(section.system, RoundRobin):
        kept_apart = section.tournament.castle.kept_apart.values_list("one", "other")
        pairs += [
            (entrant_of[one], entrant_of[other])
            for one, other in kept_apart
            if {one, other} <= entrant_of.keys()
        ]
    return pairs
