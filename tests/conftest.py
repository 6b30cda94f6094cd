from datetime import UTC, datetime

import pytest
import time_machine
from django.core.cache import cache
from hypothesis import settings as hypothesis

from tests.club import Club

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


@pytest.fixture
def club(transactional_db):
    """Transactions really commit, so the rating task runs when it would in real life."""
    cache.clear()
    return Club()


@pytest.fixture
def write(tmp_path):
    def write(text, name="results.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def evening():
    """Seven on a Tuesday, so that no test of a club night runs into the end of the club day."""
    with time_machine.travel(datetime(2026, 6, 9, 18, tzinfo=UTC)) as clock:
        yield clock
