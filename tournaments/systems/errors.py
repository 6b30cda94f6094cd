"""The codes of the errors that a system raises, as `CodedError`, and of its warnings about a round."""

from core.coded_errors import MessageCode, gettext_noop


class ErrorCode(MessageCode):
    UNKNOWN_SYSTEM = gettext_noop("There is no system called “%(name)s”.")
    UNKNOWN_TIEBREAK = gettext_noop("This system has no tie-break called “%(code)s”.")
    UNKNOWN_SETTING = gettext_noop("This system has no setting called “%(name)s”.")
    BAD_SETTING = gettext_noop("“%(value)s” is not allowed for the setting “%(name)s”.")
    SETTING_OUT_OF_RANGE = gettext_noop("The setting “%(name)s” must be from %(least)s to %(most)s.")
    SCORING_OUT_OF_ORDER = gettext_noop("A win must score more than a loss, with a draw between them.")
    FLOOR_ABOVE_BAR = gettext_noop("The floor cannot be above the bar.")

    TOO_FEW_ENTRANTS = gettext_noop("A round needs at least two entrants who can play.")
    TOO_MANY_ENTRANTS = gettext_noop("This system takes up to %(limit)d entrants in a section.")
    PAST_ROUND_LIMIT = gettext_noop("This system takes up to %(limit)d rounds.")
    TOO_MANY_ROUNDS = gettext_noop("With %(entrants)d entrants, the most rounds possible is %(limit)d.")
    TOO_FEW_ROUNDS = gettext_noop("With %(entrants)d entrants, the fewest rounds possible is %(limit)d.")

    UNKNOWN_ENTRANT = gettext_noop("Round %(round)d names somebody who is not in this section.")
    PAIRED_TWICE = gettext_noop("%(name)s is in round %(round)d twice.")
    OUTCOME_DOES_NOT_FIT = gettext_noop("A game needs two entrants, and a bye or an absence has only one.")

    NO_SUCH_ROUND = gettext_noop("There is no round %(round)d. The last is round %(last)d.")
    EARLIER_ROUND_UNPAIRED = gettext_noop("Round %(round)d has not been paired yet.")
    EARLIER_ROUND_UNFINISHED = gettext_noop("Round %(round)d still has a board with no result.")
    NOT_PRESENT = gettext_noop("%(name)s is not playing in round %(round)d.")
    BYE_NOT_NEEDED = gettext_noop("A bye for %(name)s would leave somebody else without an opponent.")
    NO_LEGAL_PAIRING = gettext_noop("Round %(round)d cannot be paired within the rules. Pair it by hand.")
    ALL_HAVE_MET = gettext_noop("No games are left to pair in round %(round)d.")
    TIME_LIMIT = gettext_noop("Pairing was stopped after %(seconds)g seconds. Try again, or pair by hand.")
    PAIRING_FAILED = gettext_noop("The pairing program failed on round %(round)d. Pair it by hand.")


class WarningCode(MessageCode):
    RESULTS_CHANGED = gettext_noop("A result has changed since this draft was made. Pair it again.")
    REMATCH = gettext_noop("%(first)s and %(second)s already met in round %(round)d.")
    FORBIDDEN_PAIR = gettext_noop("%(first)s and %(second)s are not to be paired with each other.")
    NOT_ENTERED = gettext_noop("%(name)s has withdrawn, or enters in a later round.")
    LEFT_OUT = gettext_noop("%(name)s has no board, and will count as absent.")
    SEVERAL_BYES = gettext_noop("More than one entrant has a pairing bye.")
    SECOND_BYE = gettext_noop("%(name)s already had a pairing bye in round %(round)d.")
    BYE_AFTER_UNPLAYED_WIN = gettext_noop("%(name)s already won without playing in round %(round)d.")
    COLOUR_THREE_TIMES = gettext_noop("%(name)s has the same colour for the third game running.")
    COLOUR_IMBALANCE = gettext_noop("%(name)s will have had one colour at least three times more often.")
    COLOURS_NOT_REVERSED = gettext_noop("%(first)s and %(second)s had these colours in round %(round)d.")
    WRONG_HANDICAP = gettext_noop("By the rules, %(first)s and %(second)s have a handicap of %(handicap)d.")
