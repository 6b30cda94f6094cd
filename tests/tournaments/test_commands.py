import csv
import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Player
from castles.models import AuditEntry
from tests.club import command
from tests.tournaments.steps import Event
from tournaments import drafts, entries
from tournaments.models import Entrant, Pairing, Round
from tournaments.sections import add_section
from tournaments.systems.outcomes import Outcome


@pytest.fixture
def event(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan, club.kid])
    event.section.top_seed_moves_first = True
    event.section.save()
    return event


def run(name, event, *options, tournament="Club Championship"):
    return command(name, "--castle", event.club.castle.slug, "--tournament", tournament, *options)


def pair(event):
    header, *rows = csv.reader(io.StringIO(run("pair_round", event)))
    assert header == ["board", "first", "second"]
    return rows


def test_pair_round_publishes_the_next_round_and_prints_its_boards_and_then_the_bye(event):
    rows = pair(event)
    assert [row[0] for row in rows] == ["1", "2", "3"]
    assert sorted(row[1:] for row in rows[:2]) == [["Ana", "Cat"], ["Dan", "Ben"]]
    assert rows[2][1:] == ["Kid", ""]
    assert [[str(each.number), *map(str, each.players)] for each in event.boards(1)] == rows[:2]
    assert event.round(1).is_published


def test_pair_round_leaves_out_whoever_asked_for_a_bye(event, club):
    away = event.entrant(club.kid)
    entries.set_absence(actor=club.olga, entrant=away, round_=event.round(), absence=Outcome.REQUESTED_BYE)
    assert sorted(name for row in pair(event) for name in row[1:]) == ["Ana", "Ben", "Cat", "Dan"]


def test_pair_round_publishes_an_arbiters_draft_as_it_is(event, club):
    first, second = event.entrant(club.kid), event.entrant(club.ana)
    drafts.fix_pair(actor=club.olga, round_=event.round(), first=first, second=second)
    assert pair(event) == [["1", "Kid", "Ana"]]


def list_rows():
    return [list(model.objects.order_by("pk").values()) for model in (Round, Entrant, Pairing, AuditEntry)]


def test_a_round_with_no_legal_pairing_is_left_as_it_was(club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    club.castle.kept_apart.create(one=club.ana, other=club.ben)
    before = list_rows()
    with pytest.raises(CommandError, match="Round 1 cannot be paired within the rules"):
        pair(event)
    assert list_rows() == before


def test_pair_round_names_an_unfinished_round_and_says_when_none_is_left(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], rounds=2)
    pair(event)
    before = list_rows()
    with pytest.raises(CommandError, match="Round 1 still has a board with no result"):
        pair(event)
    assert list_rows() == before
    event.finish(event.round(1))
    pair(event)
    with pytest.raises(CommandError, match="Every round has been paired"):
        pair(event)


def test_the_standings_are_csv_that_is_safe_in_a_spreadsheet(club):
    Player.objects.filter(pk=club.ana.pk).update(name="=Ana, A")
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], tiebreaks=["BH", "SB", "WIN"])
    assert run("export_tournament", event) == "place,player,points,BH,SB,WIN\n"
    assert "'=Ana, A" in [name for row in pair(event) for name in row]
    event.finish(event.round(1))
    event.play()
    assert run("export_tournament", event, tournament=event.tournament.pk).splitlines() == [
        "place,player,points,BH,SB,WIN",
        '1,"\'=Ana, A",2.0,2.0,2.00,2',
        "2,Ben,1.0,2.0,0.00,1",
        "3,Cat,1.0,2.0,0.00,1",
        "4,Dan,0.0,2.0,0.00,0",
    ]


@pytest.mark.parametrize("name", ["pair_round", "export_tournament"])
def test_a_name_that_is_unknown_or_ambiguous_gets_the_choices(event, club, name):
    first = f"{event.tournament.pk}  Club Championship"
    with pytest.raises(CommandError, match=f"no Castle 'nowhere'.*{club.castle.slug}"):
        command(name, "--castle", "nowhere", "--tournament", "Cup")
    with pytest.raises(CommandError, match=f"no tournament 'Cup'. The choices are:\n  {first}"):
        run(name, event, tournament="Cup")
    juniors = add_section(actor=club.olga, tournament=event.tournament, name="Juniors")
    sections = f"\n  {event.section.pk}  Main\n  {juniors.pk}  Juniors"
    with pytest.raises(CommandError, match=f"several sections. Give --section:{sections}"):
        run(name, event)
    with pytest.raises(CommandError, match=f"no section 'Open'. The choices are:{sections}"):
        run(name, event, "--section", "Open")
    assert run(name, event, "--section", "main").startswith(("board,", "place,"))
    twin = Event(club).tournament
    with pytest.raises(CommandError, match=f"Give its id:\n  {twin.pk}  Club Championship\n  {first}"):
        run(name, event)


def test_a_federations_file_is_printed_with_its_problems_as_warnings(event, club):
    with pytest.raises(CommandError, match="No round has been published"):
        run("export_tournament", event, "--format", "trf")
    event.play()
    with pytest.raises(CommandError, match=r"“egd” is for another game. This tournament has: standings, trf"):
        run("export_tournament", event, "--format", "egd")
    out, err = io.StringIO(), io.StringIO()
    options = {"castle": club.castle.slug, "tournament": "club championship", "format": "trf"}
    call_command("export_tournament", **options, stdout=out, stderr=err)
    assert out.getvalue().startswith("012 Club Championship\r\n")
    assert "Ana has no FIDE id." in err.getvalue()
