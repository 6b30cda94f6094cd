import json
from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest

from tests.tournaments.systems.fields import (
    KEIZER,
    MCMAHON,
    ROUND_ROBIN,
    SWISS,
    add_boards,
    add_entrant,
    change_entrant,
    get_points,
    let_seeds_win,
    list_breaches,
    list_meetings,
    list_pairs,
    make_section,
    pair_next,
    play_next,
    refused,
)
from tests.tournaments.systems.simulation import simulate
from tournaments.systems import SYSTEMS, get_system
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.keizer import KeizerSettings
from tournaments.systems.matching import find_cheapest_pairs
from tournaments.systems.mcmahon import McMahonSettings
from tournaments.systems.outcomes import Outcome
from tournaments.systems.round_robin import RoundRobinSettings
from tournaments.systems.sections import Board, PairingRequest
from tournaments.systems.settings import Scoring


def for_systems(*systems):
    return pytest.mark.parametrize("system", systems, ids=[each.label for each in systems])


every_system = for_systems(*map(get_system, SYSTEMS))
paired_by_score = for_systems(SWISS, KEIZER, MCMAHON)


def list_seated(boards):
    return sorted(id_ for board in boards for id_ in board.entrants)


@every_system
def test_fixed_pairs_are_kept_and_forbidden_ones_are_not_made(system):
    forbidden = [(3, 1), (1, 4), (1, 6), (5, 2)]
    boards = pair_next(system, make_section(system, 6), fixed_pairs=[(6, 2)], forbidden_pairs=forbidden)
    assert (6, 2) in list_pairs(boards)
    assert list_meetings(boards) == {(2, 6), (1, 5), (3, 4)}


@every_system
def test_forbidding_every_pair_leaves_no_legal_pairing(system):
    with refused(ErrorCode.NO_LEGAL_PAIRING):
        pair_next(system, make_section(system, 3), forbidden_pairs=[(1, 2), (1, 3), (2, 3)])


@paired_by_score
def test_late_entries_are_paired_in_every_later_round(system):
    section = play_next(system, make_section(system, 12, rounds=5))
    for round_ in range(2, 6):
        if round_ in (2, 4):
            section = add_entrant(section, first_round=round_)
        boards = pair_next(system, section)
        assert list_seated(boards) == [entrant.id for entrant in section.entrants]
        section = add_boards(section, let_seeds_win(boards))


@paired_by_score
def test_nobody_meets_an_entrant_who_has_withdrawn_and_the_standings_mark_them(system):
    section = change_entrant(make_section(system, 6, "1>4 5<2 3>6"), 1, last_round=1)
    assert list_seated(pair_next(system, section)) == [2, 3, 4, 5, 6]
    assert [row.entrant for row in system.rank(section) if row.withdrawn] == [1]
    by_hand = add_boards(section, [Board(2, 2, 1), Board(2, 4, 3), Board(2, 6, 5)])
    assert list_breaches(system, by_hand) == [(WarningCode.NOT_ENTERED, 1)]


@every_system
def test_nothing_is_paired_when_all_but_one_have_withdrawn(system):
    section = make_section(system, 4, "1>4 2>3")
    for id_ in (2, 3, 4):
        section = change_entrant(section, id_, last_round=1)
    with refused(ErrorCode.TOO_FEW_ENTRANTS):
        pair_next(system, section)


@every_system
def test_moving_a_drafts_bye_and_pairing_again_leaves_one_bye(system):
    section = make_section(system, 7)
    draft = add_boards(section, system.pair_round(section, PairingRequest(1)))
    boards = system.pair_round(draft, PairingRequest(1, fixed_bye=3))
    assert [board.first for board in boards if board.second is None] == [3]
    assert list_seated(boards) == list(range(1, 8))


@paired_by_score
def test_replacing_a_bye_with_a_game_changes_the_standings_at_once(system):
    bye, game = (get_points(system, make_section(system, 4, text))[3] for text in ("1>2 3U", "1>2 3?4"))
    assert bye > game


@paired_by_score
def test_a_requested_bye_keeps_its_entrant_out_and_counts_once_the_round_is_paired(system):
    plain = make_section(system, 6, "1>4 5<2 3>6")
    section = add_boards(plain, [Board(2, 6, None, Outcome.REQUESTED_BYE)])
    assert system.rank(section) == system.rank(plain)
    boards = pair_next(system, section)
    assert list_seated(boards) == [1, 2, 3, 4, 5]
    paired = add_boards(section, boards)
    assert get_points(system, paired)[6] > get_points(system, change_entrant(paired, 6, last_round=1))[6]


