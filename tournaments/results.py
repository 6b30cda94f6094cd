"""What the desk does to the boards of a published round: results, forfeits, postponements and byes.

Every change here is for those who may run the tournament, and raises PermissionDenied for anyone else. A
result is an ordinary ruling on the board's game, so nobody makes one on their own.
"""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open
from castles.audit_log import Action, log_action
from castles.notice_kinds import RoundNews
from games.locks import lock_game
from games.models import Game, Schedule, Status
from games.permissions import is_involved, may_accept_report, require_members
from games.reasons import StandardReason
from games.reports import report_result
from games.rulings import rule_on_game, uphold_claim
from games.terms import Changes, Result
from tournaments.access import OWN_GAME_REFUSAL, require_may_run
from tournaments.boards import create_games, drop_games, list_board_numbers
from tournaments.drafts import build_fixed_pairing, require_pairable
from tournaments.entries import ABSENCES, require_not_withdrawn
from tournaments.locks import lock_tournament, reload_rows
from tournaments.models import Entrant, Pairing, Round
from tournaments.notices import notify_of_round
from tournaments.snapshots import RESULT_OF_OUTCOME, read_board, swap_outcome
from tournaments.standings_cache import UNDECIDED
from tournaments.systems.outcomes import Outcome

FORFEITS = Outcome.FIRST_FORFEITED, Outcome.SECOND_FORFEITED, Outcome.BOTH_FORFEITED
OUTCOMES_OF_A_PAIR = *RESULT_OF_OUTCOME, *FORFEITS, *UNDECIDED
BYES = Outcome.PAIRING_BYE, *ABSENCES


@transaction.atomic
def set_outcome(*, actor: Player, pairing: Pairing, outcome: Outcome, reason: str = "") -> None:
    """Give a board of two one of `OUTCOMES_OF_A_PAIR`, in place of whatever it has.

    "First" is the entrant who moved first, as `read_board` has them. A forfeit voids the game, so it touches
    no rating. On their own board, a result is only the actor's report, and a forfeit is refused. Raise
    ValidationError for any other outcome, for a result on a board that was forfeited by withdrawing, and for
    postponing the game of an entrant who has withdrawn.
    """
    _lock_published_round(actor, pairing.round, *pairing.players)
    reload_rows(pairing)
    reload_rows(*pairing.entrants)
    if pairing.second is None or outcome not in OUTCOMES_OF_A_PAIR:
        raise ValidationError(_("That is not a result for this board."), code="bad_result")
    if pairing.game:
        lock_game(pairing.game, actor)
    stored = read_board(pairing)
    if stored.board.first != pairing.first_id:
        outcome = swap_outcome(outcome)
    if outcome in RESULT_OF_OUTCOME:
        _set_result(actor, pairing, outcome, reason)
    elif outcome in FORFEITS:
        _void_game(actor, pairing, reason or StandardReason.FORFEITED)
    else:
        _reopen_board(actor, pairing, stored.board.outcome, is_postponed=outcome is Outcome.POSTPONED)
    if outcome not in RESULT_OF_OUTCOME:
        pairing.outcome = outcome.value
        log_action(pairing.round.section.tournament.castle, actor, Action.BOARD_CHANGED, pairing.first.player)
    pairing.save()


@transaction.atomic
def accept_reports(*, actor: Player, round_: Round, claims: Collection[int] | None = None) -> int:
    """Uphold the round's one-sided reports, or those of them whose ids are in `claims`, and return how many.

    The actor's own game is left as it is.
    """
    _lock_published_round(actor, round_)
    accepted = 0
    for game in Game.objects.filter(pairing__round=round_, status=Status.WAITING).order_by("pk"):
        lock_game(game)
        if may_accept_report(actor, game) and (claims is None or game.claims[0].pk in claims):
            uphold_claim(actor=actor, game=game, claim_id=game.claims[0].pk)
            accepted += 1
    return accepted


@transaction.atomic
def set_bye(*, actor: Player, round_: Round, entrant: Entrant, bye: Outcome) -> Pairing:
    """Give one of `BYES` to an entrant who has no opponent in a published round, in place of any other.

    Raise ValidationError if they have an opponent, or withdrew before the round. Nobody gives a bye to
    themselves, or to a ward.
    """
    _lock_published_round(actor, round_, entrant.player)
    if bye not in BYES or entrant.section_id != round_.section_id:
        raise ValidationError(_("That is not something to choose."), code="bad_absence")
    if bye is not Outcome.ABSENCE and actor.acts_for(entrant.player):
        raise PermissionDenied(_("Nobody gives a bye to themselves, or to a player they look after."))
    reload_rows(entrant)
    if entrant.last_round is not None and entrant.last_round < round_.number:
        require_not_withdrawn(entrant)
    _free_entrants(round_, [entrant])
    log_action(round_.section.tournament.castle, actor, Action.BOARD_CHANGED, entrant.player)
    return round_.pairings.create(first=entrant, outcome=bye.value)


@transaction.atomic
def add_board(*, actor: Player, round_: Round, first: Entrant, second: Entrant) -> Pairing:
    """Pair two entrants who have no opponent in a published round, such as the bye and a late arrival.

    Their byes or absences go. Raise ValidationError if one has an opponent, or has withdrawn.
    """
    _lock_published_round(actor, round_, first.player, second.player)
    require_open(round_.section.tournament.castle)
    require_pairable(round_.section, [first, second])
    require_members(round_.section.tournament.castle, [first.player, second.player])
    _free_entrants(round_, [first, second])
    pairing = build_fixed_pairing(round_, first, second)
    pairing.number = next(list_board_numbers(round_))
    create_games(round_, [pairing], announce=True)
    pairing.save()
    log_action(round_.section.tournament.castle, actor, Action.BOARD_CHANGED, first.player)
    if pairing.game and pairing.game.schedule:
        notify_of_round(round_, pairing.players, RoundNews.PAIRED, apart_from=actor)
    return pairing


