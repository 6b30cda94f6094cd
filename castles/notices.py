"""Creating, reading and sending notices. Each is listed on the site, and sent on the wanted channels."""

import logging
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone, translation

from accounts.languages import get_language_of
from accounts.models import Player
from castles.models import Castle, Delivery, MutedTopic, Notice
from castles.notice_channels import CHANNELS
from castles.notice_kinds import NOTICE_TEXTS
from castles.notice_topics import PUSH, TOPICS_BY_CHANNEL
from core.staging import IsPublished

logger = logging.getLogger(__name__)

_RELATED_FIELDS = "to", "castle", "player", "game__first", "game__second", "round__section__tournament"


def get_readers(players: Iterable[Player]) -> set[Player]:
    """Return who reads these players' notices: those of them and of their guardians who have a login."""
    return {each for player in players for each in (player, player.guardian) if each and each.has_login}


def notify_readers(
    readers: Iterable[Player],
    kind: str,
    outcome: str = "",
    *,
    apart_from: Player | None = None,
    castle: Castle | None = None,
    player: Player | None = None,
    discipline: str = "",
    game_id: int | None = None,
) -> None:
    """Create a notice for each reader except `apart_from`, who is usually the actor.

    Call it inside the change's transaction. Raise ValueError if the kind has no text for this outcome.
    """
    if outcome not in NOTICE_TEXTS[kind]:
        raise ValueError(f"A {kind} notice has no text for {outcome!r}.")
    subject = {"castle": castle, "player": player, "discipline": discipline, "game_id": game_id}
    store_notices(
        Notice(to=reader, kind=kind, outcome=outcome, **subject) for reader in set(readers) - {apart_from}
    )


def store_notices(unsaved: Iterable[Notice]) -> None:
    """Save the notices, with what each channel is owed. Call it in a transaction."""
    notices = list(unsaved)
    for notice in notices:
        notice.announce_at = notice.at if notice.topic in TOPICS_BY_CHANNEL[PUSH] else None
    Notice.objects.bulk_create(notices)
    Delivery.objects.bulk_create(
        Delivery(notice=notice, channel=name, due_at=notice.at + channel.delay)
        for notice in notices
        for name, channel in CHANNELS.items()
        if channel.is_wanted_by(notice.to)
    )


def notify_player(
    player: Player,
    kind: str,
    outcome: str,
    *,
    apart_from: Player | None = None,
    castle: Castle | None = None,
    discipline: str = "",
) -> None:
    """Notify a player and their guardian of something that is about that player."""
    notify_readers(
        get_readers([player]),
        kind,
        outcome,
        apart_from=apart_from,
        castle=castle,
        player=player,
        discipline=discipline,
    )


def get_notices(person: Player) -> QuerySet[Notice]:
    return person.notices.filter(IsPublished("game__batch")).select_related(*_RELATED_FIELDS)


def mark_notices_seen(person: Player, *, up_to: int) -> None:
    """Mark the person's own notices as seen, up to and including the id `up_to`."""
    person.notices.filter(pk__lte=up_to, is_seen=False).update(is_seen=True)


def send_due_deliveries() -> None:
    """Send and delete the deliveries that are due. If a channel is down, the rest wait for the next call.

    Only one caller may run at a time, or a notice could be sent twice.
    """
    due = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("pk")
    for delivery in due.select_related("notice__to"):
        try:
            with translation.override(get_language_of(delivery.notice.to)):
                is_done = _send_delivery(delivery)
        except OSError as error:
            logger.error("Could not send a notice by %s, and will try again: %s", delivery.channel, error)
            return
        if is_done:
            delivery.delete()


def _send_delivery(delivery: Delivery) -> bool:
    """Return whether the delivery is done with: sent, refused, or no longer wanted."""
    # Read in the reader's language, because an erased player's name is translated as its row is read.
    notice = Notice.objects.select_related(*_RELATED_FIELDS).filter(pk=delivery.notice_id).first()
    channel = CHANNELS[delivery.channel]
    if notice is None or timezone.now() - notice.at >= channel.time_to_live:
        return True
    return channel.send(notice) if _is_still_wanted(notice, delivery.channel) else True


def _is_still_wanted(notice: Notice, channel: str) -> bool:
    if notice.is_seen or notice.is_outdated or not CHANNELS[channel].is_wanted_by(notice.to):
        return False
    return not MutedTopic.objects.filter(user__player=notice.to, channel=channel, topic=notice.topic).exists()
