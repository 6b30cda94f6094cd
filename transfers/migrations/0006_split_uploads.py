"""Moves each upload's file into parts."""

from typing import Any

from django.db import migrations
from django.db.models import Max

_PART_SIZE = 32_000


def split_uploads(apps: Any, editor: Any) -> None:
    uploads, parts = (apps.get_model("transfers", name).objects for name in ("Upload", "UploadPart"))
    for pk in list(uploads.values_list("pk", flat=True)):
        data = bytes(uploads.get(pk=pk).data)
        for start in range(0, len(data), _PART_SIZE):
            parts.create(upload_id=pk, data=data[start : start + _PART_SIZE])
    # SQLite has copied the table to add a column, and will give out the ids of deleted uploads again.
    last_id = uploads.aggregate(last=Max("pk"))["last"] or 0
    apps.get_model("games", "Import").objects.filter(upload_id__gt=last_id).update(upload_id=None)


class Migration(migrations.Migration):
    dependencies = [("transfers", "0005_staged_imports")]

    # A restore takes an empty database back to its backup's migrations.
    operations = [migrations.RunPython(split_uploads, migrations.RunPython.noop)]
