import json
from datetime import date

import pytest

from accounts.models import Player
from formats.reading import read_records, read_results
from formats.records import Hints
from games.models import Game, Import, Status
from tests.club import ago, browser, command
from tests.formats.tournament_files import (
    CROSSTABLE,
    EGD,
    FESA,
    HEADER,
    OPENGOTHA,
    PAIRGOTH,
    SWISS,
    write_pgn,
    write_trf,
)
from tests.tournaments.steps import Event
from tests.transfers.import_page import Page, undo_last
from tournaments.exports import FORMATS, export_section
from tournaments.models import FederationId, Pairing, Section, Tournament
from tournaments.results import add_board
from tournaments.sections import add_section, set_round_count
from tournaments.standings_cache import get_table
from transfers import imports, staging, tournament_plan
from transfers.tasks import run_imports

POINTS = {"Abe, Al": 2.5, "Eng, Ed": 2, "Bo, Bea": 1.5, "Dee, Di": 1, "Cy, Cal": 0.5}
# Round 3 is paired, and has no results.
OPEN = {name: cells if cells.endswith("Z") else cells[:-1] + " " for name, cells in SWISS.items()}


class Imported(Event):
    """The only tournament there is."""

    def __init__(self, club):
        self.club, self.olga, self.section = club, club.olga, Section.objects.get()
        self.tournament = self.section.tournament

    def rows(self):
        names = {each.id: each.name for each in self.table.snapshot.entrants}
        return {names[row.entrant]: [*map(float, row.tiebreaks.values())] for row in self.table.standings}


def load(club, text, **options):
    results = read_results(
        text if isinstance(text, bytes) else text.encode(), Hints(day=date(2025, 3, 1)), print
    )
    return imports.import_games(
        actor=club.olga,
        castle=club.castle,
        records=results.records,
        tournaments=results.tournaments,
        **options,
    )


def test_a_trf_becomes_a_finished_tournament_of_ordinary_games(club):
    load(club, write_trf(header=[*HEADER, "202 XYZ,BH,WIN"]))
    event = Imported(club)
    assert (event.tournament.name, event.tournament.takes_entries) == ("Spring Open", False)
    assert (event.section.system_name, event.section.tiebreaks) == ("swiss", ["BH", "WIN"])
    assert event.points() == POINTS
    assert event.table.is_finished
    assert event.round(1).day == date(2025, 3, 4)
    assert list(event.section.entrants.values_list("starting_number", "rating"))[:2] == [(1, 2000), (2, 1900)]
    assert (
        Game.objects.filter(
            panel=event.tournament.panel, pairing__isnull=False, status=Status.CONFIRMED
        ).count()
        == Game.objects.count()
        == 5
    )


def test_the_page_says_what_it_will_make_and_then_that_nothing_is_left(club):
    page = Page(club, write_trf())
    assert "New tournament: Spring Open (Swiss). Entrants: 5. Rounds paired: 3 of 3." in page.text
    assert not Tournament.objects.exists()
    assert "See Spring Open under Tournaments." in page.commit().text
    assert 'name="import"' not in Page(club, write_trf()).text


def test_a_dry_run_names_the_tournament_and_stores_nothing(club, write):
    printed = json.loads(
        command("import_results", write(write_trf()), "--castle", "rooks", "--dry-run", "--json")
    )
    assert [(each["name"], each["is_new"]) for each in printed.pop("tournaments")] == [("Spring Open", True)]
    assert printed == {"games": 5, "skipped": 3, "waiting": 0, "new_players": 5, "rejected": 0}
    assert not Tournament.objects.exists()


