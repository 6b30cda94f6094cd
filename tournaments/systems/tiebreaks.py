"""The tie-breaks, by code, each with a name and a line of explanation to translate.

None of them uses the starting number or a Rookery rating, because their order would betray it.
"""

from dataclasses import dataclass

from core.coded_errors import gettext_noop


@dataclass(frozen=True)
class Tiebreak:
    name: str
    explanation: str


FIDE_TIEBREAKS = {
    "BH": Tiebreak(gettext_noop("Buchholz"), gettext_noop("The sum of your opponents’ scores.")),
    "BH/C1": Tiebreak(
        gettext_noop("Buchholz cut 1"), gettext_noop("The sum of your opponents’ scores, without the lowest.")
    ),
    "BH/C2": Tiebreak(
        gettext_noop("Buchholz cut 2"),
        gettext_noop("The sum of your opponents’ scores, without the two lowest."),
    ),
    "BH/M1": Tiebreak(
        gettext_noop("Median Buchholz"),
        gettext_noop("The sum of your opponents’ scores, without the highest and the lowest."),
    ),
    "BH/M2": Tiebreak(
        gettext_noop("Median Buchholz 2"),
        gettext_noop("The sum of your opponents’ scores, without the two highest and the two lowest."),
    ),
    "FB": Tiebreak(
        gettext_noop("Fore Buchholz"),
        gettext_noop("The sum of your opponents’ scores, as if the last round’s games were all drawn."),
    ),
    "AOB": Tiebreak(
        gettext_noop("Opponents’ Buchholz"), gettext_noop("The average Buchholz of the opponents you played.")
    ),
    "SB": Tiebreak(
        gettext_noop("Sonneborn-Berger"),
        gettext_noop("The sum of each opponent’s score times the points that you took from them."),
    ),
    "SB/C1": Tiebreak(
        gettext_noop("Sonneborn-Berger cut 1"),
        gettext_noop("Sonneborn-Berger, without the opponent who has the lowest score."),
    ),
    "DE": Tiebreak(
        gettext_noop("Direct encounter"),
        gettext_noop(
            "Your place among those tied with you, by the games between you. 1 is best, and 0 is undecided."
        ),
    ),
    "WIN": Tiebreak(
        gettext_noop("Wins"),
        gettext_noop("The number of rounds in which you scored a win’s points, with or without playing."),
    ),
    "WON": Tiebreak(
        gettext_noop("Games won"), gettext_noop("The number of games that you won over the board.")
    ),
    "BPG": Tiebreak(
        gettext_noop("Games moving second"),
        gettext_noop("The number of games in which you moved second: with Black, in chess."),
    ),
    "BWG": Tiebreak(
        gettext_noop("Wins moving second"),
        gettext_noop("The number of games that you won moving second: with Black, in chess."),
    ),
    "REP": Tiebreak(
        gettext_noop("Rounds attended"),
        gettext_noop("The number of rounds, less those that you missed, forfeited or asked to sit out."),
    ),
    "PS": Tiebreak(
        gettext_noop("Progressive score"),
        gettext_noop("The sum of your running totals after each round, so that early wins count more."),
    ),
    "PS/C1": Tiebreak(
        gettext_noop("Progressive score cut 1"),
        gettext_noop("The sum of your running totals after each round but the first."),
    ),
    "KS": Tiebreak(
        gettext_noop("Koya"),
        gettext_noop("Your points against those who scored at least half of the possible points."),
    ),
    "ARO": Tiebreak(
        gettext_noop("Opponents’ rating"),
        gettext_noop("The average rating of the opponents you played, if everybody has a rating."),
    ),
    "ARO/C1": Tiebreak(
        gettext_noop("Opponents’ rating cut 1"),
        gettext_noop("The average rating of your opponents without the lowest, if everybody has a rating."),
    ),
    "TPR": Tiebreak(
        gettext_noop("Performance"),
        gettext_noop("Your opponents’ average rating, adjusted for your score, if everybody has a rating."),
    ),
    "PTP": Tiebreak(
        gettext_noop("Perfect performance"),
        gettext_noop(
            "The lowest rating that would be expected to make your score, if everybody has a rating."
        ),
    ),
    "APRO": Tiebreak(
        gettext_noop("Opponents’ performance"),
        gettext_noop("The average performance of the opponents you played, if everybody has a rating."),
    ),
    "APPO": Tiebreak(
        gettext_noop("Opponents’ perfect performance"),
        gettext_noop("The average perfect performance of your opponents, if everybody has a rating."),
    ),
}

# Their values are for arbiters alone: after one round, such a value is the opponent's rating.
RATING_TIEBREAKS = frozenset({"ARO", "ARO/C1", "TPR", "PTP", "APRO", "APPO"})

MCMAHON_TIEBREAKS = {
    "MMS": Tiebreak(
        gettext_noop("McMahon score"),
        gettext_noop("Your start, plus your wins, with an allowance for byes and missed rounds."),
    ),
    "SOS": Tiebreak(
        gettext_noop("Opponents’ scores"),
        gettext_noop("The sum of your opponents’ McMahon scores, adjusted for handicaps."),
    ),
    "SOS/C1": Tiebreak(
        gettext_noop("Opponents’ scores cut 1"),
        gettext_noop("The sum of your opponents’ McMahon scores, without the lowest."),
    ),
    "SOSOS": Tiebreak(
        gettext_noop("Opponents’ SOS"),
        gettext_noop("The sum of your opponents’ SOS, which shows how strong their opponents were."),
    ),
    "SODOS": Tiebreak(
        gettext_noop("Defeated opponents’ scores"),
        gettext_noop("The sum of the McMahon scores of those you beat, and half for a draw."),
    ),
    "WIN": FIDE_TIEBREAKS["WIN"],
}
