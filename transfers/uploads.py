"""The import page's work. A request only changes an upload's stage; the periodic task does the reading."""

import logging
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, cast

from django.core.cache import cache
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import members_of, require_organizer
from castles.models import Castle
from games import importing
from games.files import reading
from games.files.records import (
    BadFileError,
    BadRowsError,
    Hints,
    LevelRecord,
    NoResultsError,
    Problem,
    Record,
)
from games.planning import plan_import
from games.roster import Roster, name_key
from ratings import worker
from transfers.likeness import likely_same
from transfers.models import Upload

logger = logging.getLogger(__name__)
Stage = Upload.Stage

KEPT_FOR = timedelta(days=1)
_MOST_LISTED = 200


def start_upload(*, actor: Player, castle: Castle, data: bytes) -> Upload:
    require_organizer(actor, castle)
    if not data.strip():
        raise ValidationError(_("Choose a file, or paste some cells."), code="empty")
    if len(data) > reading.LARGEST_FILE:
        raise ValidationError(_("A file can have %d MB.") % (reading.LARGEST_FILE // 10**6), code="too_large")
    return castle.uploads.create(by=actor, data=data)


def answer(*, actor: Player, upload: Upload, answers: dict[str, Any]) -> None:
    """Has the file read again."""
    require_organizer(actor, upload.castle)
    Upload.objects.filter(pk=upload.pk, stage=Stage.READ).update(answers=answers, stage=Stage.TO_READ)


def commit(*, actor: Player, upload: Upload) -> None:
    """The actor attests that the games were played in person."""
    require_organizer(actor, upload.castle)
    Upload.objects.filter(pk=upload.pk, stage=Stage.READ).update(by=actor, stage=Stage.TO_IMPORT)


def rows_done(upload: Upload) -> int:
    # Not in a row, which nobody would see until the import's transaction ends.
    return int(cache.get(f"upload:{upload.pk}", 0))


def what_it_brought(castle: Castle, upload_id: int) -> str | None:
    """For a few minutes after its import, which deletes the upload."""
    return cast(str | None, cache.get(f"imported:{castle.pk}:{upload_id}"))


def work_off() -> None:
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    while (
        upload := Upload.objects.exclude(stage=Stage.READ)
        .select_related("castle", "by")
        .order_by("pk")
        .first()
    ):
        preview: dict[str, Any] = {}
        try:
            if upload.stage == Stage.TO_IMPORT:
                _import(upload)
                continue
            preview["sample"] = reading.sample_table(bytes(upload.data), _hints(upload))
            preview |= _preview(upload)
            if preview["is_levels"]:
                del preview["sample"]
        except (BadFileError, PermissionDenied) as error:
            preview["error"] = _for_the_page(error)
        except Exception:
            # One file that trips up a reader must not block every later upload.
            logger.exception("Upload %d failed", upload.pk)
            preview["error"] = _("something broke. The host's log says what")
        Upload.objects.filter(pk=upload.pk).update(stage=Stage.READ, preview=preview)


def _for_the_page(fault: object) -> str:
    """The page asks its own questions, so the command's options are left off."""
    return re.sub(r" \(--[a-z -]+\)$", "", str(fault), flags=re.MULTILINE)


def _hints(upload: Upload) -> Hints:
    said = upload.answers
    day = date.fromisoformat(said["day"]) if said.get("day") else None
    discipline = said.get("discipline") or upload.castle.main_discipline
    return Hints(
        discipline, day, said.get("date_order") or None, said.get("columns", {}), said.get("results", {})
    )


def _read(upload: Upload, warnings: list[str]) -> tuple[list[Record], list[LevelRecord]]:
    """Games or, from a list of members, levels."""
    data, hints = bytes(upload.data), _hints(upload)
    try:
        return reading.read_records(data, hints, warnings.append), []
    except NoResultsError as no_results:
        try:
            return [], reading.read_levels(data, hints.discipline)
        except BadRowsError:
            raise
        except BadFileError:
            raise no_results from None


def _preview(upload: Upload) -> dict[str, Any]:
    warnings: list[str] = []
    records, levels = _read(upload, warnings)
    roster = Roster(upload.castle, upload.answers.get("names"))
    plan = plan_import(upload.castle, roster, records, upload.answers.get("lookalikes", "skip"))
    level_rows, level_problems = importing.plan_levels(roster, levels)
    if level_problems:
        raise BadRowsError(level_problems)
    skipped = [
        *(
            Problem(each.record.line, _("it looks like a game reported live"), each.record.part)
            for each in plan.twins
        ),
        *(Problem(each.line, _("a bye, a forfeit or no result"), each.part) for each in plan.not_played),
        *(
            Problem(row.record.line, _("it is here already"), row.record.part)
            for row in plan.already_here[:_MOST_LISTED]
        ),
    ]
    return {
        "read": len(records) + len(levels),
        "added": len(plan.new) + len(level_rows),
        "skipped": plan.skipped + len(levels) - len(level_rows),
        "rejected": len(plan.rejected),
        "is_levels": bool(levels),
        "lookalikes": len(plan.twins),
        "first_games": [
            [r.record.line, str(r.record.played_at), r.terms.first.name, r.terms.second.name, r.terms.result]
            for r in plan.new[:5]
        ],
        "skipped_rows": [str(each) for each in skipped[:_MOST_LISTED]],
        "rejected_rows": [
            _for_the_page(each) for each in BadRowsError(plan.rejected).problems[:_MOST_LISTED]
        ],
        "waiting": importing.count_waiting(upload.by, roster, plan.new),
        "to_ask": [
            question
            for question, option in (("day", "(--date)"), ("date_order", "(--date-order"))
            if any(option in each.cause for each in plan.rejected)
        ],
        "odd_results": sorted({each.result for each in plan.rejected if each.result})[:10],
        "new_players": len(roster.new_players),
        "names": list(_name_questions(upload.castle, roster))[:_MOST_LISTED],
        "warnings": warnings,
    }


def _name_questions(castle: Castle, roster: Roster) -> Iterator[tuple[str, str, list[tuple[int | str, str]]]]:
    """For each new name that is like another: its key, itself, and who it may be."""
    members = {each.name: each.pk for each in members_of(castle)}
    new = [each.name for each in roster.new_players]
    for name, alike in likely_same(new, [*members, *new]).items():
        # Of two new names, the shorter is asked about.
        choices = [
            (members.get(each, each), each)
            for each in alike
            if each in members or (len(each), each) > (len(name), name)
        ]
        if choices:
            yield name_key(name), name, choices


def _import(upload: Upload) -> None:
    records, levels = _read(upload, [])
    shared: dict[str, Any] = {
        "actor": upload.by,
        "castle": upload.castle,
        "same_as": upload.answers.get("names"),
    }
    with transaction.atomic():
        # It may have been discarded meanwhile.
        if not Upload.objects.filter(pk=upload.pk).delete()[0]:
            return
        if levels:
            summary = importing.import_levels(records=levels, **shared)
        else:
            summary = importing.import_games(
                records=records,
                lookalikes=upload.answers.get("lookalikes", "skip"),
                leave_out_rejected=True,
                advance=lambda count: cache.set(f"upload:{upload.pk}", rows_done(upload) + count),
                **shared,
            )
        if summary.batch:
            cache.set(f"imported:{upload.castle_id}:{upload.pk}", summary.batch.contents)
    worker.drain(bulk=True)
