"""Turns a section into the rows of a TRF."""

from collections.abc import Mapping, Sequence

from formats.writers.trf import TrfCell, TrfPlayer, TrfTournament
from tournaments.systems.cards import CardLine, make_cards, sum_points
from tournaments.systems.outcomes import Result
from tournaments.systems.sections import Section
from tournaments.systems.settings import Scoring, Settings
from tournaments.systems.standings import Standing

_MARKS = {
    Result.WIN: "1",
    Result.DRAW: "=",
    Result.LOSS: "0",
    Result.FORFEIT_WIN: "+",
    Result.FORFEIT_LOSS: "-",
    # TRF has no mark for a draw without a game. This one gives the half point and is not rated.
    Result.UNPLAYED_DRAW: "D",
    Result.OPEN: " ",
    Result.PAIRING_BYE: "U",
}
_UNRATED_MARKS = _MARKS | {Result.WIN: "W", Result.DRAW: "D", Result.LOSS: "L"}


def make_trf(section: Section[Settings], standings: Sequence[Standing]) -> TrfTournament:
    """Return the paired rounds as a TRF, with the players in the order of `section.seeds`.

    While the tournament runs, one more column marks those who will miss the next round, as pairing programs
    expect. Its points count, because those programs add up each row. The caller adds what a section does not
    hold, such as the name, the kind and the federation ids.
    """
    scoring = section.scoring
    cards = make_cards(section, section.rounds_paired)
    for id_, line in _list_next_absences(section).items():
        cards[id_].append(line)
    numbers = {entrant.id: number for number, entrant in enumerate(section.seeds, 1)}
    places = {row.entrant: row.place for row in standings}
    players = [
        TrfPlayer(
            number=numbers[entrant.id],
            name=entrant.name,
            rating=entrant.rating,
            points=sum_points(cards[entrant.id], scoring),
            place=places.get(entrant.id) or len(numbers),
            cells=[_make_cell(line, numbers, scoring) for line in cards[entrant.id]],
        )
        for entrant in section.seeds
    ]
    points = {"W": scoring.win, "D": scoring.draw, "L": scoring.loss, "P": scoring.pairing_bye}
    return TrfTournament(
        starts_on=section.starts_on,
        rounds=section.rounds,
        top_seed_is_white=section.top_seed_moves_first,
        scoring={} if scoring == Scoring() else points,
        tiebreaks=section.tiebreaks,
        players=players,
    )


def is_scored_as_marked(line: CardLine, scoring: Scoring) -> bool:
    """Return whether a program that reads the round's mark gives it the points that it has here."""
    if line.result.is_played or line.result is Result.PAIRING_BYE:
        return True
    points = {"+": scoring.win, "F": scoring.win, "H": scoring.draw, "D": scoring.draw}
    return points.get(_find_mark(line, scoring), 0) == scoring.points_for(line.result)


def _list_next_absences(section: Section[Settings]) -> dict[int, CardLine]:
    """Return the next round's line for each entrant who has a bye in it, is absent or has withdrawn."""
    round_ = section.rounds_paired + 1
    if round_ > section.rounds:
        return {}
    given = {board.first for board in section.boards if board.round == round_}
    cards = make_cards(section, round_)
    away = [each.id for each in section.entrants if each.id in given or not each.is_in_round(round_)]
    return {id_: cards[id_][-1] for id_ in away}


def _make_cell(line: CardLine, numbers: Mapping[int, int], scoring: Scoring) -> TrfCell:
    if line.opponent is None:
        return TrfCell(0, "-", _find_mark(line, scoring))
    return TrfCell(numbers[line.opponent], "w" if line.moves_first else "b", _find_mark(line, scoring))


def _find_mark(line: CardLine, scoring: Scoring) -> str:
    marks = _MARKS if line.rated else _UNRATED_MARKS
    # The other byes are told apart only by what they score.
    points = scoring.points_for(line.result)
    return marks.get(line.result, "F" if points >= scoring.win else "H" if points else "Z")
