"""The names that OpenGotha and Pairgoth share for their placement criteria."""

from collections.abc import Sequence

from formats.tournaments import MCMAHON, SWISS

# How `McMahonSettings` counts 1 dan.
ONE_DAN = 30
_TIEBREAKS = {
    MCMAHON: {
        "MMS": "MMS",
        "SOSM": "SOS",
        "SOSMM1": "SOS/C1",
        "SOSOSM": "SOSOS",
        "SODOSM": "SODOS",
        "NBW": "WIN",
    },
    SWISS: {"SOSW": "BH", "SOSWM1": "BH/C1", "SOSWM2": "BH/C2", "SODOSW": "SB", "CUSSW": "PS", "DC": "DE"},
}


def translate_criteria(criteria: Sequence[str], system: str) -> list[str]:
    """Return the tie-break code of each criterion that has one in this system."""
    codes = _TIEBREAKS.get(system, _TIEBREAKS[SWISS])
    return [codes[name] for each in criteria if (name := each.replace("-", "M")) in codes]


def count_grade(grade: int) -> int:
    """Return a grade, where 1 dan is 0, as a bar or a floor. It is held between 30 kyu and 9 dan."""
    return ONE_DAN + min(max(grade, -ONE_DAN), 8)