@every_system
@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (PairingRequest(0), ErrorCode.NO_SUCH_ROUND),
        (PairingRequest(4), ErrorCode.NO_SUCH_ROUND),
        (PairingRequest(2), ErrorCode.EARLIER_ROUND_UNPAIRED),
        (PairingRequest(1, absent=[1, 2, 3]), ErrorCode.TOO_FEW_ENTRANTS),
        (PairingRequest(1, fixed_pairs=[(1, 1)]), ErrorCode.PAIRED_TWICE),
        (PairingRequest(1, fixed_pairs=[(1, 2)], fixed_bye=2), ErrorCode.PAIRED_TWICE),
        (PairingRequest(1, fixed_pairs=[(1, 9)]), ErrorCode.UNKNOWN_ENTRANT),
        (PairingRequest(1, fixed_bye=1), ErrorCode.BYE_NOT_NEEDED),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(system, request_, code):
    with refused(code):
        system.pair_round(make_section(system, 4, rounds=3), request_)


@paired_by_score
def test_a_round_waits_for_every_result_and_takes_nobody_who_is_absent(system):
    with refused(ErrorCode.EARLIER_ROUND_UNFINISHED, round=1):
        pair_next(system, make_section(system, 4, "1>3 4?2"))
    with refused(ErrorCode.NOT_PRESENT, name="P02"):
        pair_next(system, make_section(system, 4), absent=[2], fixed_pairs=[(1, 2)])


@for_systems(SWISS, ROUND_ROBIN, MCMAHON)
def test_more_rounds_than_the_field_allows_are_refused(system):
    with refused(ErrorCode.TOO_MANY_ROUNDS, entrants=6, limit=5):
        pair_next(system, make_section(system, 6, rounds=6))


@every_system
def test_a_section_past_the_limits_is_refused(system):
    with refused(ErrorCode.TOO_MANY_ENTRANTS, limit=system.most_entrants):
        pair_next(system, make_section(system, system.most_entrants + 1))
    with refused(ErrorCode.PAST_ROUND_LIMIT, limit=system.most_rounds):
        pair_next(system, make_section(system, 4, rounds=system.most_rounds + 1))


@every_system
def test_the_suggested_number_of_rounds_is_always_allowed(system):
    for size in range(system.most_entrants + 1):
        counts = system.count_rounds(size, system.settings_class())
        assert 1 <= counts.fewest <= counts.suggested <= counts.most <= system.most_rounds


@pytest.mark.parametrize(("size", "rounds"), [(2, 1), (4, 2), (8, 4), (11, 5), (40, 7), (89, 8)])
def test_a_swiss_suggests_enough_rounds_for_one_winner(size, rounds):
    assert SWISS.count_rounds(size, SWISS.settings_class()).suggested == rounds


@every_system
@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1>2 2>3", ErrorCode.PAIRED_TWICE),
        ("1>1", ErrorCode.PAIRED_TWICE),
        ("1>9", ErrorCode.UNKNOWN_ENTRANT),
    ],
)
def test_a_round_that_cannot_exist_is_refused(system, text, code):
    with refused(code):
        system.check_round(make_section(system, 4, text), 1)


@every_system
@pytest.mark.parametrize("round_", [0, 2])
def test_only_a_round_that_is_paired_can_be_explained(system, round_):
    assert system.explain_round(make_section(system, 4, "1>4 2>3"), round_) == []


def test_an_outcome_must_fit_the_number_of_entrants():
    with refused(ErrorCode.OUTCOME_DOES_NOT_FIT):
        Board(1, 1, 2, Outcome.PAIRING_BYE)
    with refused(ErrorCode.OUTCOME_DOES_NOT_FIT):
        Board(1, 1, None, Outcome.DRAW)


@every_system
def test_there_are_no_standings_before_round_1(system):
    assert system.rank(make_section(system, 4, "1H")) == []


@every_system
def test_every_outcome_can_be_ranked_by_every_tiebreak(system):
    boards = [
        Board(1, 2 * index + 1, 2 * index + 2 if len(outcome.results) == 2 else None, outcome)
        for index, outcome in enumerate(Outcome)
    ]
    section = make_section(system, 2 * len(boards), rounds=1, tiebreaks=list(system.tiebreaks))
    section = replace(
        section, boards=boards, entrants=[replace(each, rating=1500) for each in section.entrants]
    )
    rows = system.rank(section)
    assert [list(row.tiebreaks) for row in rows] == [list(system.tiebreaks)] * len(section.entrants)


@every_system
@pytest.mark.parametrize("code", ["SNO", "RTNG", "nonsense"])
def test_an_unknown_tiebreak_is_refused_and_so_is_one_by_seed_or_own_rating(system, code):
    with refused(ErrorCode.UNKNOWN_TIEBREAK, code=code):
        system.rank(make_section(system, 4, "1>4 2>3", tiebreaks=[code]))


