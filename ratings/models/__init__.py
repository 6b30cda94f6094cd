"""The tables of the ratings app.

A result becomes a rating through three of them. A confirmed game is queued as a `PendingChange`. The worker
(`ratings.worker`) turns that into an `Entry` in the ledger, and updates each player's `Rating`. If rating
earlier games again moves a current rating, it also writes an `Adjustment`. Pages read the numbers through
`ratings.visibility`.

`StartingLevel`, `NewcomerStart`, `RankReset` and the `Pool`'s constants are the other inputs to a rating.
"""

from ratings.models.ladder import Certificate, Rung
from ratings.models.ledger import Adjustment, Entry, Rating
from ratings.models.levels import (
    ImportNewcomerLevel,
    LevelRequest,
    NewcomerLevel,
    NewcomerStart,
    NewcomerStartQuerySet,
    RankReset,
    Source,
    StartingLevel,
)
from ratings.models.lookups import Lookup
from ratings.models.pending_changes import Cause, OwedRebuild, PendingChange
from ratings.models.pools import Adoption, Pool, Verification, default_constants, get_constants

__all__ = [
    "Adjustment",
    "Adoption",
    "Cause",
    "Certificate",
    "Entry",
    "ImportNewcomerLevel",
    "LevelRequest",
    "Lookup",
    "NewcomerLevel",
    "NewcomerStart",
    "NewcomerStartQuerySet",
    "OwedRebuild",
    "PendingChange",
    "Pool",
    "RankReset",
    "Rating",
    "Rung",
    "Source",
    "StartingLevel",
    "Verification",
    "default_constants",
    "get_constants",
]
