"""A section as its federation's file. None of them holds a Rookery rating."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from django.db.models import Max
from django.utils import timezone

from formats.tournaments import BoardRecord, EntrantRecord, Mark, TournamentRecord
from formats.writers import trf
from formats.writers.crosstable import Cell, Crosstable, Row
from games.models import Game, Status
from ratings.engine.disciplines import Odds
from tournaments.federation_ids import Federation, get_entrants_ids
from tournaments.models import Section
from tournaments.snapshots import RESULT_OF_OUTCOME, Snapshot
from tournaments.standings_cache import Table
from tournaments.systems.cards import CardLine, make_cards, sum_points
from tournaments.systems.mcmahon import McMahonSettings
from tournaments.systems.outcomes import Result
from tournaments.systems.sections import Board
from tournaments.systems.standings import Standing
from tournaments.systems.trf_rows import make_trf

_MARKS = {Result.WIN: "+", Result.DRAW: "=", Result.LOSS: "-"}


@dataclass(frozen=True, kw_only=True)
class EventDetails:
    """What a federation asks about an event, and Rookery does not keep."""

    city: str = ""
    # FIDE's three letters, or two for the others.
    country: str = ""
    chief_arbiter: str = ""
    time_control: str = ""
    egf_class: str = ""


def build_trf(section: Section, table: Table, details: EventDetails) -> trf.TrfTournament:
    report = make_trf(table.snapshot, _get_standings(section, table))
    ids = get_entrants_ids(section, Federation.FIDE)
    days = list(section.rounds.values_list("day", flat=True))
    starts_on, ends_on = _find_dates(section, days)
    kind, kind_code = _name_kind(section)
    return replace(
        report,
        name=name_event(section),
        city=details.city,
        federation=details.country,
        chief_arbiter=details.chief_arbiter,
        time_control=details.time_control,
        starts_on=starts_on,
        ends_on=ends_on,
        round_dates=days,
        kind=kind,
        kind_code=kind_code,
        players=[
            replace(player, fide_id=ids.get(entrant.id, ""))
            for player, entrant in zip(report.players, table.snapshot.seeds, strict=True)
        ],
    )


def build_crosstable(
    section: Section, table: Table, details: EventDetails, federation: Federation
) -> Crosstable:
    snapshot, standings = table.snapshot, _get_standings(section, table)
    cards = make_cards(snapshot, snapshot.rounds_paired)
    places = {row.entrant: place for place, row in enumerate(standings, 1)}
    ids, ranks = get_entrants_ids(section, federation), dict(section.entrants.values_list("pk", "rank"))
    odds = _read_odds(section, table)

    def make_cell(entrant: int, line: CardLine) -> Cell:
        if line.opponent is None or (entrant, line.round) not in odds:
            return Cell(0, _mark_unrated_round(snapshot, line.result))
        return Cell(places[line.opponent], _MARKS[line.result], line.moves_first, odds[entrant, line.round])

    rows = [
        Row(
            name=snapshot.entrants_by_id[row.entrant].name,
            rank=ranks.get(row.entrant, ""),
            rating=snapshot.entrants_by_id[row.entrant].rating,
            federation_id=ids.get(row.entrant, ""),
            points=sum_points(cards[row.entrant], snapshot.scoring),
            tiebreaks=row.tiebreaks,
            cells=[make_cell(row.entrant, line) for line in cards[row.entrant]],
        )
        for row in standings
    ]
    days = list(section.rounds.values_list("day", flat=True)[: snapshot.rounds_paired])
    starts_on, ends_on = _find_dates(section, days)
    return Crosstable(
        name=name_event(section),
        starts_on=starts_on,
        ends_on=ends_on,
        city=details.city,
        country=details.country,
        time_control=details.time_control,
        egf_class=details.egf_class,
        rows=rows,
    )


def build_notes(section: Section, table: Table, *, by_place: bool) -> TournamentRecord:
    """Return what `add_notes` needs, with the entrants by place or else by starting number."""
    snapshot, ranks = table.snapshot, dict(section.entrants.values_list("pk", "rank"))
    entrants = snapshot.entrants_by_id
    in_order = (
        [entrants[row.entrant] for row in _get_standings(section, table)] if by_place else snapshot.seeds
    )
    numbers = {entrant.id: number for number, entrant in enumerate(snapshot.seeds, 1)}
    return TournamentRecord(
        event=name_event(section),
        discipline=section.tournament.discipline,
        system=section.system_name,
        rounds=snapshot.rounds,
        days={each.number: each.day for each in section.rounds.all() if each.day},
        top_seed_moves_first=section.top_seed_moves_first,
        board_size=section.tournament.board_size,
        tiebreaks=section.tiebreaks,
        scoring=section.scoring,
        settings=section.settings,
        entrants=[
            EntrantRecord(
                name=each.name,
                starting_number=numbers[each.id],
                rating=each.rating,
                rank=ranks.get(each.id, ""),
                correction=each.correction,
                first_round=each.first_round,
                last_round=each.last_round,
                previous_place=each.previous_place,
            )
            for each in in_order
        ],
        boards=[
            BoardRecord(
                board.round,
                tuple(entrants[id_].name for id_ in board.entrants),
                tuple(map(Mark, board.outcome.results)),
                handicap=board.handicap,
            )
            for board in snapshot.boards
            if (board.handicap or not can_be_rated(board)) and set(board.outcome.results) <= set(Mark)
        ],
    )


def name_event(section: Section) -> str:
    """Return the tournament's name, followed by the section's if there are several."""
    return str(section if section.tournament.sections.count() > 1 else section.tournament)


def can_be_rated(board: Board) -> bool:
    """Return whether the board's game has an ordinary result, and is not friendly."""
    return board.rated and board.outcome in RESULT_OF_OUTCOME


