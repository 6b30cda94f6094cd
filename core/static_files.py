"""Static files whose URLs change with their content, so that browsers can keep them without asking again.

Django's own manifest storage would need `collectstatic` to be run after each install.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStaticFiles(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return _make_url(name)


@cache
def _make_url(name: str | None) -> str:
    url, path = StaticFilesStorage().url(name), finders.find(name) if name else None
    return f"{url}?v={sha256(Path(path).read_bytes()).hexdigest()[:8]}" if path else url