@transaction.atomic
def remove_board(*, actor: Player, pairing: Pairing) -> None:
    """Take a board out of a published round, so that its entrants can be paired anew or count as absent.

    Raise ValidationError if its game has a report or a result, or it is the round's last board.
    """
    round_ = pairing.round
    _lock_published_round(actor, round_, *pairing.players)
    reload_rows(pairing)
    if not round_.pairings.exclude(second=None).exclude(pk=pairing.pk).exists():
        raise ValidationError(
            _("This is the round's only game. Take the round back instead."), code="last_board"
        )
    if any(map(actor.acts_for, pairing.players)) and pairing.outcome not in UNDECIDED:
        raise PermissionDenied(_("Nobody decides their own game, or that of a player they look after."))
    if game := pairing.game:
        lock_game(game)
        if game.status not in (Status.UNREPORTED, Status.VOID):
            raise ValidationError(_("This board has a result. Clear that first."), code="has_results")
        if game.status == Status.UNREPORTED:
            notify_of_round(round_, pairing.players, RoundNews.BOARD_REMOVED, apart_from=actor)
        drop_games(Game.objects.filter(pk=game.pk))
    log_action(round_.section.tournament.castle, actor, Action.BOARD_CHANGED, pairing.first.player)
    pairing.delete()


def _lock_published_round(actor: Player, round_: Round, *players: Player) -> None:
    tournament = round_.section.tournament
    require_may_run(actor, tournament)
    # An erased player's boards can still be decided, so they are not among those who must exist.
    lock_tournament(tournament, actor, *(player for player in players if not player.gone))
    reload_rows(round_)
    if not round_.is_published:
        raise ValidationError(
            _("Round %(round)d has not been published.") % {"round": round_.number},
            code="not_published",
        )


def _free_entrants(round_: Round, entrants: list[Entrant]) -> None:
    """Delete the entrants' byes and absences in the round. Raise ValidationError if one has an opponent."""
    for entrant in entrants:
        if taken := round_.pairings.of(entrant).exclude(second=None).first():
            names = {"name": entrant, "number": taken.number}
            raise ValidationError(_("%(name)s is at board %(number)d.") % names, code="has_board")
    round_.pairings.of(*entrants).delete()
    late = [each.pk for each in entrants]
    round_.section.entrants.filter(pk__in=late, first_round__gt=round_.number).update(
        first_round=round_.number
    )


def _set_result(actor: Player, pairing: Pairing, outcome: Outcome, reason: str) -> None:
    """Rule on the board's game or, if it is the actor's own, report it."""
    game = _find_game_of_pair(pairing) or _replace_game(pairing)
    winners = {Outcome.FIRST_WON: pairing.players[0], Outcome.SECOND_WON: pairing.players[1]}
    changes = Changes(winners.get(outcome, Result.DRAW))
    if is_involved(actor, game):
        report_result(actor=actor, game=game, changes=changes, reason=reason)
        return
    is_correction = game.is_decided and changes.result != (game.terms.winner or game.result)
    reason = reason or (StandardReason.BY_THE_ARBITER if is_correction else "")
    rule_on_game(actor=actor, game=game, changes=changes, reason=reason)
    pairing.outcome = Outcome.NO_RESULT.value


def _void_game(actor: Player, pairing: Pairing, reason: str) -> None:
    """Void the board's game, which is kept so that a result that a phone sends late becomes a request."""
    if any(map(actor.acts_for, pairing.players)):
        raise PermissionDenied(OWN_GAME_REFUSAL)
    game = _find_game_of_pair(pairing)
    if game and (game.status != Status.VOID or game.claims):
        rule_on_game(actor=actor, game=game, changes=Changes(Result.VOID), reason=reason)


def _reopen_board(actor: Player, pairing: Pairing, current: Outcome, *, is_postponed: bool) -> None:
    """Leave the board with a game that is still to be played: today or, if postponed, on any day."""
    if is_postponed:
        for entrant in pairing.entrants:
            require_not_withdrawn(entrant)
    game = _find_game_of_pair(pairing)
    if game is None or current not in UNDECIDED or game.is_decided:
        _void_game(actor, pairing, StandardReason.BY_THE_ARBITER)
        game = _replace_game(pairing)
    if game.status == Status.UNREPORTED:
        if is_postponed and game.schedule != Schedule.ANY_DAY:
            notify_of_round(pairing.round, pairing.players, RoundNews.POSTPONED, apart_from=actor)
        if is_postponed or pairing.round.section.is_any_order:
            game.schedule = Schedule.ANY_DAY
        elif game.schedule == Schedule.ANY_DAY:
            game.schedule, game.played_at = "", timezone.now()
            game.day = game.castle.day_of(game.played_at)
        game.save(update_fields=["schedule", "played_at", "day"])


def _find_game_of_pair(pairing: Pairing) -> Game | None:
    """Return the board's game, or None if it has none or a correction has put another player in it."""
    game = pairing.game
    return game if game and set(game.players) == set(pairing.players) else None


def _replace_game(pairing: Pairing) -> Game:
    """Give the board a new, unreported game, and return it.

    Raise ValidationError if an entrant has withdrawn, or the Castle is closed.
    """
    require_open(pairing.round.section.tournament.castle)
    if pairing.game is None and pairing.outcome in FORFEITS:
        for entrant in pairing.entrants:
            require_not_withdrawn(entrant)
    drop_games(Game.objects.filter(pairing=pairing))
    create_games(pairing.round, [pairing])
    pairing.save()
    return Game.objects.select_related("castle").get(pairing=pairing)
