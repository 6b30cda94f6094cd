"""Small made-up files that describe tournaments."""

import json

# Round 1 has a pairing bye, round 2 a forfeit and a requested bye, and round 3 an absence.
SWISS = {
    "Abe, Al": "3 w 1|2 b =|5 w 1",
    "Bo, Bea": "4 b 1|1 w =|0 - Z",
    "Cy, Cal": "1 b 0|5 w -|4 b =",
    "Dee, Di": "2 w 0|0 - H|3 w =",
    "Eng, Ed": "0 - U|3 b +|1 b 0",
}
HEADER = "012 Spring Open", "042 2025/03/04", "092 Individual: Swiss-System", "142 3"


def write_trf(rows=SWISS, header=HEADER, ids=None, rounds=None):
    """Return a TRF. With `rounds`, it has only those, and the byes that were asked for in the next."""
    lines = list(header)
    for number, (name, written) in enumerate(rows.items(), 1):
        cells = written.split("|")
        if rounds is not None:
            cells = cells[:rounds] + [each for each in cells[rounds : rounds + 1] if each[-1] in "HZ"]
        start = f"001 {number:4}      {name:33} {2100 - 100 * number:4}     {(ids or {}).get(name, ''):>11}"
        lines.append(start.ljust(89) + "".join(f"{cell:>10}" for cell in cells))
    return "\n".join(lines) + "\n"


def write_pgn(*games, event="Club Cup"):
    """Return a PGN of games that are each a round, White, Black and a result."""
    tags = (
        '[Event "{}"]\n[Date "2025.03.0{}"]\n[Round "{}"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n\n*\n\n'
    )
    return "".join(tags.format(event, round_[0], round_, *rest) for round_, *rest in games)


EGD = """; EV[Spring Cup]
; DT[2025-03-08,2025-03-08]
; HA[h1]
; Pl Name Rk Co Club MMS
 1 Abe Al  2d FR Lyon 32 0  2+/w0  3+/w2  |10000001
 2 Bo Bea  1d FR Lyon 30 0  1-/b0  0=     |10000002
 3 Cy Cal  3k FR Metz 28 0  4+!w0  1-/b2
 4 Dee Di  9k FR Metz 26 0  3-!b0  0+
"""

FESA = """Spring Shogi, 2025-03-08
Nr Name    Nat Grade ELO  1 2 MMS Pts
 1 Abe Al  FR  1 Dan 1800 2+ 3+(-r) 1 3
 2 Bo Bea  FR  1 Kyu 1600 1- 0+ 1 2
 3 Cy Cal  FR        900  0- 1-(+r) 0 0
; Id of 2: 77
"""

CROSSTABLE = """Autumn Swiss
No,Name,Rtg,Loc Id,1,2
1,Abe Al,1800,501,2:W,3:+
2,Bo Bea,1900,502,1:L,0:D
3,Cy Cal,,,0:W,1:-
"""

OPENGOTHA = """<Tournament>
<Players>
<Player name="Abe" firstName="Al" rank="3D" rating="2300" egfPin="10000001" participating="111"/>
<Player name="Bo" firstName="Bea" rank="1D" rating="2100" smmsCorrection="1" participating="110"/>
<Player name="Cy" firstName="Cal" rank="3K" rating="1800" ffgLicence="55" participating="111"/>
<Player name="Maybe" firstName="Mo" rank="3K" registeringStatus="PRE"/>
</Players>
<Games>
<Game roundNumber="1" blackPlayer="BOBEA" whitePlayer="ABEAL" handicap="0" result="RESULT_WHITEWINS"/>
<Game roundNumber="2" blackPlayer="CYCAL" whitePlayer="ABEAL" handicap="2" result="RESULT_BLACKWINS"/>
</Games>
<ByePlayers><ByePlayer roundNumber="1" player="CYCAL"/></ByePlayers>
<GeneralParameterSet name="Spring Cup" beginDate="2025-03-08" numberOfRounds="3" size="19" komi="6.5"
  genMMBar="1D" genMMFloor="20K" genMMS2ValueAbsent="1" genMMS2ValueBye="2"/>
<HandicapParameterSet hdCeiling="9" hdCorrection="1" hdNoHdRankThreshold="1D"/>
<PlacementParameterSet><PlacementCriterion name="MMS"/><PlacementCriterion name="SOSM"/>
</PlacementParameterSet>
</Tournament>
"""

PAIRGOTH = json.dumps(
    {
        "name": "Spring Cup",
        "startDate": "2025-03-08",
        "komi": 6.5,
        "gobanSize": 19,
        "rounds": 3,
        "pairing": {"type": "MAC_MAHON", "mmBar": 0, "placement": ["MMS", "SOSM"]},
        "players": [
            {"id": 1, "name": "Abe", "firstname": "Al", "rank": 2, "egf": "10000001"},
            {"id": 2, "name": "Bo", "firstname": "Bea", "rank": 0, "mmsCorrection": 1, "skip": [3]},
            {"id": 3, "name": "Cy", "firstname": "Cal", "rank": -3},
        ],
        "games": [
            [{"b": 2, "w": 1, "h": 0, "r": "w"}, {"b": 0, "w": 3, "h": 0, "r": "w"}],
            [{"b": 3, "w": 1, "h": 2, "r": "b"}],
        ],
    }
)
