"""Games, the statements that make up each game's record, and imports.

A `Game` holds the current state. Each report, ruling or comment is a `Statement`, and an open statement is
called a claim. `games.status` derives the first from the second.
"""

from games.models.arbiters import Arbiter, Panel
from games.models.games import (
    LAPSES_AFTER,
    PLAYED,
    Game,
    GameManager,
    GameQuerySet,
    GameWithUndoingManager,
    Schedule,
    Status,
)
from games.models.imports import Import, ImportedName, ImportManager, ImportQuerySet
from games.models.statements import Statement, StatementManager, StatementQuerySet
from games.models.stored_terms import TERM_NAMES, StoredTerms

__all__ = [
    "LAPSES_AFTER",
    "PLAYED",
    "TERM_NAMES",
    "Arbiter",
    "Game",
    "GameManager",
    "GameQuerySet",
    "GameWithUndoingManager",
    "Import",
    "ImportManager",
    "ImportQuerySet",
    "ImportedName",
    "Panel",
    "Schedule",
    "Statement",
    "StatementManager",
    "StatementQuerySet",
    "Status",
    "StoredTerms",
]
