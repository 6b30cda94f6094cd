"""Takes one step in a World, once, twice or late, and then checks every invariant."""

import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from unittest.mock import patch

import time_machine
from django.core.cache import cache
from django.core.management import call_command

from accounts.models import Player
from tests.product import (  # noqa: F401
    club_steps,
    desk_steps,
    front_pages_steps,
    imports_steps,
    language_steps,
    levels_steps,
    lists_steps,
    members_steps,
    players_steps,
    push_steps,
)
from tests.product.invariants import check_all
from tests.product.steps import STEPS, NothingToDoError
from tests.product.tournament_steps import start_season
from tests.product.world import World, stored_rows

MANNERS = ["once", "once", "once", "twice", "again", "late"]


@contextmanager
def new_world():
    """In an emptied database, with a clock and a pairing that the same steps always find the same."""
    call_command("flush", interactive=False, verbosity=0)
    cache.clear()
    with (
        time_machine.travel(datetime(2026, 6, 9, 18, tzinfo=UTC), tick=False) as clock,
        patch("secrets.SystemRandom", lambda: Random(0)),
        patch("secrets.randbelow", Random(0).randrange),
    ):
        world = World(clock)
        start_season(world)
        yield world


def take_step(world, name, seed, manner="once", *, checks=True):
    """Return whether it changed anything.

    "twice" is a double tap, "again" the same form opened twice, and "late" a form sent some steps later.
    """
    world.clock.shift(timedelta(minutes=1))
    world.castle.refresh_from_db()
    dice, before = Random(seed), stored_rows()
    try:
        tap = STEPS[name](world, dice)
    except NothingToDoError:
        tap = None
    if tap and manner == "late":
        world.held_back.append(tap)
    elif tap:
        answer = tap.send()
        if manner == "twice" and answer.status_code != 403:
            after_first, repeat = stored_rows(), tap.send()
            assert (repeat.status_code, repeat.content) == (answer.status_code, answer.content)
            assert stored_rows() == after_first
        elif manner == "again":
            tap._replace(fields={**tap.fields, "form_key": f"{tap.fields['form_key']}-again"}).send()
    if world.held_back and manner != "late" and dice.random() < 0.3:
        late = world.held_back.pop(0)
        # Nothing can stop someone from typing an erased name again.
        living = {*Player.objects.values_list("name", flat=True)}
        if all(name in living for name in re.findall(r"Pat Quill\d+x", str(late.fields.get("reason")))):
            late.send()

    world.run_workers()
    push_steps.every_owed_push_opens_a_page_for_its_reader(world)
    world.castle.refresh_from_db()
    rows = stored_rows()
    if checks:
        check_all(world, rows)
    return any(rows[table] != before[table] for table in rows if table not in _BOOKKEEPING)


_BOOKKEEPING = "django_session", "ratings_verification", "accounts_user", "castles_accesslink", "ratings_pool"