def test_an_import_that_fails_as_it_is_published_leaves_no_tournament(club, monkeypatch):
    monkeypatch.setattr(staging, "log_action", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load(club, write_trf(ids={"Abe, Al": "11"}))
    assert not Tournament.objects.exists()
    assert not FederationId.objects.exists()
    assert not Game._base_manager.exists()


def test_an_unfinished_swiss_is_paired_without_those_who_are_away_and_keeps_the_first_colour(club):
    flipped = {name: cells.translate(str.maketrans("wb", "bw")) for name, cells in SWISS.items()}
    load(club, write_trf(flipped, rounds=2))
    event = Imported(club)
    assert not event.section.top_seed_moves_first
    round_ = event.pair()
    assert round_.number == 3
    assert {str(each) for board in event.boards(3) for each in board.entrants} == SWISS.keys() - {"Bo, Bea"}


def test_a_bye_for_a_later_round_shows_that_a_file_with_no_length_goes_on(club):
    summary = load(club, write_trf(header=HEADER[:2], rounds=1))
    assert Imported(club).round().number == 2
    assert any("does not say how many rounds" in each for each in summary.warnings)


def test_a_trf_of_two_rounds_with_no_length_goes_on(club):
    load(club, write_trf({name: cells[: cells.rindex("|")] for name, cells in SWISS.items()}, HEADER[:2]))
    assert Imported(club).round().number == 3


@pytest.mark.parametrize(("discipline", "format_"), [("chess", "trf"), ("go", "egd"), ("shogi", "fesa")])
def test_an_export_imports_again_as_the_same_tournament(club, discipline, format_):
    club.takes_up(discipline)
    names = "Łukasz Żak", "Müller, Jörg", "Maria Fernanda de la Cruz Ortega y Gasset"
    players = [club.admit(Player.objects.create(name=name)) for name in names]
    event = Event(club, [*players, club.kid, club.ana], rounds=3)
    event.play(2)
    points = event.points()
    data = export_section(event.section, FORMATS[format_]).encode(FORMATS[format_].encoding)
    load(club, data, lookalikes="skip")
    assert (event.points(), Game.objects.count()) == (points, 4)
    assert (Tournament.objects.count(), Player.objects.filter(user=None).count()) == (1, 4)

    Game.objects.update(day=date(2020, 1, 1), played_at=ago(days=400))
    results = read_results(data, Hints(), print)
    imports.import_games(
        actor=None, castle=club.elsewhere, records=results.records, tournaments=results.tournaments
    )
    copy = get_table(Section.objects.get(tournament__castle=club.elsewhere))
    assert sorted(row.points for row in copy.standings) == sorted(points.values())


def test_importing_again_adds_only_the_new_rounds_and_an_undo_takes_them_back(club):
    load(club, write_trf(rounds=1))
    before = Imported(club).points()
    assert load(club, write_trf()).tournaments[0]["is_new"] is False
    assert Imported(club).points() == POINTS
    assert load(club, write_trf()).batch is None
    undo_last(club)
    event = Imported(club)
    assert (event.points(), event.round().number, Game.objects.count()) == (before, 2, 2)
    assert list(event.round().pairings.values_list("outcome", flat=True)) == ["requested_bye"]


def test_open_boards_get_games_which_a_later_file_replaces(club):
    load(club, write_trf(OPEN))
    unreported = Game.objects.filter(status=Status.UNREPORTED, board__round=3)
    assert unreported.count() == 2
    load(club, write_trf())
    assert (Imported(club).points(), Game.objects.count(), unreported.count()) == (POINTS, 5, 0)
    undo_last(club)
    assert (Game.objects.count(), unreported.count()) == (5, 2)


def test_a_result_entered_here_is_neither_doubled_nor_changed_by_a_later_file(club):
    load(club, write_trf(OPEN))
    event = Imported(club)
    event.decide(event.board_of(Player.objects.get(name="Abe, Al")), "draw")
    summary = load(club, write_trf())
    assert (summary.games, Game.objects.count(), event.points()["Abe, Al"]) == (1, 5, 2)
    assert any("the file differs about Abe, Al – Eng, Ed" in each for each in summary.warnings)


def test_games_that_are_here_already_are_attached_and_outlive_the_undo(club):
    imports.import_games(
        actor=None, castle=club.castle, records=read_records(write_trf().encode(), Hints(), print)
    )
    page = Page(club, write_trf())
    assert page.preview["added"] == 0
    page.commit()
    assert (Imported(club).points(), Pairing.objects.exclude(game=None).count()) == (POINTS, 5)
    undo_last(club)
    assert (Tournament.objects.count(), Game.objects.filter(panel=None).count()) == (0, 5)


def test_an_undo_deletes_the_tournament_with_its_players_open_games_and_ids(club):
    players = Player.objects.count()
    load(club, write_trf(OPEN, ids={"Abe, Al": "11"}))
    undo_last(club)
    assert not Tournament.objects.exists()
    assert not Game.objects.exists()
    assert not FederationId.objects.exists()
    assert Player.objects.count() == players


def test_a_tournament_that_was_carried_on_outlives_the_undo_and_takes_its_games_again(club):
    batch = load(club, write_trf(rounds=2)).batch
    event = Imported(club)
    event.play()
    points = event.points()
    assert (
        "has been carried on since, so it stays"
        in browser(club.olga).get(f"/c/rooks/import/{batch.pk}/undo/").text
    )
    undo_last(club)
    assert (event.points(), Game.objects.count()) == (points, 2)
    load(club, write_trf(rounds=2))
    assert Imported(club).tournament.panel.games.count() == 5


def test_undoing_both_imports_in_the_order_they_were_made_leaves_nothing(club):
    for batch in load(club, write_trf(rounds=1)).batch, load(club, write_trf()).batch:
        browser(club.olga).post(f"/c/rooks/import/{batch.pk}/undo/")
        run_imports()
    assert not Tournament.objects.exists()
    assert not Import.objects.exists()
    assert not Player.objects.filter(name="Abe, Al")


def test_the_same_name_on_another_day_is_another_tournament(club):
    load(club, write_trf())
    load(club, write_trf().replace("2025/03/04", "2025/03/11"))
    assert Tournament.objects.count() == 2


def test_a_pgn_in_which_all_meet_is_a_round_robin_and_can_come_round_by_round(club):
    first = ("1", "A", "D", "1-0"), ("1", "B", "C", "1-0")
    later = ("2", "D", "C", "1-0"), ("2", "A", "B", "1-0"), ("3", "B", "D", "1-0"), ("3", "C", "A", "0-1")
    load(club, write_pgn(*first, *later))
    assert Imported(club).section.system_name == "round_robin"
    undo_last(club)
    load(club, write_pgn(*first))
    load(club, write_pgn(*later))
    assert Imported(club).points() == {"A": 3, "B": 2, "D": 1, "C": 0}


@pytest.mark.parametrize("text", [OPENGOTHA, PAIRGOTH], ids=["opengotha", "pairgoth"])
def test_a_mcmahon_keeps_its_bar_corrections_and_handicaps(club, text):
    load(club, text)
    event = Imported(club)
    # Al starts at the bar, 30. Bea's missed round adds a half, which is rounded down.
    assert event.rows() == {"Bo Bea": [31, 31 + 31], "Abe Al": [31, 31 + 29 + 2], "Cy Cal": [29, 27 + 31 - 2]}
    assert list(event.round().pairings.values_list("first__player__name", "outcome")) == [
        ("Bo Bea", "absence")
    ]


@pytest.mark.parametrize(
    ("text", "scores"),
    [(EGD, [32, 30, 28, 26]), (FESA, [3, 2, 0])],
    ids=["egd", "fesa"],
)
def test_a_table_of_mcmahon_scores_gives_those_scores(club, text, scores):
    load(club, text)
    assert [row[0] for row in Imported(club).rows().values()] == scores


def test_a_handicap_of_one_stone_counts_as_one_rank(club):
    load(club, OPENGOTHA.replace('handicap="2"', 'handicap="1"'))
    assert Imported(club).boards(2)[0].handicap == 1


def test_a_crosstable_is_seeded_by_rating(club):
    load(club, CROSSTABLE)
    event = Imported(club)
    assert event.points() == {"Abe Al": 2, "Cy Cal": 1, "Bo Bea": 0.5}
    assert str(event.section.entrants.get(starting_number=1)) == "Bo Bea"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (write_pgn(("1", "A", "B", "1-0"), ("1", "A", "C", "1-0")), "A is on two boards of round 1."),
        (write_trf(header=[*HEADER[:3], "142 99"]), "A section has from 1 to 30 rounds."),
    ],
    ids=["twice", "too long"],
)
def test_what_no_section_can_hold_gives_its_games_and_a_warning(club, text, cause):
    summary = load(club, text)
    assert summary.games == Game.objects.count() > 0
    assert any(each.endswith(cause) for each in summary.warnings)
    assert not Tournament.objects.exists()


