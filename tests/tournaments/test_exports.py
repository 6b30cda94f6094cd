import subprocess
import sys
from random import Random

import pytest

from accounts.models import Player
from tests.club import api, browser
from tests.tournaments.steps import Event, add_members
from tournaments import drafts, entries
from tournaments.export_checks import list_export_problems
from tournaments.exports import EGD, FESA, TRF, export_section
from tournaments.federation_files import EventDetails
from tournaments.federation_ids import set_federation_ids
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import change_tournament

pytestmark = pytest.mark.usefixtures("evening")


def give_id(club, player, **numbers):
    set_federation_ids(actor=club.olga, player=player, numbers=numbers)


def ask_for_bye(event, player):
    entrant, round_ = event.entrant(player), event.round()
    entries.set_absence(actor=event.olga, entrant=entrant, round_=round_, absence=Outcome.REQUESTED_BYE)


def list_player_lines(event):
    return [line for line in export_section(event.section, TRF).splitlines() if line.startswith("001")]


def run_checker(event, folder, *options):
    (path := folder / "event.trf").write_bytes(export_section(event.section, TRF).encode())
    command = [sys.executable, "-m", "gacrux.pairingchecker", "-i", path, "-dT", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_gacrux_accepts_a_swiss_of_seventeen_in_which_no_pairing_bye_follows_a_free_point(club, tmp_path):
    *players, late = add_members(club, 18)
    event, dice = Event(club, players, rounds=7), Random(21)
    for number in range(1, 8):
        if number == 2:
            ask_for_bye(event, players[3])
        if number == 4:
            event.enter(late, rating=1500)
            entries.withdraw_entrant(actor=club.olga, entrant=event.entrant(players[8]))
        event.pair()
        for board in event.boards(number):
            played = dice.choice(["first_won", "draw", "second_won"])
            event.decide(board, "second_forfeited" if (number, board.number) == (1, 1) else played)

    assert run_checker(event, tmp_path, "-c").endswith("Check: True\n")
    cards = [line[98::10] for line in list_player_lines(event)]
    assert ["".join(cards).count(mark) for mark in "U+HF"] == [6, 1, 1, 0]
    assert not any("U" in card and (card.count("U") > 1 or "+" in card) for card in cards)


def test_a_trf_marks_who_misses_the_next_round_so_that_gacrux_pairs_it_alike(club, tmp_path):
    players = add_members(club, 8)
    event = Event(club, players)
    event.play()
    ask_for_bye(event, players[0])
    entries.withdraw_entrant(actor=club.olga, entrant=event.entrant(players[7]))
    lines = list_player_lines(event)
    assert [line[101:] for line in lines] == ["0000 - H", *[""] * 6, "0000 - Z"]
    assert lines[0][80:84] == " 1.5"
    theirs = run_checker(event, tmp_path, "-p", "-n", "2").strip().splitlines()[1:]
    event.draft()
    assert list_player_lines(event) == lines
    event.publish()
    ours = [[str(each.starting_number) for each in board.entrants] for board in event.boards(2)]
    assert sorted(line.split() for line in theirs) == sorted(ours)


def test_a_trf_has_the_events_details_and_ids_and_no_rookery_rating(club):
    club.season(club.ana, 6)
    event = Event(club, [club.ben], rounds=1)
    event.enter(club.ana)
    give_id(club, club.ben, fide="1503014", national="999")
    event.play()
    assert event.entrant(club.ana).seen_rating
    details = EventDetails(city="Leeds", country="ENG", chief_arbiter="Olga", time_control="90+30")
    *header, ben, ana = export_section(event.section, TRF, details).splitlines()
    assert [" ".join(line.split()) for line in header if line[:3] != "152"] == [
        *("012 Club Championship", "022 Leeds", "032 ENG", "042 2026/06/09", "052 2026/06/09", "062 2"),
        *("072 1", "092 Individual: Swiss-System", "102 Olga", "122 90+30", "132 26/06/09", "142 1"),
        *("192 FIDE_DUTCH", "202 BH/C1,BH,SB"),
    ]
    assert [line[14:79].split() for line in (ben, ana)] == [["Ben", "2000", "1503014"], ["Ana"]]


def play_handicap_round(club, discipline):
    """Play a McMahon round: a handicap game, a smaller one that the weaker player wins, and a bye."""
    club.takes_up(discipline)
    ranks = {"Żak, Ewa Zoë": "1d", "Ito [Ken]; Jr": "4k", "de Wit, Jan": "6k", "Roy Ann": "7k", "Mo": ""}
    players = [club.admit(Player.objects.create(name=name)) for name in ranks]
    settings = {"handicap_ceiling": 9, "handicap_reduction": 0}
    event = Event(club, system_name="mcmahon", rounds=1, settings=settings)
    ewa, ken, jan, ann, mo = (
        event.enter(player, rank=ranks[player.name], rating=None if number else 1700)
        for number, player in enumerate(players)
    )
    for first, second in (ewa, ken), (jan, ann), (mo, None):
        drafts.fix_pair(actor=club.olga, round_=event.round(), first=first, second=second)
    event.publish()
    for winner in ewa, ann:
        board = event.board_of(winner.player)
        event.decide(board, "first_won" if board.game.first == winner.player else "second_won")
    give_id(club, ewa.player, egd="12345678", fesa="4711")
    return event


def list_words(text):
    return [" ".join(line.split()) for line in text.splitlines() if not line.startswith("; Rookery")]


def test_the_egd_table_is_ascii_and_each_cell_has_its_colour_and_stones(club):
    event = play_handicap_round(club, "go")
    details = EventDetails(city="Łódź", country="PL", egf_class="A", time_control="82.5")
    assert list_words(export_section(event.section, EGD, details)) == [
        *("; CL[A]", "; EV[Club Championship]", "; PC[PL, Lodz]", "; DT[2026-06-09,2026-06-09]"),
        *("; HA[h9]", "; TM[82.5]", ";"),
        "; Pl Name Rk Co Club MMS SOS SOSOS",
        "1 Zak Ewa_Zoe 1d PL xxx 31.0 30.0 27.0 2+/w4 |12345678",
        "2 Ito Ken_Jr 4k PL xxx 26.0 27.0 30.0 1-/b4",
        "3 de_Wit Jan 6k PL xxx 24.0 25.0 23.0 4-/w1",
        "4 Roy Ann 7k PL xxx 24.0 23.0 25.0 3+/b1",
        "5 Mo _ 30k PL xxx 1.0 0.0 0.0 0+",
    ]
    codes = [each.code for each in list_export_problems(event.section, EGD)]
    assert codes == [*["no_id"] * 4, "one_name", "no_rank"]


def test_the_fesa_table_is_latin_1_and_marks_who_gave_each_handicap(club):
    event = play_handicap_round(club, "shogi")
    query = {"city": "Oslo", "country": "no", "time_control": "30min + 30sec"}
    file = browser(club.olga).get(f"/sections/{event.section.pk}/exports/fesa/", query)
    assert file["Content-Disposition"] == 'attachment; filename="club-championship.txt"'
    assert list_words(file.content.decode("iso-8859-1")) == [
        *("[Club Championship, Oslo, NO, 2026-06-09]", "[2026-06-09]", "[Time control: 30min + 30sec]"),
        "Nr Name Nat Grade ELO 1 Pts",
        "1 [Zak][Ewa Zoë] NO 1 Dan 1700 [2+(-2p)] 1",
        "2 [Ito][Ken Jr] NO 4 Kyu [1-(+2p)] 0",
        "3 [de Wit][Jan] NO 6 Kyu [4-(-l)] 0",
        "4 [Roy][Ann] NO 7 Kyu [3+(+l)] 1",
        "5 [Mo][] NO [0+] 1",
        "; Id of 1: 4711",
    ]
    assert [each.code for each in list_export_problems(event.section, FESA)] == ["one_name"]


def test_a_forfeit_or_an_unfinished_board_is_never_written_as_a_game_to_rate(club):
    club.takes_up("go")
    event = Event(club, add_members(club, 6))
    event.pair()
    played, forfeited, _unfinished = event.boards(1)
    event.decide(played, "draw")
    event.decide(forfeited, "first_forfeited")
    lines = export_section(event.section, EGD).splitlines()
    assert "; KM[6.5]" in lines
    cells = sorted(line.split()[-1].lstrip("123456") for line in lines if line[0] != ";")
    assert cells == ["0+", "0-", "0-", "0-", "=/b0", "=/w0"]


def test_the_page_and_the_api_list_what_the_federation_would_refuse(club):
    players = add_members(club, 5)
    event = Event(club, players, scoring={"requested_bye": "0.25"})
    ask_for_bye(event, players[4])
    for player, number in zip(players, ["1", "2", "3", "3"], strict=False):
        give_id(club, player, fide=number)
    event.pair()
    finished, unfinished = event.boards(1)
    event.decide(finished, "draw")
    change_tournament(actor=club.olga, tournament=event.tournament, arbiters=[club.ana])

    path = f"/sections/{event.section.pk}/exports/"
    listed = api(club.ana).get(f"/api/v1{path}").json()
    assert listed["formats"] == ["standings", "trf"]
    assert [(each["code"], each["player"] or each["board"]) for each in listed["problems"]] == [
        *(("unfinished", None), ("unusual_scoring", None), ("no_result", unfinished.pk)),
        *(("shared_id", players[2].pk), ("shared_id", players[3].pk), ("no_id", players[4].pk)),
    ]
    ana = browser(club.ana)
    page = ana.get(path).text
    assert all(each["message"] in page for each in listed["problems"])
    assert "federation-ids" not in page
    assert path in ana.get(f"/sections/{event.section.pk}/desk/", follow=True).text


def test_the_page_and_the_api_give_the_same_files_and_refuse_the_same_details(club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.play()
    path = f"/sections/{event.section.pk}/exports/"
    for client, prefix in (browser, path), (api, f"/api/v1{path}"):
        olga = client(club.olga)
        assert olga.get(f"{prefix}standings/").content.startswith(b"\xef\xbb\xbfplace,player,points")
        assert olga.get(f"{prefix}trf/").text == export_section(event.section, TRF)
        for kind, status, words in (
            ("trf/?country=England", 400, "three letters"),
            ("egd/", 400, "another game"),
            ("pdf/", 404, ""),
        ):
            refusal = olga.get(prefix + kind)
            assert (refusal.status_code, words in refusal.text) == (status, True)
        assert client(club.ana).get(f"{prefix}trf/").status_code == 403
