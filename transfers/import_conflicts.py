"""Finds what has happened at a Castle since an import was planned, and would have changed the plan.

Two things can: a game reported live that the file also has, and a new member with the name of one of the
file's new players. Merges, claims and erasures are refused meanwhile. Any other change, such as a removal,
has the same result as if it had been made just after the import.
"""

import sys
from datetime import date
from functools import cache

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from castles.models import Castle
from games.models import Statement
from transfers.import_plan import Plan
from transfers.imported_players import Roster


class OvertakenError(ValidationError):
    """The Castle has changed, so the file has to be planned again. Nothing was imported."""


def find_last_statement_id() -> int:
    """Return the id of the newest statement. Hold `lock_castle_alone`, so that later ones get higher ids."""
    return Statement._base_manager.aggregate(last=Max("pk"))["last"] or 0


class ConflictFinder:
    """Create it before the publishing transaction, so that the check inside does not read the whole plan."""

    def __init__(self, castle: Castle, roster: Roster, plan: Plan, last_statement_id: int) -> None:
        self._castle, self._last_statement_id = castle, last_statement_id
        self._new_names = {each.name.casefold() for each in roster.new_players}
        self._known_members = {(pk, each.player.name) for pk, each in roster.memberships.items()}
        day_of = cache(castle.day_of)
        self._meetings = {
            _make_meeting(terms.discipline, day_of(terms.played_at), terms.first.name, terms.second.name)
            for terms in (row.terms for row in plan.new)
        }

    def require_no_conflict(self) -> None:
        """Raise OvertakenError if there is a conflict. The caller holds `lock_castle_alone`."""
        if name := self._find_new_namesake():
            message = _("Nothing was imported, because %s became a member meanwhile. Import the file again.")
            raise OvertakenError(message % name, code="overtaken")
        if game_id := self._find_live_game():
            message = _(
                "Nothing was imported, because game %d was reported meanwhile and looks like a row of the "
                "file. Import the file again."
            )
            raise OvertakenError(message % game_id, code="overtaken")

    def _find_new_namesake(self) -> str | None:
        members = self._castle.memberships.filter(joined_at__isnull=False)
        for pk, name in members.values_list("player", "player__name") if self._new_names else ():
            if name.casefold() in self._new_names and (pk, name) not in self._known_members:
                return name
        return None

    def _find_live_game(self) -> int | None:
        """Return a game with a new statement that has a row's discipline, day and names."""
        new = Statement.objects.filter(batch=None, pk__gt=self._last_statement_id)
        columns = "game", "game__castle", "played_at", "discipline", "first__name", "second__name"
        # The Castle is compared here, or SQLite would look through all its games for the few statements.
        for game_id, castle_id, played_at, discipline, *names in new.values_list(*columns):
            meeting = _make_meeting(discipline, self._castle.day_of(played_at), *names)
            if castle_id == self._castle.pk and meeting in self._meetings:
                return int(game_id)
        return None


def _make_meeting(discipline: str, day: date, *names: str) -> tuple[object, ...]:
    return discipline, day, *sorted(sys.intern(name.casefold()) for name in names)
