"""The import page's work. A request only changes an upload's stage; the periodic task does the reading."""

import logging
from datetime import timedelta
from typing import Any

from django.core.cache import cache
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open, require_organizer
from castles.locks import block_merges, lock_castle
from castles.models import Castle
from formats import limits, reading
from formats.records import BadFileError
from ratings import worker
from transfers import imports
from transfers.file_errors import word_for_page
from transfers.models import Upload
from transfers.preview import build_preview, get_doubt_answers, get_hints, read_upload

logger = logging.getLogger(__name__)
Stage = Upload.Stage

KEPT_FOR = timedelta(days=1)


class _OvertakenError(Exception):
    """The Castle has changed since the preview, so that the file now raises a question or adds nothing."""


@transaction.atomic
def start_upload(*, actor: Player, castle: Castle, data: bytes) -> Upload:
    """Queue an organizer's file to be read. Refuses one that is empty or too large, and a closed Castle."""
    block_merges(castle, actor)
    require_organizer(actor, castle)
    require_open(castle)
    if not data.strip():
        raise ValidationError(_("Choose a file, or paste some cells."), code="empty")
    if len(data) > limits.LARGEST_FILE:
        raise ValidationError(_("A file can have %d MB.") % (limits.LARGEST_FILE // 10**6), code="too_large")
    return castle.uploads.create(by=actor, data=data)


def answer_upload(*, actor: Player, upload: Upload, answers: dict[str, Any]) -> bool:
    """Have the file read again, for an organizer. Return False if it is being read or imported already."""
    require_organizer(actor, upload.castle)
    waiting = Upload.objects.filter(pk=upload.pk, stage=Stage.READ)
    return bool(waiting.update(answers=answers, stage=Stage.TO_READ))


def queue_import(*, actor: Player, upload: Upload) -> bool:
    """Queue the import, for an organizer, who attests that the games were played in person.

    Returns False if the file is being read or imported already. Raises ValidationError in a closed Castle.
    """
    require_organizer(actor, upload.castle)
    require_open(upload.castle)
    return bool(Upload.objects.filter(pk=upload.pk, stage=Stage.READ).update(by=actor, stage=Stage.TO_IMPORT))


def discard_upload(*, actor: Player, upload: Upload) -> bool:
    """Delete the file, for an organizer. Return False if it had gone already, perhaps by being imported."""
    require_organizer(actor, upload.castle)
    return bool(Upload.objects.filter(pk=upload.pk).delete()[0])


def count_rows_done(upload: Upload) -> int:
    return int(cache.get(_progress_key(upload), 0))


def _progress_key(upload: Upload) -> str:
    # Not in a row, which nobody would see until the import's transaction ends.
    return f"upload:{upload.pk}"


def run_queued_uploads() -> None:
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    queued = Upload.objects.exclude(stage=Stage.READ).select_related("castle", "by").order_by("pk")
    while upload := queued.first():
        preview: dict[str, Any] = {}
        try:
            if upload.stage == Stage.TO_IMPORT:
                if _try_to_import(upload):
                    continue
                preview["is_overtaken"] = True
            preview["sample"] = reading.sample_table(bytes(upload.data), get_hints(upload))
            preview |= build_preview(upload)
            if preview["is_levels"]:
                del preview["sample"]
        except BadFileError as error:
            preview["error"] = word_for_page(*error.messages)
        except PermissionDenied as error:
            preview["error"] = str(error)
        except ValidationError as error:
            preview["error"] = " ".join(error.messages)
        except Exception:
            # One file that trips up a reader must not block every later upload.
            logger.exception("Upload %d failed", upload.pk)
            preview["error"] = _("something broke. The host's log says what")
        Upload.objects.filter(pk=upload.pk).update(stage=Stage.READ, preview=preview)


def _try_to_import(upload: Upload) -> bool:
    """Return False, with nothing changed, if the organizer has to see a new preview first."""
    try:
        _import(upload)
    except _OvertakenError:
        return False
    finally:
        cache.delete(_progress_key(upload))
    worker.apply_pending_changes(bulk=True)
    return True


def _import(upload: Upload) -> None:
    records, levels = read_upload(upload, [])
    shared: dict[str, Any] = {
        "actor": upload.by,
        "castle": upload.castle,
        "same_as": upload.answers.get("names"),
        "leave_out_rejected": True,
    }
    with transaction.atomic():
        # The Castle before the upload's row, in the order that an erasure takes them.
        lock_castle(upload.castle)
        # It may have been discarded meanwhile.
        if not Upload.objects.filter(pk=upload.pk).delete()[0]:
            return
        if levels:
            summary = imports.import_levels(records=levels, **shared)
        else:
            summary = imports.import_games(
                records=records,
                lookalikes=get_doubt_answers(upload),
                advance=lambda count: cache.set(_progress_key(upload), count_rows_done(upload) + count),
                **shared,
            )
        if not summary.batch or not _is_as_previewed(summary, upload.preview):
            raise _OvertakenError
        summary.batch.upload_id = upload.pk
        summary.batch.save(update_fields=["upload_id"])


def _is_as_previewed(summary: imports.Summary, preview: dict[str, Any]) -> bool:
    """Whether it adds something, and rejects or doubts no more rows than the organizer was shown."""
    counts = {"rejected": summary.rejected, **{doubt.value: count for doubt, count in summary.doubts.items()}}
    adds_something = bool(summary.games or summary.levels)
    return adds_something and all(count <= preview.get(name, 0) for name, count in counts.items())
