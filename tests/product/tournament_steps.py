"""Steps for tournaments."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied, ValidationError

from games.details import Speed
from games.models import Statement
from tests.product.steps import a_night, as_organizer, pick, pick_two, step
from tests.tournaments.steps import Event
from tournaments import sections, tournament_settings
from tournaments.models import Entrant, Pairing, Round, Section
from tournaments.results import BYES, OUTCOMES_OF_A_PAIR
from tournaments.snapshots import read_board


def start_season(world):
    """Give the world a Keizer whose first round has a result, a postponed game and a bye."""
    club, [ward] = world.club, world.members(guardian__isnull=False)
    field = [club.ana, club.ben, ward, club.kid, club.cat]
    event = Event(
        club, tournament={"discipline": "chess", "arbiters": [club.dan]}, system_name="keizer", rounds=9
    )
    for player in field:
        event.enter(player)
    event.pair()
    for pairing, outcome in zip(event.boards(1), ["draw", "postponed"], strict=True):
        event.decide(pairing, outcome)


def a_section(dice):
    return pick(dice, Section.objects.all())


def a_next_round(dice, *states):
    rounds = (section.find_next_round() for section in Section.objects.all())
    return pick(dice, (each for each in rounds if each and (not states or each.state in states)))


def a_published_round(dice):
    return pick(dice, Round.objects.filter(state="published").order_by("-number", "pk")[:4])


def at_desk(world, dice, round_, page, **fields):
    """Return the tap of an organizer or an arbiter on one of the round's pages."""
    arbiters = [each.player for each in round_.section.tournament.panel.arbiters.all()]
    actor = pick(dice, [*world.organizers(), *arbiters])
    return world.tap(actor, f"/sections/{round_.section_id}/rounds/{round_.number}/{page}/", **fields)


@step
def make_tournament(world, dice):
    """A Swiss is left out, because pairing one starts a process."""
    discipline, section = dice.choice(
        [
            ("chess", {"system_name": "round_robin"}),
            ("chess", {"system_name": "round_robin", "is_any_order": True}),
            ("go", {"system_name": "mcmahon", "rounds": 3, "settings": {"handicap_ceiling": 9}}),
        ]
    )
    with suppress(PermissionDenied, ValidationError):
        actor, members = pick(dice, world.organizers()), world.members()
        tournament = tournament_settings.create_tournament(
            actor=actor,
            castle=world.castle,
            discipline=discipline,
            sections=[section],
            name=f"{pick(dice, members).name} Trophy",
            arbiters=[pick(dice, world.members(user__isnull=False))],
        )
        players = [each.pk for each in dice.sample(members, min(len(members), 4))]
        world.tap(actor, f"/sections/{tournament.sections.get().pk}/entrants/", player=players).send()


@step
def copy_tournament(world, dice):
    actor, original = pick(dice, world.organizers()), a_section(dice).tournament
    with suppress(ValidationError):
        tournament_settings.copy_tournament(actor=actor, original=original, name="Next season")


@step
def change_sections(world, dice):
    actor, section = pick(dice, world.organizers()), a_section(dice)
    with suppress(ValidationError):
        match dice.choice(["add", "length", "prizes", "delete"]):
            case "add":
                sections.add_section(actor=actor, tournament=section.tournament, name=f"S{dice.random():.3}")
            case "length":
                sections.change_section(actor=actor, section=section, rounds=dice.randint(1, 6))
            case "prizes":
                sections.change_section(actor=actor, section=section, has_junior_prize=True)
            case "delete":
                sections.delete_section(actor=actor, section=section)


@step
def set_federation_ids(world, dice):
    player, number = pick(dice, world.members()), dice.choice(["", "12345678", "23456789"])
    return as_organizer(world, dice, f"/players/{player.pk}/federation-ids/", fide=number, egd=number)


@step
def enter_tournament(world, dice):
    player = pick(dice, world.members())
    path = f"/sections/{a_section(dice).pk}/enter/{player.pk}/"
    return world.tap(world.voice_of(player), path, rank=f"{dice.randint(1, 12)}k", correction=0)


