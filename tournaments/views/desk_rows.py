"""A round's boards as the desk shows them."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.models import Game
from games.views.wording import describe_outcome
from ratings.engine.disciplines import Description
from tournaments.labels import OUTCOME_LABELS
from tournaments.models import Entrant, Round
from tournaments.snapshots import read_boards
from tournaments.systems.outcomes import Outcome


@dataclass(frozen=True)
class DeskRow:
    id: int
    number: int
    first: Entrant
    second: Entrant | None
    outcome: Outcome
    handicap: int
    is_fixed: bool
    status: str
    # Its game, only while that has a report, a dispute or a request to answer.
    game: Game | None
    description: Description

    @property
    def entrants(self) -> list[Entrant]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def label(self) -> str:
        return str(OUTCOME_LABELS[self.outcome])

    @property
    def seen(self) -> str:
        """What a result button sends after its outcome, so that the server can tell a stale one."""
        return f"{self.first.pk} {self.outcome.value}"

    @property
    def buttons(self) -> list[tuple[Outcome, str, str, str]]:
        """The one-tap results, each with its key, its text and what it means."""
        won, absent = _("%(name)s won"), _("%(name)s did not come")
        first, second = {"name": self.first}, {"name": self.second}
        return [
            (Outcome.FIRST_WON, "1", "1–0", won % first),
            (Outcome.DRAW, "=", "½–½", _(self.description.draw)),
            (Outcome.SECOND_WON, "0", "0–1", won % second),
            (Outcome.SECOND_FORFEITED, "+", "+ −", absent % second),
            (Outcome.FIRST_FORFEITED, "-", "− +", absent % first),
        ]

    @property
    def reports(self) -> list[str]:
        """A sentence for each open report."""
        sentence = _("%(name)s says: %(said)s")
        claims = self.game.claims if self.game else []
        return [
            sentence % {"name": each.by, "said": describe_outcome(each.terms)}
            for each in claims
            if each.player_id
        ]

    @property
    def shown(self) -> object:
        """What the desk shows of this board, for the version of the page and of its cached row."""
        entrants = [(each.pk, str(each), each.has_withdrawn) for each in self.entrants]
        return self.id, self.number, entrants, self.outcome.value, self.status, self.reports


def list_desk_rows(round_: Round, entrants: dict[int, Entrant]) -> list[DeskRow]:
    """Return a row for each pairing. `entrants` are the section's, by id."""
    fixed = set(round_.pairings.filter(is_fixed=True).values_list("pk", flat=True))
    open_games = Game.objects.filter(pairing__round=round_, open_since__isnull=False).with_claims().in_bulk()
    return [
        DeskRow(
            id=each.id,
            number=each.number,
            first=entrants[each.board.first],
            second=entrants.get(each.board.second or 0),
            outcome=each.board.outcome,
            handicap=abs(each.board.handicap),
            is_fixed=each.id in fixed,
            status=each.status,
            game=open_games.get(each.game_id or 0),
            description=round_.section.tournament.description,
        )
        for each in read_boards(round_.pairings.all())
        # Someone may have entered between the two queries.
        if entrants.keys() >= set(each.board.entrants)
    ]


def list_draft_facts(rows: list[DeskRow]) -> list[str]:
    """Return a draft's boards as facts for `require_fresh`, so that nobody publishes it unseen."""
    boards = [f"{row.first} – {row.second or row.label}" for row in rows if row.outcome.is_from_pairing]
    # A board that has gone adds no fact of its own.
    return [*boards, _("Boards and byes in the draft: %(count)d") % {"count": len(boards)}]
