"""What the TV shows of a Castle's tournaments: `list_tv_sections` has the data, and `cut_slides` pages it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from castles.models import Castle
from games.models import Schedule
from nights.models import Board
from tournaments import listings
from tournaments.listings import BoardRow, ListedEntrant, NameRow, Standings
from tournaments.models import Entrant, Round, Section
from tournaments.prizes import Prize, list_prizes
from tournaments.snapshots import StoredBoard
from tournaments.standings_cache import Table, get_table

ROWS_A_COLUMN = 14
_WINNERS_A_SLIDE = 7
# A tournament whose next round has no date is due for this long after its last.
_DUE_FOR = timedelta(days=60)


@dataclass(frozen=True)
class TvSection:
    """One section as the TV shows it. A list is empty while it is not to be shown."""

    section: Section
    # The round of `pairings` and `results`. None before the start, and where games are played in any order.
    round: Round | None
    progress: str
    # Before the start.
    entrants: list[ListedEntrant]
    # By name, while a board of the round has no result.
    pairings: list[NameRow]
    # By board, once one has a result.
    results: list[BoardRow]
    standings: Standings
    # At the end.
    prizes: list[Prize]

    @property
    def has_handicaps(self) -> bool:
        """Whether the pairings need a column for handicaps, and so the whole width of the screen."""
        return any(row.board.handicap for row in self.pairings)


class Slide(NamedTuple):
    """One screenful of a `TvSection`. `kind` names the list that its rows come from."""

    source: TvSection
    kind: str
    # One list of rows, or two side by side.
    columns: list[Sequence[Any]]
    number: int
    total: int

    @property
    def shown(self) -> object:
        """What the TV shows of it, for the version of the page."""
        source = self.source
        return str(source.section), source.round, source.progress, source.standings.columns, self[1:]


def list_tv_sections(castle: Castle) -> list[TvSection]:
    """Return the sections of the tournaments that are played today or, failing that, of the one next due."""
    today = castle.day_of(timezone.now())
    boards = Board.objects.filter(night=None, game__castle=castle, game__day=today)
    rows = boards.exclude(game__schedule=Schedule.ANY_DAY).filter(game__pairing__isnull=False)
    todays = list(rows.values_list("game", "number", "game__pairing__round__section__tournament"))
    rounds = Round.objects.filter(section__tournament__castle=castle)
    ids = {tournament for _game, _number, tournament in todays}
    ids.update(rounds.filter(day=today).values_list("section__tournament", flat=True))
    sections = Section.objects.filter(
        Exists(Entrant.objects.filter(section=OuterRef("pk"))), tournament__castle=castle
    )
    sections = sections.select_related("tournament__castle").prefetch_related("rounds")
    shown = list(sections.filter(tournament__in=ids))
    if not shown and (due := _find_next_due(sections, today)):
        shown = list(sections.filter(tournament=due))
    numbers = {game: number for game, number, _tournament in todays}
    return [_build_tv_section(section, today, numbers) for section in shown]


def _find_next_due(sections: QuerySet[Section], today: date) -> int | None:
    """Return the id of the tournament with the nearest round ahead, or of the latest with undated rounds."""
    rounds = Round.objects.filter(section__in=sections).values_list("section__tournament", flat=True)
    undated = Round.objects.filter(section=OuterRef("section"), day=None).exclude(state=Round.State.PUBLISHED)
    recent = rounds.filter(Exists(undated), state=Round.State.PUBLISHED, day__gt=today - _DUE_FOR)
    return rounds.filter(day__gt=today).order_by("day").first() or recent.order_by("-day").first()


def _build_tv_section(section: Section, today: date, numbers: dict[int, int]) -> TvSection:
    """Return a section's lists. `numbers` has today's boards in the room, by game id."""
    table = get_table(section)
    round_ = None if section.is_any_order else _choose_round(section, today)
    stored = listings.select_round(table, round_.number) if round_ else _select_todays(table, numbers)
    boards, progress = listings.list_board_rows(table, stored), listings.count_progress(stored)
    return TvSection(
        section=section,
        round=round_,
        progress=listings.describe_progress(section, table),
        entrants=[] if table.published_rounds else list(listings.list_entrants(table).values()),
        pairings=listings.list_name_rows(section, boards) if progress.decided < progress.boards else [],
        results=[board for board in boards if board.second] if progress.decided else [],
        standings=listings.build_standings(section, table),
        prizes=list_prizes(section, table) if table.is_finished else [],
    )


def _choose_round(section: Section, today: date) -> Round | None:
    """Return today's last published round, or else the next one that is published, or else the last."""
    published = [each for each in section.rounds.all() if each.is_published]
    todays = [each for each in published if each.day == today]
    ahead = [each for each in published if each.day and each.day > today]
    return next(iter(todays[-1:] or ahead[:1] or published[-1:]), None)


def _select_todays(table: Table, numbers: dict[int, int]) -> list[StoredBoard]:
    return [
        each._replace(number=numbers[each.game_id])
        for each in table.boards
        if each.game_id and each.game_id in numbers
    ]


def cut_slides(source: TvSection) -> list[Slide]:
    """Return the section's slides in the order that they are shown."""
    winners = [(prize.title, str(winner)) for prize in source.prizes for winner in prize.winners]
    standings = list(_cut(source, "standings", source.standings.rows))
    return [
        *_cut(source, "prizes", winners, height=_WINNERS_A_SLIDE, most_columns=1),
        *_cut(source, "entrants", source.entrants),
        *_cut(source, "pairings", source.pairings, most_columns=1 if source.has_handicaps else 2),
        *_cut(source, "results", source.results),
        # While people look for their boards, only the leaders keep them waiting.
        *(standings[:1] if source.pairings and not source.results else standings),
    ]


def _cut(
    source: TvSection, kind: str, rows: Sequence[Any], height: int = ROWS_A_COLUMN, most_columns: int = 2
) -> Iterator[Slide]:
    """Yield the fewest slides that hold the rows, in columns of nearly equal length."""
    if not rows:
        return
    across = most_columns if len(rows) > height else 1
    total = ceil(len(rows) / (height * across))
    length = ceil(len(rows) / (total * across))
    columns = [rows[start : start + length] for start in range(0, len(rows), length)]
    for index in range(total):
        yield Slide(source, kind, columns[index * across : (index + 1) * across], index + 1, total)
