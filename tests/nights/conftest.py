"""Runs every test of a night at a fixed time in the evening."""

import pytest


@pytest.fixture(autouse=True)
def _on_a_tuesday(evening):
    pass