def test_a_file_past_the_limit_gives_only_its_games(club, monkeypatch):
    monkeypatch.setattr(tournament_plan, "MOST_BOARDS", 3)
    assert any("Only the games are imported" in each for each in load(club, write_trf()).warnings)
    assert (Tournament.objects.count(), Game.objects.count()) == (0, 5)


def list_ids():
    return dict(FederationId.objects.values_list("player__name", "number"))


def test_an_id_recognises_a_member_under_another_spelling_but_nobody_from_another_castle(club):
    FederationId.objects.create(player=club.kid, federation="fide", number="11")
    FederationId.objects.create(player=club.otto, federation="fide", number="22")
    summary = load(club, write_trf(ids={"Abe, Al": "11", "Bo, Bea": "22"}))
    assert "Abe, Al is taken to be Kid, who has the same FIDE id 11." in summary.warnings
    assert Imported(club).points()["Kid"] == 2.5
    assert list_ids() == {"Kid": "11", "Otto": "22", "Bo, Bea": "22"}


def test_a_conflict_of_ids_is_a_warning_and_changes_nothing(club):
    load(club, write_trf(ids={"Abe, Al": "11"}))
    summary = load(club, write_trf(ids={"Abe, Al": "12", "Bo, Bea": "11", "Cy, Cal": "5", "Dee, Di": "5"}))
    assert summary.warnings[1:] == [
        "The file gives Abe, Al FIDE id 12. They keep the one they have, 11.",
        "The file gives Bo, Bea FIDE id 11, which Abe, Al has. It is not stored.",
        "Cy, Cal shares FIDE id 5 with another in the file, so it is ignored.",
        "Dee, Di shares FIDE id 5 with another in the file, so it is ignored.",
    ]
    assert list_ids() == {"Abe, Al": "11"}


