"""Makes exports in the background, for downloads that wait.

Each download queues an ExportRequest. The task answers all the requests for one file together, and reads the
games after they were queued. So a file has every change from before its download began.
"""

import logging
import zlib
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from castles.access import require_organizer
from castles.models import Castle
from core.consistent_reads import read_snapshot
from formats.writing import WRITERS
from transfers import exports
from transfers.models import ExportFile, ExportRequest

logger = logging.getLogger(__name__)
Stage = ExportRequest.Stage

FILE_KEPT_FOR = timedelta(minutes=10)
# A request that has not been seen for this long is dropped, because its download has ended or been abandoned.
REQUEST_KEPT_FOR = timedelta(seconds=30)


class ExportFailedError(Exception):
    """The task could not make the file. Its log has the cause."""


def queue_export(*, actor: Player, castle: Castle, extension: str) -> ExportRequest:
    """Ask for the Castle's games in one of `WRITERS`. Raise PermissionDenied for all but organizers."""
    require_organizer(actor, castle)
    return ExportRequest.objects.create(castle=castle, extension=extension)


def collect_file(request: ExportRequest) -> bytes | None:
    """Return the file, or None if it is not ready. Raise ExportFailedError if it never will be.

    A download calls this for as long as it waits, which keeps its request alive.
    """
    if request.stage == Stage.FAILED:
        raise ExportFailedError
    if request.stage == Stage.READY:
        files = ExportFile.objects.filter(castle=request.castle_id, extension=request.extension)
        if file := files.first():
            return zlib.decompress(file.compressed_data)
        # The file has expired in between.
        ExportRequest.objects.filter(pk=request.pk).update(stage=Stage.QUEUED)
    elif timezone.now() - request.seen_at > REQUEST_KEPT_FOR / 3:
        ExportRequest.objects.filter(pk=request.pk).update(seen_at=timezone.now())
    return None


def discard_exports() -> None:
    """Delete every Castle's files, for an erasure. Downloads that are waiting queue again by themselves."""

    def delete_all() -> None:
        # The requests go first. Without them, the task does not store a file that it is making.
        ExportRequest.objects.all().delete()
        ExportFile.objects.all().delete()

    delete_all()
    # Until the erasure commits, a new export still reads the name.
    transaction.on_commit(delete_all, robust=True)


def run_queued_exports() -> None:
    """Delete what has expired, and make the file that has been awaited longest. The caller holds a lock.

    One file a turn lets the imports that share the process take their turns too.
    """
    _delete_expired()
    queued = ExportRequest.objects.filter(stage=Stage.QUEUED)
    if (oldest := queued.select_related("castle").order_by("pk").first()) is None:
        return
    ids = list(queued.filter(castle=oldest.castle, extension=oldest.extension).values_list("pk", flat=True))
    requests = ExportRequest.objects.filter(pk__in=ids)
    try:
        file = _make_file(oldest.castle, oldest.extension)
        with transaction.atomic():
            if requests.update(stage=Stage.READY) and file:
                ExportFile.objects.filter(castle=file.castle, extension=file.extension).delete()
                file.save()
    except Exception:
        # One export that fails must not block every later one.
        logger.exception("The export of Castle %d as %s failed", oldest.castle_id, oldest.extension)
        requests.update(stage=Stage.FAILED)


def _make_file(castle: Castle, extension: str) -> ExportFile | None:
    """Return a new, unsaved file, or None if the stored one would come out the same."""
    with read_snapshot():
        castle.refresh_from_db()
        digest = exports.compute_export_digest(castle, WRITERS[extension])
        if ExportFile.objects.filter(castle=castle, extension=extension, digest=digest).exists():
            return None
        data = zlib.compress(exports.export_games(castle, WRITERS[extension]), level=1)
    return ExportFile(castle=castle, extension=extension, digest=digest, compressed_data=data)


def _delete_expired() -> None:
    for expired in (
        ExportRequest.objects.filter(seen_at__lt=timezone.now() - REQUEST_KEPT_FOR),
        ExportFile.objects.filter(made_at__lt=timezone.now() - FILE_KEPT_FOR),
    ):
        # Looking first saves taking SQLite's write lock every second.
        if expired.exists():
            expired.delete()
