import pytest
from django.core.exceptions import ValidationError

from core.coded_errors import CodedError
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.engine.errors import EngineErrorCode
from ratings.errors import as_validation_error

CHESS, GO, SHOGI = (DESCRIPTIONS[name] for name in ("chess", "go", "shogi"))

REFUSALS = {
    "LEVEL_NOT_A_RANK": (GO.read_level, "5%", "the level '5%' is not a rank such as 5k or 2d"),
    "LEVEL_NOT_A_RATING": (
        CHESS.read_level,
        "x" * 50,
        f"the level '{'x' * 40}' is not a rating such as 1450",
    ),
    "RANK_NEEDS_KYU_OR_DAN": (GO.read_claim, "5", "5 needs kyu or dan after it"),
    "RATING_TOO_SHORT": (CHESS.read_claim, "5", "5 is no rating"),
    "NO_SUCH_RANK": (
        SHOGI.read_level,
        "41 kyu",
        "there is no rank 41k: they run from 40k to 1k, 1d to 9d and 1p to 9p",
    ),
    "GOR_TOO_HIGH": (GO.read_level, "3300", "a GoR is under 3300"),
    "HAS_NO_KOMI": (CHESS.checked, Odds(komi=6.5), "chess has no komi"),
    "HAS_NO_BOARD_SIZE": (SHOGI.checked, Odds(board_size=9), "shogi has no board_size"),
    "CHESS_HAS_NO_HANDICAP": (
        CHESS.checked,
        Odds("2"),
        "chess has no handicap. Enter a game at odds as a friendly",
    ),
    "BAD_KOMI": (
        GO.checked,
        Odds(komi=6.3),
        "komi is a whole or half number of points, up to 500 either way",
    ),
    "BAD_BOARD_SIZE": (GO.checked, Odds(board_size=15), "the board_size is 19, 13 or 9"),
    "BAD_GO_HANDICAP": (GO.checked, Odds("rook"), "a handicap in go is 0 to 9 stones, not 'rook'"),
    "BAD_SHOGI_HANDICAP": (
        SHOGI.checked,
        Odds("queen"),
        "'queen' is no handicap in shogi. They are: sente, lance, bishop, rook, rook and lance, "
        "two pieces, four pieces, five pieces, six pieces",
    ),
}
GERMAN = {"%(discipline)s has no komi": "beim %(discipline)s gibt es kein Komi", "chess": "Schach"}


@pytest.mark.parametrize("code", REFUSALS)
def test_bad_input_raises_a_code_that_renders_in_english(code):
    read, given, english = REFUSALS[code]
    with pytest.raises(CodedError) as raised:
        read(given)
    assert (raised.value.code, str(raised.value)) == (EngineErrorCode[code], english)


def test_every_code_is_a_tested_refusal_or_a_disciplines_name():
    names = {each.name_in_errors.code.name: str(each.name_in_errors) for each in DESCRIPTIONS.values()}
    assert list(names.values()) == list(DESCRIPTIONS)
    assert {*REFUSALS, *names} == set(EngineErrorCode.__members__)


def test_a_validation_error_is_a_translated_sentence(monkeypatch):
    monkeypatch.setattr("ratings.errors.gettext", GERMAN.__getitem__)
    with pytest.raises(ValidationError) as raised, as_validation_error("bad_terms"):
        CHESS.checked(Odds(komi=6.5))
    assert (raised.value.code, raised.value.messages) == ("bad_terms", ["Beim Schach gibt es kein Komi."])
