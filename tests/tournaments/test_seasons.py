"""Whole tournaments, stored and run through the change functions."""

from collections import Counter
from fractions import Fraction
from math import ceil
from random import Random

import pytest

from games.models import Game
from games.verification import verify_pool
from tests.club import counted
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, add_members
from tournaments import drafts
from tournaments.models import Pairing
from tournaments.snapshots import RESULT_OF_OUTCOME
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import copy_tournament

PLAYED = ["first_won", "draw", "second_won"]
UNPLAYED = ["first_forfeited", "second_forfeited", "both_forfeited", "postponed"]


def work_out_keizer(order, rounds):
    """Return the scores after these rounds. A round maps each name to (whose value, what share of it)."""
    for played in range(1, len(rounds) + 1):
        bottom = max(ceil((len(order) - 1) / 2), 1)
        values = {name: bottom + len(order) - place for place, name in enumerate(order, 1)}
        scores = {
            name: values[name] + sum(values[each[name][0]] * each[name][1] for each in rounds[:played])
            for name in order
        }
        order = sorted(order, key=lambda name: -scores[name])
    return {name: float(score) for name, score in scores.items()}


def note_game(pairing, outcome):
    first, second = (player.name for player in pairing.players)
    share = {"first_won": Fraction(1), "draw": Fraction(1, 2), "second_won": Fraction(0)}[outcome]
    return {first: (second, share), second: (first, 1 - share)}


def test_a_keizer_season_matches_one_worked_out_separately(club):
    players, dice, rounds = add_members(club, 9), Random(1), []
    names = [player.name for player in players]
    event = Event(club, players, system_name="keizer", rounds=8, settings={"rematch_gap": 2})
    for number in range(1, 9):
        notified, *absent = dice.sample(players, dice.randint(1, 3))
        event.ask_for_bye(notified, number)
        event.pair(absent=[notified, *absent])
        # Whoever is not given another line below had the bye.
        lines = {name: (name, Fraction(70, 100)) for name in names}
        lines |= {notified.name: (notified.name, Fraction(35, 100))}
        lines |= {player.name: (player.name, 0) for player in absent}
        for pairing in event.boards(number):
            event.decide(pairing, outcome := dice.choice(PLAYED))
            lines |= note_game(pairing, outcome)
        rounds.append(lines)
        assert event.points() == work_out_keizer(names, rounds)

    wrong = event.boards(1)[0]
    outcome = "draw" if event.outcome(wrong) != "draw" else "first_won"
    event.decide(wrong, outcome)
    rounds[0] |= note_game(wrong, outcome)
    assert event.points() == work_out_keizer(names, rounds)


def test_the_next_keizer_season_starts_in_the_final_order_and_not_by_seed(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], system_name="keizer", rounds=1)
    event.pair()
    for pairing in event.boards(1):
        event.decide(pairing, "draw")

    event.section = copy_tournament(actor=club.olga, original=event.tournament, name="Next").sections.get()
    for player, rating in (club.ana, 2000), (club.cat, 1900), (club.ben, 1800), (club.dan, 1700):
        event.enter(player, rating=rating)
    event.pair()

    assert {*event.board_of(club.ana).players} == {club.ana, club.ben}


@pytest.mark.parametrize("system", ["swiss", "round_robin", "keizer", "mcmahon"])
def test_a_tournament_full_of_mishaps_breaks_no_rule(club, system):
    dice = Random(system)
    *players, late = add_members(club, 6 if system == "round_robin" else 13)
    if system == "mcmahon":
        club.takes_up("go")
    settings = {"mcmahon": {"handicap_ceiling": 9}}.get(system, {})
    event = Event(club, system_name=system, rounds=5, settings=settings)
    for player in players:
        event.enter(player, **({"rank": f"{dice.randint(1, 9)}k"} if system == "mcmahon" else {}))

    while round_ := event.round():
        if round_.number == 2:
            players.append(event.enter(late).player)
        if round_.number == 4:
            event.withdraw(players.pop(0))
        event.draft(absent=dice.sample(players, dice.randint(0, 2)))
        # Only a Swiss promises balanced colours.
        broken = {each.message.code.name for each in drafts.check_draft(event.round(), with_kept_apart=True)}
        assert {name for name in broken if system == "swiss" or not name.startswith("COLOUR_")} == set()
        event.publish()
        for pairing in event.boards(round_.number):
            if event.outcome(pairing) is Outcome.NO_RESULT:
                assert {*pairing.players} <= {*players}
                event.decide(pairing, dice.choice(PLAYED * 3 + UNPLAYED))
        check_tournaments()
    for pairing in Pairing.objects.all():
        if event.outcome(pairing) is Outcome.POSTPONED:
            event.decide(pairing, dice.choice(PLAYED))

    assert event.table.is_finished
    check_tournaments()
    played = [each.board for each in event.table.boards if each.board.outcome in RESULT_OF_OUTCOME]
    assert max(Counter(frozenset(board.entrants) for board in played).values()) == 1
    assert Game.objects.for_rating().count() == len(played)
    for entrant in event.section.entrants.all():
        assert counted(entrant.player) == sum(entrant.pk in board.entrants for board in played)
    assert verify_pool(event.tournament.discipline) is None


@pytest.mark.parametrize(
    ("discipline", "weak_rank", "first", "odds"),
    [
        ("go", "4k", "Ben", ("3", 0.5)),
        ("go", "2k", "Ben", ("", 0.5)),
        ("go", "25k", "Ben", ("9", 0.5)),
        ("shogi", "3k", "Ana", ("rook", None)),
        ("shogi", "7k", "Ana", ("five pieces", None)),
    ],
)
def test_a_mcmahon_handicap_becomes_the_games_odds_and_colours(club, discipline, weak_rank, first, odds):
    club.takes_up(discipline)
    settings = {"handicap_ceiling": 9, "handicap_reduction": 0}
    event = Event(club, system_name="mcmahon", rounds=1, settings=settings)
    event.enter(club.ana, rank="1k")
    event.enter(club.ben, rank=weak_rank)
    event.pair()

    [pairing] = event.boards(1)
    assert (pairing.game.first.name, (pairing.game.handicap, pairing.game.komi)) == (first, odds)
    event.decide(pairing, "first_won")
    assert event.points()[first] == 1
    assert (Game.objects.get().terms.winner.name, Game.objects.get().handicap) == (first, odds[0])
