import pytest

from tests.processes import run
from tests.services import environment

PRINT_SETTINGS = "from django.conf import settings as s; print(s.PUBLIC_URL, s.SESSION_COOKIE_SECURE)"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("HTTPS://rooks.example/", "https://rooks.example True"),
        ("Http://rooks.lan", "http://rooks.lan False"),
    ],
)
def test_the_sites_address_is_understood_with_its_scheme_in_capitals(typed, expected, tmp_path):
    done = run(
        "shell", "--no-imports", "--command", PRINT_SETTINGS, env=environment(tmp_path, ROOKERY_URL=typed)
    )
    assert done.stdout.strip() == expected, done.stderr
