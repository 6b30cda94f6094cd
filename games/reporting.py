"""What players do to a game. `player` is whose word is given, for a guardian or a witness with a choice."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer
from games import notices
from games.access import is_involved, require_members, side_to_speak_for
from games.models import Game, Statement
from games.queues import awaiting_acceptance
from games.settling import add_comment, claim_to_endorse, close, lock, settle, state
from games.terms import Changes, Terms

Kind = Statement.Kind


@transaction.atomic
def report(
    *,
    actor: Player,
    game: Game,
    changes: Changes,
    reason: str = "",
    player: Player | None = None,
    key: str | None = None,
) -> None:
    """Give or change one side's word. On a decided game, a word that differs asks for a correction."""
    lock(game, actor)
    if key and game.record.filter(key=key).exists():
        return
    side = side_to_speak_for(actor, game, player)
    any_time_back = is_organizer(actor, game.castle)
    terms = changes.applied_to(game.latest_terms, game.castle, any_time_back=any_time_back)
    if (own := game.word_of(side)) and not game.is_decided:
        # Changing one's result must not take on the other side's time, colours or "friendly" unsaid.
        changes = replace(changes, result=changes.result and (terms.winner or terms.result))
        terms = changes.applied_to(own.terms, game.castle, any_time_back=any_time_back)
    newcomers = [each for each in terms.players if each not in game.players]
    if newcomers and not game.is_decided:
        raise ValidationError(_("To change a player, withdraw and add the game again."), code="wrong_players")
    if len(newcomers) == 2:
        raise ValidationError(_("A correction can replace only one of the players."), code="wrong_players")
    require_members(game.castle, newcomers)
    _give_word(actor, game, side, terms, reason, key)


@transaction.atomic
def confirm(*, actor: Player, game: Game, claim_id: int, player: Player | None = None) -> None:
    """Agree with the very claim that the actor saw, and not with whatever has replaced it."""
    lock(game, actor)
    if claim := claim_to_endorse(game, claim_id):
        answering = player or (game.opponent_of(claim.player) if claim.player else None)
        _give_word(actor, game, side_to_speak_for(actor, game, answering), claim.terms)


@transaction.atomic
def withdraw(*, actor: Player, game: Game) -> None:
    lock(game, actor)
    word = next((c for c in game.claims if c.player and (c.by == actor or actor.acts_for(c.player))), None)
    if word is None:
        raise ValidationError(_("You have no open report on this game."), code="nothing_to_withdraw")
    _withdraw(actor, game, word)


@transaction.atomic
def revive(*, actor: Player, game: Game) -> None:
    """Put a lapsed game back in the inboxes."""
    lock(game, actor)
    if not is_organizer(actor, game.castle):
        side_to_speak_for(actor, game)
    if game.has_lapsed:
        state(game, Kind.REVIVE, actor, game.latest_terms)
        game.open_since = timezone.now()
        game.save(update_fields=["open_since"])
        notices.ask_again(game, actor)


@transaction.atomic
def name_referee(*, actor: Player, game: Game, referee: Player, player: Player | None = None) -> None:
    """Propose a referee, or accept the other side's by naming the same one."""
    lock(game, actor)
    side = side_to_speak_for(actor, game, player)
    if not game.open_since:
        raise ValidationError(_("This game has nothing left to decide."), code="nothing_to_decide")
    require_members(game.castle, [referee])
    if not referee.has_login or is_involved(referee, game) or referee == actor:
        raise ValidationError(
            _("A referee is another member with a login, from outside the game."), code="bad_referee"
        )
    namings = game.record.filter(kind=Kind.REFEREE, by=actor, player=game.opponent_of(side))
    if namings.exists():
        raise ValidationError(_("Someone else must accept for the other player."), code="both_sides")
    state(game, Kind.REFEREE, actor, game.latest_terms, player=side, referee=referee)
    setattr(game, "first_nominee" if side == game.first else "second_nominee", referee)
    game.save(update_fields=["first_nominee", "second_nominee"])
    told, outcome = (referee, "named") if game.referee else (game.opponent_of(side), "proposed")
    notices.notify_of_game(game, [told], notices.Kind.REFEREE, outcome, apart_from=actor)


@transaction.atomic
def accept_games(*, actor: Player, up_to: int | None = None) -> int:
    """Accept the games entered for the actor. `up_to` is the last claim they were shown."""
    # Castle by Castle, which is the order that `castles/locks.py` asks for.
    rulings = awaiting_acceptance(actor).select_related("game").order_by("game__castle", "game")
    accepted = 0
    for ruling in rulings.filter(pk__lte=up_to) if up_to else rulings:
        game = ruling.game
        try:
            lock(game, actor)
        except ValidationError as refusal:
            # Its import is being undone, which is no reason to refuse the others.
            if refusal.code == "game_gone":
                continue
            raise
        for side in ruling.awaited:
            if ruling in game.claims and actor.acts_for(side) and not game.word_of(side):
                _give_word(actor, game, side, ruling.terms)
                accepted += 1
                break
    return accepted


def _give_word(
    actor: Player, game: Game, side: Player, terms: Terms, reason: str = "", key: str | None = None
) -> None:
    own = game.word_of(side)
    others = [claim for claim in game.claims if claim != own]
    is_restated = own is not None and own.terms.matches(terms)
    if own and is_restated and " ".join(reason.split()) in ("", own.reason):
        return
    if game.is_decided and terms.matches(game.terms):
        if all(claim.terms.matches(terms) for claim in others):
            if own:
                _withdraw(actor, game, own, reason)
            else:
                add_comment(game, actor, reason)
            return
        kind = Kind.DECLINE
    elif any(claim.terms.matches(terms) for claim in others):
        kind = Kind.CONFIRM
    else:
        kind = Kind.REQUEST if game.is_decided else Kind.REPORT
    if own:
        close(game, pk=own.pk)
    settle(game, state(game, kind, actor, terms, reason, player=side, is_open=True, key=key))
    if is_restated and not game.is_decided:
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=actor)


def _withdraw(actor: Player, game: Game, word: Statement, reason: str = "") -> None:
    close(game, pk=word.pk)
    # With the report gone, "we did not play" has nothing left to deny.
    if not game.is_decided:
        close(game, result="void")
    settle(game, state(game, Kind.WITHDRAW, actor, word.terms, reason, player=word.player))
