import pytest

from ratings.engine import class_ladder, dan_certificates
from ratings.engine.constants import Constants
from ratings.engine.disciplines import DESCRIPTIONS, RANKED, Odds
from ratings.engine.ranks import Rank, read_rank
from ratings.engine.rules import Played, compute_first_edge, compute_win_chance

GO, SHOGI = RANKED["go"], RANKED["shogi"]

# The European Go Federation's statistics of 2004: (wins, games) against players 1 to 4 grades stronger.
EVEN_GAMES = {
    "20k": [(670, 1950), (422, 1251), (151, 605), (78, 391)],
    "19k": [(303, 769), (136, 447), (56, 191), (28, 126)],
    "18k": [(438, 1005), (230, 579), (123, 330), (29, 122)],
    "17k": [(392, 878), (314, 700), (73, 207), (29, 141)],
    "16k": [(543, 1177), (224, 568), (78, 238), (43, 161)],
    "15k": [(567, 1330), (303, 741), (137, 347), (49, 164)],
    "14k": [(489, 1062), (286, 690), (81, 219), (55, 219)],
    "13k": [(568, 1267), (279, 656), (142, 336), (46, 156)],
    "12k": [(609, 1335), (458, 1078), (129, 314), (39, 183)],
    "11k": [(770, 1653), (323, 795), (89, 253), (35, 150)],
    "10k": [(1038, 2301), (486, 1196), (117, 432), (72, 296)],
    "9k": [(1066, 2329), (453, 1103), (124, 397), (41, 233)],
    "8k": [(1089, 2476), (540, 1361), (146, 449), (52, 246)],
    "7k": [(1279, 2857), (577, 1506), (130, 433), (47, 215)],
    "6k": [(1533, 3525), (660, 1625), (185, 573), (57, 292)],
    "5k": [(1711, 3900), (807, 2113), (159, 565), (73, 373)],
    "4k": [(2058, 4551), (797, 2057), (189, 690), (55, 359)],
    "3k": [(2201, 5116), (876, 2572), (171, 796), (42, 327)],
    "2k": [(2356, 5737), (739, 2402), (112, 652), (28, 346)],
    "1k": [(2791, 7169), (687, 2659), (160, 1069), (43, 508)],
    "1d": [(2669, 7012), (869, 3441), (207, 1504), (44, 757)],
    "2d": [(1976, 5752), (683, 2981), (156, 1291), (19, 468)],
    "3d": [(1888, 5424), (673, 3300), (107, 1362), (1, 136)],
    "4d": [(1436, 4675), (341, 2485), (8, 261)],
    "5d": [(918, 3231), (35, 538)],
    "6d": [(100, 664)],
}


@pytest.mark.parametrize(
    ("rank", "spellings"),
    [
        ("5k", ["5k", "5 kyu", " 5-Kyū ", "5th kyu", "５ｋ", "5級", "五級", "5급"]),
        ("1d", ["1D", "1 dan", "shodan", "Sho-dan", "初段", "アマ初段", "1st dan", "1. Dan"]),
        ("9d", ["9d", "kudan", "九段"]),
        ("15k", ["十五級"]),
        ("40k", ["40k", "四十級"]),
        ("3p", ["3p", "3 pro", "3 dan pro", "プロ三段"]),
    ],
)
def test_a_rank_is_read_however_it_is_typed(rank, spellings):
    assert {str(read_rank(typed)) for typed in spellings} == {rank}


@pytest.mark.parametrize("typed", ["41k", "0k", "10d", "10p", "-5k", "5x", "k", "1.5k", "5k 2d", ""])
def test_an_unknown_rank_is_never_guessed(typed):
    with pytest.raises(ValueError, match="rank"):
        GO.read_level(typed)


@pytest.mark.parametrize(
    ("rank", "gor"), [("40k", -1900), ("10k", 1100), ("1k", 2000), ("1d", 2100), ("9p", 2940)]
)
def test_go_ranks_are_centred_on_the_european_scale(rank, gor):
    assert GO.shown(GO.read_level(rank).rating) == pytest.approx(gor)


@pytest.mark.parametrize("ranks", [GO, SHOGI])
def test_every_rank_comes_back_from_its_rating(ranks):
    for rank in map(Rank.at, range(-40, 9)):
        assert ranks.rank_at(ranks.rating_of(rank)) == rank


def test_ranks_change_at_their_bounds():
    assert [str(GO.rank_at(GO.from_shown(gor))) for gor in (2049, 2050)] == ["1k", "1d"]
    assert [str(SHOGI.rank_at(rating)) for rating in (1679, 1680, 2640)] == ["1k", "1d", "7d"]
    assert str(GO.rank_at(1500)) == "10k"


def test_the_go_scale_predicts_european_even_games_within_four_points():
    error = total = 0
    for rank, results in EVEN_GAMES.items():
        grade = read_rank(rank).grade
        for gap, (wins, games) in enumerate(results, 1):
            chance = compute_win_chance(
                Constants(), GO.rating_of(Rank.at(grade)) - GO.rating_of(Rank.at(grade + gap))
            )
            error, total = error + abs(chance * games - wins), total + games
    assert total == 137_872
    assert 100 * error / total <= 4.0


