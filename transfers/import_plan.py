"""What an import would do with each row. It writes nothing, so a preview holds nobody up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from core.bulk import pack_ids
from formats.records import LevelRecord, NotPlayed, Problem, Record
from games.models import Game
from ratings.models import Source, StartingLevel
from transfers.duplicate_rows import Doubt, DuplicateFinder, Lookalike
from transfers.games_at_other_castles import find_games_elsewhere
from transfers.player_names import Roster
from transfers.row_identity import Row, build_rows

Answer = Literal["ask", "skip", "add"]
Lookalikes = Answer | Mapping[Doubt, Answer]
"""What to do with rows that may be games that are here: one answer for all, or one for each kind of doubt."""


@dataclass
class Plan:
    """Each record is in just one of these lists and dictionaries."""

    new: list[Row] = field(default_factory=list)
    already_here: list[Row] = field(default_factory=list)
    # Taken to be games that are here, on the importer's word.
    lookalikes: dict[Row, Lookalike] = field(default_factory=dict)
    elsewhere: dict[Row, Game] = field(default_factory=dict)
    not_played: list[NotPlayed] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    # How many rows raise each question, whatever its answer.
    doubts: Counter[Doubt] = field(default_factory=Counter)

    @property
    def skipped(self) -> int:
        return len(self.already_here) + len(self.lookalikes) + len(self.elsewhere) + len(self.not_played)

    @property
    def matches(self) -> dict[Row, Lookalike]:
        """The lookalikes to remember. An undated row's identity has the date given, which may never recur."""
        return {row: each for row, each in self.lookalikes.items() if each.doubt != Doubt.UNDATED}


def plan_import(
    castle: Castle, importer: Player | None, roster: Roster, records: Sequence[Record], lookalikes: Lookalikes
) -> Plan:
    plan = Plan(
        not_played=[each for each in records if isinstance(each, NotPlayed)],
        rejected=[each for each in records if isinstance(each, Problem)],
    )
    rows = list(build_rows(castle, roster, records, plan.rejected))
    found = DuplicateFinder(castle, rows)
    found.pair_rows()
    for row in rows:
        if row in found.already_here:
            plan.already_here.append(row)
        elif lookalike := found.lookalikes.get(row):
            _follow_answer(plan, row, lookalike, lookalikes)
        else:
            plan.new.append(row)
    plan.elsewhere = find_games_elsewhere(castle, importer, plan.new)
    plan.new = [row for row in plan.new if row not in plan.elsewhere]
    roster.keep_names(
        name for row in (*plan.new, *plan.matches) for name in (row.record.first, row.record.second)
    )
    return plan


def _follow_answer(plan: Plan, row: Row, lookalike: Lookalike, answers: Lookalikes) -> None:
    plan.doubts[lookalike.doubt] += 1
    answer = answers if isinstance(answers, str) else answers[lookalike.doubt]
    if answer == "add":
        plan.new.append(row)
    elif answer == "skip":
        plan.lookalikes[row] = lookalike
    else:
        question = _("%s. Say whether it is the same game") % lookalike.cause
        plan.rejected.append(row.problem(f"{question} (--lookalikes skip or add)"))


@dataclass
class LevelPlan:
    """Each record is in just one of these."""

    new: list[tuple[Player, LevelRecord]] = field(default_factory=list)
    already_here: list[LevelRecord] = field(default_factory=list)
    # An import overrides nobody's own choice.
    not_ours_to_set: list[tuple[Player, LevelRecord]] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)

    @property
    def skipped(self) -> int:
        return len(self.already_here) + len(self.not_ours_to_set)


def plan_levels(roster: Roster, records: list[LevelRecord]) -> LevelPlan:
    plan = LevelPlan()
    wanted: dict[tuple[str, int], tuple[Player, LevelRecord]] = {}
    for record in records:
        try:
            player = roster.player(record.player)
            # A new player has no id yet, and the roster gives the same object each time.
            earlier = wanted.setdefault((record.discipline, player.pk or -id(player)), (player, record))[1]
            if earlier.level != record.level:
                raise ValidationError(_("line %d gives this player another level") % earlier.line)
            if earlier is not record:
                plan.already_here.append(record)
        except ValidationError as error:
            plan.rejected.append(Problem(record.line, " ".join(error.messages), record.part))

    levels = StartingLevel.objects.filter(player__in=pack_ids(pk for _discipline, pk in wanted if pk > 0))
    stored = {(each.discipline, each.player_id): each for each in levels}
    for key, (player, record) in wanted.items():
        old = stored.get(key)
        if old and old.rating == record.level.rating:
            plan.already_here.append(record)
        elif player.has_voice or player.gone or (old and old.source != Source.IMPORTED):
            plan.not_ours_to_set.append((player, record))
        else:
            plan.new.append((player, record))
    roster.keep_names(record.player for _player, record in plan.new)
    return plan
