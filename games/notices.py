"""Telling people of their games: in the app, and by e-mail if they wish."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Exists, OuterRef, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import Player
from games.models import Game, Notice, Statement, Status
from games.terms import Terms
from ratings.locks import exclusive

logger = logging.getLogger(__name__)
Kind = Notice.Kind

REMIND_AFTER = timedelta(days=2)
# Most games are confirmed at the board, and need no mail at all.
MAIL_AFTER = timedelta(minutes=10)
_MAIL_IS_STALE_AFTER = timedelta(days=1)
_QUESTIONS = Kind.TO_CONFIRM, Kind.REMINDER, Kind.DISPUTE, Kind.REQUEST


def notices_of(person: Player) -> QuerySet[Notice]:
    return person.notices.select_related("game__first", "game__second", "game__castle")


def mark_seen(person: Player, *, up_to: int) -> None:
    person.notices.filter(pk__lte=up_to, is_seen=False).update(is_seen=True)


def tell(game: Game, latest: Statement, old: Terms) -> None:
    """After a statement has changed a game that had the `old` terms."""
    if not game.claims:
        game.notices.filter(kind__in=_QUESTIONS).update(is_seen=True)
    players = {*game.players, *old.players}
    if old.result and not old.matches(game.terms):
        _send(game, Kind.CORRECTION, players, latest.by)
    elif latest.player is None and game.is_decided:
        _send(game, Kind.RULING, players, latest.by)
    elif latest.kind == Statement.Kind.REQUEST:
        _send(game, Kind.REQUEST, players, latest.by)
    if game.status == Status.WAITING or game.awaited:
        _send(game, Kind.TO_CONFIRM, game.silent_players, latest.by)
    elif (
        game.status == Status.DISPUTED and not game.notices.filter(kind=Kind.DISPUTE, is_seen=False).exists()
    ):
        organizers = Player.objects.filter(pk__in=game.castle.memberships.organizers().values("player"))
        _send(game, Kind.DISPUTE, {*players, *organizers}, latest.by)


def remind() -> None:
    reminded = Exists(Notice.objects.filter(game=OuterRef("pk"), kind=Kind.REMINDER))
    waiting = Game.objects.needing_an_answer().filter(~reminded, status=Status.WAITING)
    for game in waiting.filter(open_since__lte=timezone.now() - REMIND_AFTER).with_claims():
        _send(game, Kind.REMINDER, game.silent_players, None)


def send_owed_mail() -> None:
    now = timezone.now()
    owed = Notice.objects.filter(owes_mail=True, at__lte=now - MAIL_AFTER)
    with exclusive("mail", wait=False) as held:
        for notice in (
            owed.select_related("to", "game__first", "game__second", "game__castle") if held else ()
        ):
            try:
                if not notice.is_seen and notice.to.wants_mail and now - notice.at < _MAIL_IS_STALE_AFTER:
                    _mail(notice)
            except OSError as error:
                logger.error("Could not send mail, and will try again: %s", error)
            else:
                Notice.objects.filter(pk=notice.pk).update(owes_mail=False)


def _send(game: Game, kind: str, players: Iterable[Player], apart_from: Player | None) -> None:
    people = {
        person for player in players for person in (player, player.guardian) if person and person.has_login
    }
    Notice.objects.bulk_create(
        (
            Notice(to=person, game=game, kind=kind, owes_mail=person.wants_mail and bool(settings.EMAIL_URL))
            for person in people - {apart_from}
        ),
        ignore_conflicts=True,
    )


def _mail(notice: Notice) -> None:
    if address := EmailAddress.objects.filter(user=notice.to.user_id, verified=True).first():
        body = render_to_string("games/notice_mail.txt", {"notice": notice, "site": settings.PUBLIC_URL})
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{notice}", body, None, [address.email])