def test_a_list_of_entrants_does_not_join_a_finished_tournament_of_its_name(club):
    load(club, write_trf())
    entries = {**dict.fromkeys(SWISS, ""), "Fay, Flo": ""}
    load(club, write_trf(entries).replace("2025/03/04", "2025/04/01"))
    assert [each.entrants.count() for each in Section.objects.order_by("pk")] == [5, 6]


def test_a_file_continues_its_own_section_and_not_a_newer_empty_one(club):
    load(club, write_trf(rounds=1))
    section = Section.objects.get()
    empty = add_section(actor=club.olga, tournament=section.tournament, name="B")
    load(club, write_trf())
    assert (section.count_published_rounds(), empty.entrants.count()) == (3, 0)


def test_a_bye_from_a_file_discards_a_draft_that_has_its_entrant_on_a_board(club):
    load(club, write_trf({name: cells[: cells.rindex("|")] for name, cells in SWISS.items()}))
    Imported(club).draft()
    load(club, write_trf(rounds=2))
    round_ = Imported(club).round()
    assert (round_.state, [str(each.first) for each in round_.pairings.all()]) == ("planned", ["Bo, Bea"])


def test_a_file_does_not_drop_an_added_round_in_which_someone_has_a_bye(club):
    load(club, write_trf(rounds=1))
    section = Section.objects.get()
    set_round_count(section, 5)
    section.rounds.get(number=4).pairings.create(first=section.entrants.first(), outcome="requested_bye")
    load(club, write_trf(rounds=2))
    assert section.rounds.count() == 4


def test_a_result_on_a_board_added_by_hand_counts_as_carrying_on(club):
    load(club, write_trf(rounds=2))
    event = Imported(club)
    first, second = event.enter(club.ana), event.enter(club.ben)
    event.decide(add_board(actor=club.olga, round_=event.round(2), first=first, second=second), "draw")
    undo_last(club)
    assert Imported(club).points()["Ana"] == 0.5


def test_a_result_entered_between_two_imports_outlives_the_undo_of_both(club):
    first = load(club, write_trf(OPEN)).batch
    event = Imported(club)
    event.decide(event.board_of(Player.objects.get(name="Abe, Al")), "draw")
    for batch in first, load(club, write_trf()).batch:
        browser(club.olga).post(f"/c/rooks/import/{batch.pk}/undo/")
        run_imports()
    assert Imported(club).points()["Abe, Al"] == 2
