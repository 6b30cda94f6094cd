"""Turning new notices, boards and applicants into a delivery for each subscription that should hear of them.

A request only sets `announce_at` on a row that it writes anyway. See `core/announcements.py`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from castles.models import Membership, Notice
from castles.notice_kinds import RoundNews
from core.bulk import insert_objects, pack_ids
from nights.models import Board
from push.models import PushDelivery, Subscription

Source = PushDelivery.Source

# How long a message may wait, at Rookery and then at the push service, before it is dropped.
SHORT_LIFETIME, LONG_LIFETIME = timedelta(hours=1), timedelta(days=1)
_ROWS_AT_ONCE = 500


class _Announcement(NamedTuple):
    source: Source
    # Players' ids. Those with no subscription are skipped.
    readers: list[int | None]
    expires_at: datetime


def queue_deliveries() -> None:
    _queue(Board.objects.select_related("game__first", "game__second"), _announce_board)
    _queue(Notice.objects.select_related("castle", "round__section"), _announce_notice)
    _queue(Membership.objects.select_related("player"), _announce_applicant)


def _announce_board(board: Board, at: datetime) -> Iterator[_Announcement]:
    for source, player in zip((Source.FIRST_SEAT, Source.SECOND_SEAT), board.game.players, strict=True):
        yield _Announcement(source, [player.pk, player.guardian_id], at + SHORT_LIFETIME)


def _announce_notice(notice: Notice, at: datetime) -> Iterator[_Announcement]:
    expires_at = at + (SHORT_LIFETIME if notice.ends_todays_board else LONG_LIFETIME)
    if notice.outcome == RoundNews.TOMORROW and notice.round and notice.round.day and notice.castle:
        # After midnight, "tomorrow" would be wrong.
        expires_at = datetime.combine(notice.round.day, time(), notice.castle.zone)
    yield _Announcement(Source.NOTICE, [notice.to_id], expires_at)


def _announce_applicant(membership: Membership, at: datetime) -> Iterator[_Announcement]:
    organizers = Membership.objects.organizers().filter(castle=membership.castle_id)
    others = organizers.exclude(player=membership.player.guardian_id or 0)
    yield _Announcement(Source.APPLICANT, [*others.values_list("player", flat=True)], at + SHORT_LIFETIME)


def _queue(rows: QuerySet[Any], announce: Callable[[Any, datetime], Iterator[_Announcement]]) -> None:
    """Queue the newest rows that wait. Nothing clears them while the site has no subscription."""
    waiting = rows.filter(announce_at__isnull=False).order_by("-announce_at")
    # Looking first keeps an idle turn from taking SQLite's write lock.
    if not waiting.exists():
        return
    with transaction.atomic():
        # A row that a request has locked is left for the next turn, so that the two cannot deadlock.
        batch = list(waiting.select_for_update(skip_locked=True, no_key=True, of=["self"])[:_ROWS_AT_ONCE])
        announced = [(row, each) for row in batch for each in announce(row, row.announce_at)]
        subscriptions = _find_subscriptions({pk for _row, each in announced for pk in each.readers if pk})
        insert_objects(
            [
                PushDelivery(
                    subscription_id=subscription_id,
                    source=each.source.value,
                    source_id=row.pk,
                    expires_at=each.expires_at,
                )
                for row, each in announced
                for reader in each.readers
                for subscription_id, created_at in subscriptions[reader]
                if created_at <= row.announce_at
            ]
        )
        rows.filter(pk__in=pack_ids(row.pk for row in batch)).update(announce_at=None)


def _find_subscriptions(readers: set[int]) -> dict[int | None, list[tuple[int, datetime]]]:
    """Return the id and the time of each subscription by its player's id."""
    found = defaultdict[int | None, list[tuple[int, datetime]]](list)
    rows = Subscription.objects.filter(user__player__in=pack_ids(readers))
    for reader, pk, created_at in rows.values_list("user__player", "pk", "created_at"):
        found[reader].append((pk, created_at))
    return found
