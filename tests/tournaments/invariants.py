"""What has to be true of every stored tournament, whatever has been done to it."""

from collections import Counter

from games.models import Game, Status
from nights.models import Board
from tournaments.models import Entrant, Pairing, Section
from tournaments.results import FORFEITS
from tournaments.snapshots import read_boards
from tournaments.standings_cache import UNDECIDED, get_table
from tournaments.systems.outcomes import Outcome


def check_tournaments():
    for section in Section.objects.select_related("tournament__castle"):
        rounds_are_published_in_order(section)
        nobody_has_two_boards_in_a_round(section)
        the_standings_have_every_entrant(section)
    nobody_plays_in_two_sections()
    boards_and_games_agree()


def rounds_are_published_in_order(section):
    rounds, published = list(section.rounds.all()), section.count_published_rounds()
    assert [each.number for each in rounds] == list(range(1, len(rounds) + 1))
    assert all(each.is_published for each in rounds[:published])
    assert all(each.state == "planned" for each in rounds[published + 1 :])


def nobody_has_two_boards_in_a_round(section):
    # In a round robin's draft, an absent entrant also has the board that will be postponed.
    pairings = Pairing.objects.filter(round__section=section)
    for chosen in pairings.published(), pairings.made_by_pairing():
        boards = [each.board for each in read_boards(chosen)]
        seats = Counter((board.round, entrant) for board in boards for entrant in board.entrants)
        assert [seat for seat, count in seats.items() if count > 1] == []


def the_standings_have_every_entrant(section):
    if standings := get_table(section).standings:
        assert sorted(row.entrant for row in standings) == [each.pk for each in section.entrants.all()]


def nobody_plays_in_two_sections():
    playing = Entrant.objects.filter(last_round=None)
    assert set(Counter(playing.values_list("section__tournament", "player")).values()) <= {1}
    assert not playing.filter(player__gone="merged").exists()


def boards_and_games_agree():
    in_tournaments = {*Pairing.objects.published().exclude(game=None).values_list("game", flat=True)}
    assert {*Game.objects.exclude(panel=None).values_list("pk", flat=True)} == in_tournaments
    assert {*Board.objects.filter(night=None).values_list("game", flat=True)} <= in_tournaments
    assert not Game.objects.filter(panel=None).exclude(schedule="").exists()
    assert not Pairing.objects.exclude(round__state="published").exclude(game=None).exists()
    for stored in read_boards(Pairing.objects.published()):
        outcome = stored.board.outcome
        assert stored.game_id or outcome not in UNDECIDED
        assert outcome not in FORFEITS or stored.status != Status.UNREPORTED
        if outcome in (Outcome.FIRST_WON, Outcome.SECOND_WON) and stored.status != Status.CONFIRMED:
            # A file's result stands on its board while its game waits to be accepted, and after an undo.
            section = Section.objects.get(rounds__pairings=stored.id)
            assert section.keeps_starting_numbers or section.imports.exists()
            assert stored.status != Status.VOID