@for_systems(SWISS, ROUND_ROBIN, MCMAHON)
def test_a_complete_tie_shares_a_place_and_goes_by_name(system):
    section = change_entrant(make_section(system, 4, "1>4 2>3"), 2, name="abel")
    assert [(row.place, row.entrant) for row in system.rank(section)] == [(1, 2), (1, 1), (3, 3), (3, 4)]


@for_systems(SWISS, ROUND_ROBIN, MCMAHON)
def test_the_standings_do_not_depend_on_the_starting_numbers(system):
    *_, section = simulate(MCMAHON, 14, 4, seed=1)
    section = replace(section, settings=system.settings_class(), tiebreaks=list(system.tiebreaks))
    reseeded = [replace(each, starting_number=100 - each.starting_number) for each in section.entrants]
    assert system.rank(replace(section, entrants=reseeded)) == system.rank(section)


@every_system
def test_the_order_of_the_entrants_and_boards_given_changes_nothing(system):
    section = make_section(system, 9, "2>9 3=8 4<7 5>6 1U", "9=6 7>5 8+4 1<2 3U")
    backwards = replace(section, entrants=section.entrants[::-1], boards=section.boards[::-1])
    assert pair_next(system, backwards) == pair_next(system, section)
    assert system.rank(backwards) == system.rank(section)
    assert system.explain_round(backwards, 2) == system.explain_round(section, 2)


@every_system
def test_boards_go_by_score_and_then_by_lot(system):
    pairs = [(1, 2), (3, 4), (5, 6), (7, 8)]
    section = make_section(system, 8, "1<3 2<4 5<7 6<8")
    orders = [pair_next(system, replace(section, lot=lot), fixed_pairs=pairs) for lot in range(12)]
    assert all({board.first for board in boards[:2]} == {3, 7} for boards in orders)
    first_round = [
        pair_next(system, make_section(system, 8, lot=lot), fixed_pairs=pairs) for lot in range(30)
    ]
    assert {boards[0].first for boards in first_round} == {1, 3, 5, 7}


def test_an_earlier_cost_outweighs_any_total_of_later_ones():
    costs = {(1, 2): (1, 0), (3, 4): (0, 0), (1, 3): (0, 10**20), (2, 4): (0, 10**20)}
    assert find_cheapest_pairs(costs, lot="") == [(1, 3), (2, 4)]


def test_the_matching_settles_equal_costs_the_same_way_every_time():
    dice = Random(1)
    costs = {(a, b): (dice.randrange(2),) for a in range(30) for b in range(a)}
    assert len({tuple(find_cheapest_pairs(costs, lot="1")) for _ in range(20)}) == 1


@pytest.mark.parametrize(
    "settings",
    [
        Scoring(win=Decimal(3), draw=Decimal(1), late_entry=Decimal("0.1")),
        RoundRobinSettings(cycles=2),
        KeizerSettings(),
        KeizerSettings(paid_absences=3, bye_percent=60),
        McMahonSettings(bar=31, rounds_down=False, missed_round_points=Decimal(0)),
    ],
)
def test_settings_round_trip_through_json(settings):
    assert type(settings).from_json(json.loads(json.dumps(settings.to_json()))) == settings


@pytest.mark.parametrize(
    ("settings_class", "data", "code"),
    [
        (KeizerSettings, {"bar": 1}, ErrorCode.UNKNOWN_SETTING),
        (KeizerSettings, {"rematch_gap": "5"}, ErrorCode.BAD_SETTING),
        (KeizerSettings, {"rematch_gap": None}, ErrorCode.BAD_SETTING),
        (KeizerSettings, {"rematch_gap": True}, ErrorCode.BAD_SETTING),
        (KeizerSettings, {"bye_percent": 101}, ErrorCode.SETTING_OUT_OF_RANGE),
        (RoundRobinSettings, {"cycles": 3}, ErrorCode.SETTING_OUT_OF_RANGE),
        (McMahonSettings, {"bar": 10, "floor": 11}, ErrorCode.FLOOR_ABOVE_BAR),
        (Scoring, {"win": "NaN"}, ErrorCode.BAD_SETTING),
        (Scoring, {"win": "one"}, ErrorCode.BAD_SETTING),
        (Scoring, {"draw": 2}, ErrorCode.SCORING_OUT_OF_ORDER),
    ],
)
def test_bad_settings_are_refused(settings_class, data, code):
    with refused(code):
        settings_class.from_json(data)


def test_an_unknown_system_is_refused():
    with refused(ErrorCode.UNKNOWN_SYSTEM, name="base"):
        get_system("base")
