"""Steps for imports and exports."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from tests.product.steps import NothingToDoError, pick, step, upload_file
from tests.product.tournament_steps import a_section
from tournaments.exports import export_section, find_federation_format
from transfers.past_events import gather_event, list_events

CELLS = ["", "900", "1600", "?!"], ["", "yes", "no"], ["", "active", "left"], ["", "someone@example.org"]
# Each of four players' cells in an EGD table: two games, and then a forfeit and a board with no result.
ROUNDS = ["2+/w", "1-/b", "4=/w", "3=/b"], ["3+!/b", "4?/w", "1-!/w", "2?/b"]


@step
def import_members(world, dice):
    names = [each.name for each in world.members()] + [world.new_name()]
    rows = [[name, *map(dice.choice, CELLS)] for name in dice.sample(names, min(len(names), 3))]
    text = "\n".join(map(",".join, [["Name", "Rating", "Junior", "Status", "E-mail"], *rows]))
    upload_file(world, dice, text)


@step
def import_crosstable(world, dice):
    """A tournament after its first round, and then perhaps after its second."""
    names = sorted({each.name for each in world.members()} | {world.new_name()})
    if len(names) < 4:
        raise NothingToDoError
    players = [f"{name} {dice.choice(['12k', '3k', '2d'])} FR Lyon" for name in dice.sample(names, 4)]
    day = timezone.now().date() - timedelta(dice.choice([0, 2, 900]))
    for rounds in range(1, dice.choice([2, 3])):
        rows = [" ".join(row) for row in zip("1234", players, *ROUNDS[:rounds], strict=True)]
        text = "\n".join([f"; EV[Cup of {day}]", f"; DT[{day}]", *rows])
        upload_file(world, dice, text, uses_ranks=dice.random() < 0.5)


@step
def import_a_tournaments_export(world, dice):
    section = a_section(dice)
    with suppress(ValidationError):
        upload_file(world, dice, export_section(section, find_federation_format(section)))


@step
def gather_games_into_a_tournament(world, dice):
    actor, event = pick(dice, world.organizers()), pick(dice, list_events(world.castle))
    which = {"name": event.name, "discipline": event.discipline, "first_day": event.first_day}
    with suppress(ValidationError):
        gather_event(actor=actor, castle=world.castle, **which)