@pytest.mark.parametrize(
    ("odds", "ranks"),
    [
        (("", 6.5, 19), 0),
        (("", 0.5, 19), 0.5),
        (("4", None, 19), 3.5),
        (("2", 0.5, 13), 3.75),
        (("", 12.5, 9), -2.5),
    ],
)
def test_a_go_handicap_is_worth_ranks_where_the_giver_stands(odds, ranks):
    black, white = GO.from_shown(1000), GO.from_shown(2000)
    giver = 2000 if ranks > 0 else 1000
    points = GO.from_shown(giver) - GO.from_shown(giver - 100 * abs(ranks))
    edge = compute_first_edge(Constants(discipline="go"), Played(0, 1, 1, 2, 1, True, *odds), black, white)
    assert edge == pytest.approx(points if ranks > 0 else -points)


# Kaufman's Pan-Atlantic announcement of 2002, and a case from OpenShogiPairings for the later table.
@pytest.mark.parametrize(
    ("giver", "table", "points"), [(1000, "2002", 160), (2340, "2002", 340), (1740, "later", 240)]
)
def test_a_rook_costs_its_giver_who_moves_first(giver, table, points):
    constants = Constants(discipline="shogi", handicap_table=table, first_move_advantage=19)
    assert compute_first_edge(constants, Played(0, 1, 1, 2, 1, True, "rook"), giver, 0) == pytest.approx(
        -points
    )


def test_with_sente_the_receiver_moves_first():
    assert SHOGI.edge(Odds("sente"), 0, 1000, "2002") == pytest.approx(12)


@pytest.mark.parametrize(
    ("discipline", "odds", "cause"),
    [
        ("chess", Odds("2"), "chess has no handicap"),
        ("chess", Odds(komi=6.5), "chess has no komi"),
        ("go", Odds("-2"), "0 to 9 stones"),
        ("go", Odds("rook"), "0 to 9 stones"),
        ("go", Odds(komi=float("nan")), "whole or half"),
        ("go", Odds(board_size=15), "19, 13 or 9"),
        ("shogi", Odds("-2"), "no handicap in shogi"),
        ("shogi", Odds("queen"), "no handicap in shogi"),
        ("shogi", Odds(board_size=9), "shogi has no board_size"),
    ],
)
def test_impossible_terms_name_their_cause(discipline, odds, cause):
    with pytest.raises(ValueError, match=cause):
        DESCRIPTIONS[discipline].checked(odds)


@pytest.mark.parametrize(
    ("gap", "size", "odds"),
    [
        (0, 19, ("", 6.5)),
        (1, 19, ("", 0.5)),
        (9, 19, ("9", 0.5)),
        (11, 19, ("9", -19.5)),
        (5, 13, ("2", -4)),
        (99, 9, ("3", -4)),
    ],
)
def test_go_handicaps_follow_custom(gap, size, odds):
    assert GO.suggest(gap, size, "2002") == (*odds, size)


# Sensei's Library, "Dutch class system".
@pytest.mark.parametrize(
    ("classes", "stones", "odds"),
    [
        ((20, 20), 0.5, ("", 6.5)),
        ((20, 15), 3, ("3", 0.5)),
        ((20, 14), 3.5, ("3", -5.5)),
        ((48, 15), 17, ("9", -95.5)),
        ((48, 20), 14.5, ("9", -65.5)),
    ],
)
def test_classes_set_the_handicap(classes, stones, odds):
    assert (class_ladder.count_stones(*classes), class_ladder.compute_odds(*classes)[:2]) == (stones, odds)


def test_the_british_go_associations_example_of_a_run():
    events = [
        dan_certificates.Event(3, 1822),
        dan_certificates.Event(8, 1913),
        dan_certificates.Event(3, 1895),
        dan_certificates.Event(2, 1899),
    ]
    assert dan_certificates.find_first_run(events) == dan_certificates.Run(last_event=2, games=11)


@pytest.mark.parametrize(
    ("gor", "earns"), [(2094, 0), (2095, 1), (2294.9, 2), (2295, 3), (2744, 6), (2745, 7), (2990, 7)]
)
def test_strength_is_rounded_to_a_tenth_of_a_dan(gor, earns):
    assert dan_certificates.find_dan(gor) == earns


def test_a_run_must_not_lose_ground_and_is_made_afresh_after_a_reset():
    run = [dan_certificates.Event(3, 2100), dan_certificates.Event(10, 2110)]
    assert (
        dan_certificates.find_earned_dan(
            [[dan_certificates.Event(3, 2300), dan_certificates.Event(10, 2200)]]
        )
        == 0
    )
    assert (
        dan_certificates.find_earned_dan(
            [run, [dan_certificates.Event(9, 2400), dan_certificates.Event(9, 2400)]]
        )
        == 1
    )
    assert (
        dan_certificates.find_earned_dan(
            [[*run, dan_certificates.Event(1, 2300), dan_certificates.Event(1, 1900)]]
        )
        == 3
    )