@step
def miss_round(world, dice):
    round_ = a_next_round(dice)
    entrant = pick(dice, round_.section.entrants.all())
    fields = {f"round_{round_.number}": "requested_bye", "rank": entrant.rank, "correction": 0}
    return world.tap(world.voice_of(entrant.player), f"/entrants/{entrant.pk}/entry/", **fields)


@step
def pair_round(world, dice):
    return at_desk(world, dice, a_next_round(dice), "pair", rematches="")


@step
def change_draft(world, dice):
    round_ = a_next_round(dice, "draft")
    first, second = pick_two(dice, round_.section.entrants.values_list("pk", flat=True))
    change = dice.choice(["swap", "pair", "forbid", "bye"])
    return at_desk(world, dice, round_, "change", first=first, second=second, change=change)


@step
def cancel_draft(world, dice):
    round_ = a_next_round(dice)
    at_desk(world, dice, round_, "pair", rematches="").send()
    return at_desk(world, dice, round_, "cancel")


@step
def publish_round(world, dice):
    return at_desk(world, dice, a_next_round(dice, "draft"), "publish")


@step
def take_back_round(world, dice):
    return at_desk(world, dice, a_published_round(dice), "take-back")


@step
def play_round(world, dice):
    """Decide the open boards of a section, and pair and publish its next round."""
    round_ = a_next_round(dice)
    for pairing in Pairing.objects.published().filter(round__section=round_.section):
        if read_board(pairing).board.outcome == "no_result":
            tap_outcome(world, dice, pairing).send()
    at_desk(world, dice, round_, "pair", rematches="").send()
    return at_desk(world, dice, round_, "publish")


def tap_outcome(world, dice, pairing):
    board = read_board(pairing).board
    outcome = f"{dice.choice(OUTCOMES_OF_A_PAIR)} {board.first} {board.outcome}"
    return at_desk(world, dice, pairing.round, "", outcome=outcome)._replace(path=f"/boards/{pairing.pk}/")


@step
def decide_board(world, dice):
    return tap_outcome(world, dice, pick(dice, Pairing.objects.published().exclude(second=None)))


@step
def accept_round_reports(world, dice):
    reports = Statement.objects.filter(is_open=True, game__pairing__isnull=False)
    pairing = pick(dice, Pairing.objects.published().exclude(game=None).filter(game__status="unreported"))
    game = pairing.game
    world.tap(world.voice_of(game.first), f"/games/{game.pk}/report/", result=game.first_id).send()
    return at_desk(world, dice, pairing.round, "accept-reports", claim=[each.pk for each in reports])


@step
def give_bye(world, dice):
    alone = pick(dice, Pairing.objects.published().filter(second=None))
    return at_desk(world, dice, alone.round, f"byes/{alone.first_id}", bye=dice.choice(BYES))


@step
def pair_board_anew(world, dice):
    pairing = pick(dice, a_published_round(dice).pairings.exclude(second=None))
    removal = at_desk(world, dice, pairing.round, "", remove="")
    removal._replace(path=f"/boards/{pairing.pk}/").send()
    other = pick(dice, pairing.round.section.entrants.exclude(pk=pairing.first_id))
    return at_desk(world, dice, pairing.round, "boards/new", first=other.pk, second=pairing.first_id)


@step
def play_it_now(world, dice):
    night, game = a_night(world, dice), pick(dice, world.castle.games.exclude(schedule="").order_by("pk"))
    return world.tap(world.voice_of(game.first), f"/nights/{night.pk}/games/{game.pk}/start/")


@step
def withdraw_entrant(world, dice):
    entrant = pick(dice, Entrant.objects.filter(last_round=None))
    return world.tap(world.voice_of(entrant.player), f"/entrants/{entrant.pk}/withdraw/")


@step
def delete_tournament(world, dice):
    """The oldest one stays, so that the other steps have something to work on."""
    tournament = pick(dice, world.castle.tournaments.order_by("pk")[1:])
    return as_organizer(world, dice, f"/tournaments/{tournament.pk}/delete/")


@step
def change_a_tournament_speed(world, dice):
    actor, tournament = pick(dice, world.organizers()), pick(dice, world.castle.tournaments.order_by("pk"))
    with suppress(ValidationError):
        tournament_settings.change_tournament(
            actor=actor, tournament=tournament, speed=dice.choice(Speed.values)
        )
