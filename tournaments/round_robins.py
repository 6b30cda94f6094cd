"""A round robin's rounds, whose number follows from its field. The caller holds the lock."""

from itertools import groupby

from tournaments.draft_storage import publish_draft, store_draft
from tournaments.errors import refuse_coded_errors
from tournaments.models import Section
from tournaments.sections import set_round_count, suggest_rounds
from tournaments.snapshots import take_snapshot
from tournaments.systems.round_robin import RoundRobin


def fit_rounds_to_field(section: Section) -> None:
    """Give a round robin that is about to start as many rounds as its table has."""
    entrants = section.entrants.count()
    if isinstance(section.system, RoundRobin) and entrants > 1:
        set_round_count(section, suggest_rounds(section, entrants))


def schedule_owed_games(section: Section) -> None:
    """Give a running round robin just the rounds that its games need. In any order, also publish them."""
    system = section.system
    if not isinstance(system, RoundRobin):
        return
    with refuse_coded_errors():
        boards = system.pair_remaining_rounds(take_snapshot(section))
    set_round_count(section, boards[-1].round if boards else section.count_published_rounds())
    if section.is_any_order:
        for number, of_round in groupby(boards, key=lambda board: board.round):
            round_ = section.rounds.get(number=number)
            store_draft(round_, of_round)
            publish_draft(round_)
