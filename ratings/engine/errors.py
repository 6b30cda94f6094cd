"""The codes of the errors that the engine raises, as `CodedError`, for a bad level, rank or odds.

A text starts in lower case and has no final full stop, so that it can follow "Line 7: ".
"""

from core.coded_errors import MessageCode, gettext_noop


class EngineErrorCode(MessageCode):
    LEVEL_NOT_A_RANK = gettext_noop("the level %(typed)r is not a rank such as 5k or 2d")
    LEVEL_NOT_A_RATING = gettext_noop("the level %(typed)r is not a rating such as 1450")
    RANK_NEEDS_KYU_OR_DAN = gettext_noop("%(typed)s needs kyu or dan after it")
    RATING_TOO_SHORT = gettext_noop("%(typed)s is no rating")
    NO_SUCH_RANK = gettext_noop("there is no rank %(rank)s: they run from 40k to 1k, 1d to 9d and 1p to 9p")
    GOR_TOO_HIGH = gettext_noop("a GoR is under %(ceiling)d")

    HAS_NO_KOMI = gettext_noop("%(discipline)s has no komi")
    HAS_NO_BOARD_SIZE = gettext_noop("%(discipline)s has no board_size")
    CHESS_HAS_NO_HANDICAP = gettext_noop("chess has no handicap. Enter a game at odds as a friendly")
    BAD_KOMI = gettext_noop("komi is a whole or half number of points, up to %(limit)d either way")
    BAD_BOARD_SIZE = gettext_noop("the board_size is 19, 13 or 9")
    BAD_GO_HANDICAP = gettext_noop("a handicap in go is 0 to %(limit)d stones, not %(typed)r")
    BAD_SHOGI_HANDICAP = gettext_noop("%(typed)r is no handicap in shogi. They are: %(spellings)s")

    # These are not errors. They fill in `%(discipline)s` above.
    CHESS = gettext_noop("chess")
    GO = gettext_noop("go")
    SHOGI = gettext_noop("shogi")
