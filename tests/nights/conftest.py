import pytest


@pytest.fixture(autouse=True)
def _on_a_tuesday(evening):
    pass
