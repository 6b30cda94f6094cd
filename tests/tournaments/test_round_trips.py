import re
from random import Random

import pytest

from accounts.models import Player
from formats.reading import read_results
from formats.records import Hints
from tests.club import command
from tests.tournaments.steps import Event, add_members
from tournaments import entries
from tournaments.exports import EGD, find_federation_format, make_download
from tournaments.federation_files import EventDetails
from tournaments.federation_ids import set_federation_ids
from tournaments.models import Section
from tournaments.rounds import pair_and_publish
from tournaments.standings_cache import get_table
from tournaments.systems.outcomes import Outcome

pytestmark = pytest.mark.usefixtures("evening")

HANDICAPS = {"settings": {"bar": 27, "handicap_ceiling": 5}}


def run_event(club, discipline, system, paired, **rules):
    """Return three rounds, or fewer, with a forfeit, a requested bye, an absence and a withdrawal."""
    club.takes_up(discipline)
    players = [club.admit(Player.objects.create(name="de Wit, Łucja")), *add_members(club, 8)]
    event, dice = Event(club, system_name=system, **rules), Random(5)
    ids = {"fide": "1503014", "egd": "12345678", "fesa": "4711"}
    set_federation_ids(actor=club.olga, player=players[0], numbers=ids)
    for number, player in enumerate(players[: 4 if system == "round_robin" else 8]):
        event.enter(player, rating=1900 - number, rank="" if discipline == "chess" else f"{2 * number + 1}k")
    for number in range(1, paired + 1):
        if number == 2 and system != "round_robin":
            event.enter(players[8])
            entries.withdraw_entrant(actor=club.olga, entrant=event.entrant(players[1]))
            kinds = Outcome.REQUESTED_BYE, Outcome.CLUB_DUTY if system == "keizer" else Outcome.ABSENCE
            for player, kind, round_ in zip(players[2:5], [*kinds, kinds[0]], [2, 2, 3], strict=True):
                entrant = event.entrant(player)
                entries.set_absence(
                    actor=club.olga, entrant=entrant, round_=event.round(round_), absence=kind
                )
        event.pair()
        for board in event.boards(number):
            played = dice.choice(["first_won", "draw", "second_won"])
            event.decide(board, "first_forfeited" if (number, board.number) == (1, 1) else played)
    return event


def download(section):
    return make_download(section, find_federation_format(section), EventDetails(city="Oslo")).content


def describe(section):
    table = get_table(section)
    names = {each.id: each.name for each in table.snapshot.entrants}
    federation = find_federation_format(section).federation
    return {
        "rules": (str(section), section.system_name, section.settings, section.scoring, section.tiebreaks),
        "rounds": list(section.rounds.values_list("state", "day")),
        "seeds": [(each.name, each.rating, each.rank) for each in table.snapshot.seeds],
        "standings": [(names[row.entrant], row.place, row.points, row.tiebreaks) for row in table.standings],
        "pairs": {
            (board.round, frozenset(zip(map(names.get, board.entrants), board.outcome.results, strict=True)))
            for board in table.snapshot.boards
            if board.outcome is not Outcome.ABSENCE
        },
        "ids": list(
            section.entrants.filter(player__federation_ids__federation=federation).values_list(
                "player__name", "player__federation_ids__number"
            )
        ),
    }


@pytest.mark.parametrize(
    ("discipline", "system", "paired", "rules"),
    [
        ("chess", "swiss", 3, {}),
        ("chess", "swiss", 2, {"scoring": {"win": "3", "draw": "1", "late_entry": "1"}}),
        ("chess", "round_robin", 3, {}),
        ("chess", "keizer", 3, {"settings": {"win_percent": 90}}),
        ("go", "mcmahon", 2, HANDICAPS),
        ("shogi", "mcmahon", 3, HANDICAPS),
    ],
)
def test_an_export_imports_again_as_the_same_tournament(club, tmp_path, discipline, system, paired, rules):
    original = run_event(club, discipline, system, paired, **rules).section
    (file := tmp_path / "export.txt").write_bytes(download(original))

    command("import_results", file, "--castle", "copy", "--create")

    copy = Section.objects.get(tournament__castle__slug="copy")
    for part, expected in describe(original).items():
        assert describe(copy)[part] == expected, part
    if paired < 3:
        next_round = pair_and_publish(actor=None, section=copy).pairings.made_by_pairing()
        assert {str(each) for board in next_round for each in board.players}.isdisjoint(
            ["Player 00", "Player 03"]
        )

    before = describe(original), club.castle.games.count(), club.castle.memberships.count()
    command("import_results", file, "--castle", club.castle.slug, "--lookalikes", "skip")
    assert club.castle.tournaments.count() == 1
    assert (describe(original), club.castle.games.count(), club.castle.memberships.count()) == before


def test_notes_are_ignored_once_the_table_is_edited_or_they_are_damaged(club):
    section = run_event(club, "go", "mcmahon", 1, **HANDICAPS).section
    text = make_download(section, EGD, EventDetails()).text

    def read_names(text):
        [tournament] = read_results(text.encode(), Hints(), print).tournaments
        return [each.name for each in tournament.entrants]

    assert "de Wit, Łucja" in read_names(text.replace("\n", "\r\n"))
    for old, new in [
        ("Club Championship]", "Cup]"),
        ('"system": "mcmahon"', '"system": ["mcmahon"]'),
        ('"rounds": 3', '"rounds": 1e400'),
        ('"starting_number": 1,', '"starting_number": -1,'),
        ('"rows": [', '"rows": [99, '),
        ('"days": {', '"days": {{'),
        (re.search(r'.*"row": 2,.*\n', text)[0], ""),
    ]:
        assert old in text
        assert "de Wit Lucja" in read_names(text.replace(old, new)), new
