"""A game's state machine. Each change locks the game, adds a statement, and then calls `settle`."""

from dataclasses import replace

from django.utils import timezone

from accounts.models import Player
from games import notices
from games.models import Game, Statement, Status
from games.statements import close_statements
from games.terms import Result, Terms
from ratings import pending_changes
from ratings.models import Cause


def update_status(game: Game, latest: Statement | None) -> None:
    """Work out where the game stands from its open statements, and tell the people and the ratings."""
    before = game.as_played() if game.is_for_rating else None
    was_decided, old_terms = game.is_decided, game.terms
    agreed = _agreed_terms(game)
    if agreed is None:
        _keep_open(game)
    elif agreed.is_void or _was_ruled(game, agreed) or set(agreed.players) == set(game.players):
        _decide(game, agreed)
    else:
        # Two players agreed that one of them was really someone else, who has yet to have a say.
        close_statements(
            game, apart_from=next(claim for claim in game.claims if claim.player in agreed.players)
        )
        _wait_on(game, agreed)
    game.save()
    if latest:
        notices.notify_of_statement(game, latest, old_terms)

    after = game.as_played() if game.is_for_rating else None
    if after and after != before:
        pending_changes.queue_game(game.discipline, after, Cause.CORRECTED if was_decided else Cause.ENTERED)
    elif before and not after:
        cause = Cause.VOIDED if game.status == Status.VOID else Cause.CORRECTED
        pending_changes.queue_withdrawal(game.discipline, game.pk, cause)


def _ruling(game: Game) -> Statement | None:
    return next((claim for claim in game.claims if claim.player_id is None), None)


def _was_ruled(game: Game, terms: Terms) -> bool:
    ruling = _ruling(game)
    return ruling is not None and ruling.terms == terms


def _agreed_terms(game: Game) -> Terms | None:
    if ruling := _ruling(game):
        answers = [_answer_for(game, player) for player in ruling.awaited]
        if all(answer and answer.terms.matches(ruling.terms) for answer in answers):
            return ruling.terms
        if game.is_decided and any(answer and not answer.terms.matches(ruling.terms) for answer in answers):
            return game.terms
        # Nobody is given a game from outside their membership that they say they never played.
        if any(answer and answer.terms.is_void for answer in answers):
            return replace(ruling.terms, result=Result.VOID)
    words = [claim.terms for claim in game.claims if claim.player_id]
    return words[0] if len(words) == 2 and words[0].matches(words[1]) else None


def _answer_for(game: Game, player: Player) -> Statement | None:
    """One acceptance serves for two players with the same guardian."""
    return next((c for c in game.claims if c.player and c.by and c.by.acts_for(player)), None)


def _decide(game: Game, terms: Terms) -> None:
    close_statements(game)
    game.claims = []
    # Voiding changes nothing else about a game.
    _take(game, replace(game.terms, result=Result.VOID) if terms.is_void else terms)
    game.status = Status.VOID if terms.is_void else Status.CONFIRMED
    game.open_since = game.first_nominee = game.second_nominee = None


def _keep_open(game: Game) -> None:
    if game.is_decided:
        if all(claim.terms.matches(game.terms) for claim in game.claims):
            _decide(game, game.terms)
        else:
            game.open_since = timezone.now() if any(claim.player_id for claim in game.claims) else None
    elif game.claims:
        _wait_on(game, game.claims[0].terms)
    else:
        game.status, game.open_since = Status.UNREPORTED, None


def _wait_on(game: Game, terms: Terms) -> None:
    if set(terms.players) != set(game.players):
        game.first_nominee = game.second_nominee = None
    _take(game, replace(terms, result=""))
    is_disputed = not all(claim.terms.matches(terms) for claim in game.claims)
    game.status = Status.DISPUTED if is_disputed else Status.WAITING
    # A ruling that only waits to be accepted is in no organizer's inbox, and does not lapse.
    game.open_since = timezone.now() if is_disputed or not _ruling(game) else None


def _take(game: Game, terms: Terms) -> None:
    if terms.first == game.second:
        game.first_nominee, game.second_nominee = game.second_nominee, game.first_nominee
    if terms.played_at != game.played_at:
        game.day = game.castle.day_of(terms.played_at)
    for name, value in terms.as_fields().items():
        setattr(game, name, value)
