"""The notices that players and organizers get as a game is reported, disputed and decided."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import Player
from castles.models import Notice
from castles.notices import get_readers, notify_readers
from games.models import Game, Statement, Status
from games.terms import Terms

Kind = Notice.Kind

REMIND_AFTER = timedelta(days=2)
# Notices that ask for an answer. They are marked as seen once the game has no claims left.
_QUESTIONS = Kind.TO_CONFIRM, Kind.REMINDER, Kind.DISPUTE, Kind.REQUEST, Kind.REFEREE
# Notices that each reader gets only once for a report.
_ASKED_ONCE = Kind.TO_CONFIRM, Kind.REMINDER


def notify_of_statement(game: Game, latest: Statement, old: Terms) -> None:
    """Send the notices for the statement `latest`. `old` is the game's terms before that statement."""
    if game.status == Status.UNREPORTED:
        # The report was taken back, so the next one has to be announced.
        game.notices.filter(kind__in=_ASKED_ONCE).delete()
    if not game.claims:
        game.notices.filter(kind__in=_QUESTIONS).update(is_seen=True)
    players = {*game.players, *old.players}
    void = "void" if game.status == Status.VOID else ""
    if old.result and not old.matches(game.terms):
        notify_of_game(game, players, Kind.CORRECTION, void, apart_from=latest.by)
    elif latest.kind == Statement.Kind.DECLINE or (old.result and latest.kind == Statement.Kind.RULING):
        notify_of_game(game, players, Kind.DECLINED, apart_from=latest.by)
    elif latest.player is None and game.is_decided:
        notify_of_game(game, players, Kind.RULING, "" if old.result else void, apart_from=latest.by)
    elif latest.kind == Statement.Kind.REQUEST:
        notify_of_game(game, players, Kind.REQUEST, apart_from=latest.by)

    if game.status == Status.WAITING or game.awaited:
        notify_of_game(game, game.silent_players, Kind.TO_CONFIRM, apart_from=latest.by)
    elif (
        game.status == Status.DISPUTED and not game.notices.filter(kind=Kind.DISPUTE, is_seen=False).exists()
    ):
        organizers = Player.objects.filter(pk__in=game.castle.memberships.organizers().values("player"))
        arbiters = [each.player for each in game.panel.arbiters.all()] if game.panel else []
        notify_of_game(game, {*players, *organizers, *arbiters}, Kind.DISPUTE, apart_from=latest.by)


def send_reminders() -> None:
    """Remind the players who have left a game waiting for `REMIND_AFTER`, once for each game."""
    reminded = Exists(Notice.objects.filter(game=OuterRef("pk"), kind=Kind.REMINDER))
    waiting = Game.objects.needing_an_answer().filter(~reminded, status=Status.WAITING)
    for game in waiting.filter(open_since__lte=timezone.now() - REMIND_AFTER).with_claims():
        notify_of_game(game, game.silent_players, Kind.REMINDER)


def ask_to_confirm_again(game: Game, actor: Player) -> None:
    """Ask again for the confirmation of a revived game, and let it get a new reminder later."""
    game.notices.filter(kind__in=_ASKED_ONCE).delete()
    notify_of_game(game, game.silent_players, Kind.TO_CONFIRM, apart_from=actor)


def notify_of_game(
    game: Game, players: Iterable[Player], kind: str, outcome: str = "", *, apart_from: Player | None = None
) -> None:
    """Send a notice about the game to the players' readers (see `get_readers`), except `apart_from`."""
    readers = get_readers(players)
    if kind in _ASKED_ONCE and readers:
        asked = set(game.notices.filter(kind=kind).values_list("to", flat=True))
        readers = {each for each in readers if each.pk not in asked}
    notify_readers(
        readers,
        kind,
        outcome,
        apart_from=apart_from,
        castle=game.castle,
        discipline=game.discipline,
        game_id=game.pk,
    )