def _get_standings(section: Section, table: Table) -> list[Standing]:
    """Return the standings, also during round 1, when members have none."""
    return table.standings or section.system.rank(table.snapshot)


def _name_kind(section: Section) -> tuple[str, str]:
    """Return a TRF's words for the system, and TRF26's code."""
    if section.system_name == "swiss":
        return "Individual: Swiss-System", "FIDE_DUTCH"
    if section.system_name != "round_robin":
        return f"Individual: {section.system.label}", "CUSTOM_SWISS"
    if section.settings.get("cycles") == 2:
        return "Individual: Double Round-Robin", "BERGER_DOUBLEROUNDROBIN"
    return "Individual: Round-Robin", "BERGER_ROUNDROBIN"


def _find_dates(section: Section, round_days: list[date | None]) -> tuple[date, date]:
    """Return the first and the last day. A postponed game can be played after the last round."""
    games = Game.objects.filter(pairing__round__section=section, status=Status.CONFIRMED)
    days = [day for day in [*round_days, games.aggregate(last=Max("day"))["last"]] if day]
    today = section.tournament.castle.day_of(timezone.now())
    return min(days, default=today), max(days, default=today)


def _read_odds(section: Section, table: Table) -> Mapping[tuple[int, int], Odds]:
    """Return the handicap and komi of each game that a federation can rate, by entrant and round."""
    games = Game.objects.filter(pairing__round__section=section).values_list("pk", "handicap", "komi")
    by_game = {pk: Odds(handicap, komi) for pk, handicap, komi in games}
    return {
        (entrant, each.board.round): by_game.get(each.game_id or 0, Odds())
        for each in table.boards
        if can_be_rated(each.board)
        for entrant in each.board.entrants
    }


def _mark_unrated_round(snapshot: Snapshot, result: Result) -> str:
    """Return the mark that is worth what the round scored: in a McMahon, what it added to the MMS."""
    if isinstance(snapshot.settings, McMahonSettings):
        points, win, loss = snapshot.settings.points_for(result), Decimal(1), Decimal(0)
    else:
        points, win, loss = snapshot.scoring.points_for(result), snapshot.scoring.win, snapshot.scoring.loss
    return "+" if points >= win else "=" if points > loss else "-"
