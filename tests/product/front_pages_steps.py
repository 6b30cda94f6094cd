"""Steps for the schedule."""

from datetime import timedelta

from django.utils import timezone

from schedule.upcoming import list_upcoming
from tests.product.steps import as_organizer, pick, step


def at_schedule(world, dice, page, **fields):
    return as_organizer(world, dice, f"/c/{world.castle.slug}/schedule/{page}/", **fields)


def a_coming_day(world, dice):
    return world.castle.day_of(timezone.now()) + timedelta(days=dice.randrange(10))


def a_plan(world, dice):
    """The fields of both forms. Each ignores the other's."""
    return {
        "weekday": dice.randrange(7),
        "weeks": dice.choice(["every", "every", "last"]),
        "day": a_coming_day(world, dice),
        "starts_at": dice.choice(["17:00", "19:30"]),
        "discipline": dice.choice(["", *world.castle.disciplines]),
    }


@step
def schedule_night(world, dice):
    return at_schedule(world, dice, dice.choice(["regular", "extra"]), **a_plan(world, dice))


@step
def cancel_nights(world, dice):
    if (cancellation := world.castle.cancellations.first()) and dice.random() < 0.4:
        return at_schedule(world, dice, f"cancelled/{cancellation.pk}/remove")
    occasion = pick(dice, (each for each in list_upcoming(world.castle, days=40) if each.night))
    span = {"first_day": occasion.day, "last_day": occasion.day + timedelta(days=dice.choice([0, 14]))}
    night_id = occasion.night.pk if occasion.night.day else dice.choice(["", occasion.night.pk])
    return at_schedule(world, dice, "cancel", night_id=night_id, **span)


@step
def change_schedule(world, dice):
    night = pick(dice, world.castle.scheduled_nights.all())
    return at_schedule(world, dice, dice.choice([night.pk, f"{night.pk}/remove"]), **a_plan(world, dice))
