"""A game's state machine. Each change locks the game, adds a statement, and then calls `settle`."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import news
from castles.locks import keep_players
from games import notices
from games.models import LONGEST_REASON, Game, Statement, Status
from games.terms import Result, Terms
from ratings import pending
from ratings.models import Cause


def lock(game: Game, actor: Player | None = None) -> None:
    """Lock the game and read it again. Refuse if it, or the actor, has gone since the request began."""
    castle = game.castle
    keep_players(castle)
    try:
        game.refresh_from_db(from_queryset=Game.objects.select_for_update(no_key=True))
    except Game.DoesNotExist:
        raise ValidationError(_("This game has just been deleted."), code="game_gone") from None
    game.castle = castle
    players = Player.objects.in_bulk([game.first_id, game.second_id, *([actor.pk] if actor else [])])
    if actor and players[actor.pk].gone:
        raise ValidationError(_("Your player has just been merged or erased."), code="player_gone")
    game.recognise(players.values())
    _forget_claims(game)


def state(game: Game, kind: str, by: Player, terms: Terms, reason: str = "", **more: Any) -> Statement:
    """Add a line to the record."""
    reason = " ".join(reason.split())
    if len(reason) > LONGEST_REASON:
        message = _("A reason can have at most %(most)d characters.") % {"most": LONGEST_REASON}
        raise ValidationError(message, code="reason_too_long")
    _forget_claims(game)
    news.announce(game.castle_id)
    return Statement.objects.create(game=game, kind=kind, by=by, reason=reason, **vars(terms), **more)


def add_comment(game: Game, by: Player, text: str) -> None:
    """Keep a reason that came with no change of terms, and tell the players. A repeat adds nothing."""
    text = " ".join(text.split())
    if text and game.record.values_list("by", "reason").last() != (by.pk, text):
        state(game, Statement.Kind.COMMENT, by, game.latest_terms, text)
        notices.notify_of_game(game, game.players, notices.Kind.COMMENT, apart_from=by)


def close(game: Game, *, apart_from: Statement | None = None, **which: Any) -> None:
    claims = game.record.filter(is_open=True, **which)
    (claims.exclude(pk=apart_from.pk) if apart_from else claims).update(is_open=False)
    _forget_claims(game)


def claim_to_endorse(game: Game, claim_id: int) -> Statement | None:
    """The claim that someone saw and tapped on, or None if it has become the result meanwhile."""
    claim = next((each for each in game.claims if each.pk == claim_id), None)
    claim = claim or game.record.with_people().filter(pk=claim_id).first()
    if claim and game.is_decided and not claim.is_open and claim.terms.matches(game.terms):
        return None
    # Its author may have said the same again, to add a reason.
    if claim and claim.player and (now := game.word_of(claim.player)) and now.terms == claim.terms:
        return now
    if not claim or not claim.is_open:
        raise ValidationError(
            _("That report has changed since you saw it. Look again."), code="claim_changed"
        )
    return claim


def settle(game: Game, latest: Statement | None) -> None:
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
        close(game, apart_from=next(claim for claim in game.claims if claim.player in agreed.players))
        _wait_on(game, agreed)
    game.save()
    if latest:
        notices.tell(game, latest, old_terms)

    after = game.as_played() if game.is_for_rating else None
    if after and after != before:
        pending.game_stands(game.discipline, after, Cause.CORRECTED if was_decided else Cause.ENTERED)
    elif before and not after:
        cause = Cause.VOIDED if game.status == Status.VOID else Cause.CORRECTED
        pending.game_withdrawn(game.discipline, game.pk, cause)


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
    close(game)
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
    for name, value in vars(terms).items():
        setattr(game, name, value)


def _forget_claims(game: Game) -> None:
    game.__dict__.pop("claims", None)
