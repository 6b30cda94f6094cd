"""The table of steps, and the helpers that the `*_steps.py` files share.

Each step draws its choices from `dice` and returns a Tap, or acts at once. It may well be refused.
"""

from django.core.exceptions import PermissionDenied

from castles.access_links import issue_link
from nights.access import list_open_nights
from transfers import uploads
from transfers.tasks import run_imports

STEPS = {}
RESULTS = ["1-0", "0-1", "1/2-1/2"]


class NothingToDoError(Exception):
    pass


def step(function):
    STEPS[function.__name__] = function
    return function


def pick(dice, choices):
    if not (choices := list(choices)):
        raise NothingToDoError
    return dice.choice(choices)


def pick_two(dice, choices):
    first = pick(dice, choices)
    return first, pick(dice, (each for each in choices if each != first))


def as_organizer(world, dice, path, **fields):
    return world.tap(pick(dice, world.organizers()), path, **fields)


def a_night(world, dice):
    return pick(dice, list_open_nights(world.castle))


def a_game(world, dice, **which):
    return pick(dice, world.castle.games.filter(**which).order_by("-pk")[:8])


def a_result(dice, game):
    return dice.choice([game.first_id, game.second_id, "1/2-1/2"])


def a_reason(world, dice):
    return dice.choice(["", f"{pick(dice, world.members()).name} saw it"])


def a_link(world, actor, player, kind):
    try:
        return issue_link(actor=actor, player=player, kind=kind)[1]
    except PermissionDenied:
        raise NothingToDoError from None


def upload_file(world, dice, text, **answers):
    """Import it, or sometimes leave it as a preview."""
    actor = pick(dice, world.organizers())
    if world.castle.is_closed:
        raise NothingToDoError
    upload = uploads.start_upload(actor=actor, castle=world.castle, data=text.encode())
    run_imports()
    if answers:
        uploads.answer_upload(actor=actor, upload=upload, answers=answers)
        run_imports()
    if dice.random() < 0.8:
        uploads.queue_import(actor=actor, upload=upload)
        run_imports()
    # An import logs a reader's crash, and goes on.
    assert "something broke" not in str([*world.castle.uploads.values_list("preview")])
