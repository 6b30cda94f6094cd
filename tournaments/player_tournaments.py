"""The tournaments that a player has played in, with their score, place and rating after each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import F, Max, Q, QuerySet

from accounts.models import Player
from games.models import Game
from ratings.visibility import ShownRating, get_rating_effects
from tournaments.access import get_known_tournaments
from tournaments.listings import format_score
from tournaments.models import Entrant, Round
from tournaments.progress import Stage
from tournaments.standings_cache import get_table
from tournaments.systems.outcomes import Result


@dataclass(frozen=True)
class PlayedTournament:
    entrant: Entrant
    # The date of the last published round.
    day: date | None
    games: int
    # These two are None until there are standings. So is the place of one who has left them.
    points: Decimal | None
    place: int | None
    entrants: int
    is_finished: bool
    # After their last rated game in it. None if there is none, or the viewer may not see it.
    rating_after: ShownRating | None

    @property
    def score(self) -> str:
        return "–" if self.points is None else format_score(self.points)

    @property
    def stage(self) -> Stage:
        if self.is_finished:
            return Stage.FINISHED
        return Stage.NOT_FINISHED if self.entrant.section.tournament.castle.is_closed else Stage.UNDER_WAY


def get_played_entries(viewer: Player | None, player: Player, discipline: str) -> QuerySet[Entrant]:
    """Return the player's entries in sections that have begun and that the viewer knows, latest first."""
    if viewer is None:
        return Entrant.objects.none()
    known = get_known_tournaments(viewer).filter(discipline=discipline)
    entries = player.entries.filter(
        section__tournament__in=known, section__rounds__state=Round.State.PUBLISHED
    ).annotate(day=Max("section__rounds__day"))
    latest_first = entries.order_by(F("day").desc(nulls_last=True), "-pk")
    return latest_first.select_related("section__tournament__castle")


def list_played_tournaments(viewer: Player | None, entries: Iterable[Entrant]) -> list[PlayedTournament]:
    """Return a line for each of `get_played_entries`. Each reads its section's table, so pass one page."""
    entries = list(entries)
    ratings = _find_ratings_after(viewer, entries) if entries else {}
    lines = []
    for entrant in entries:
        table = get_table(entrant.section)
        standing = next((row for row in table.standings if row.entrant == entrant.pk), None)
        results: list[Result] = [
            each.board.outcome.results[0] for each in table.boards if entrant.pk in each.board.entrants
        ]
        lines.append(
            PlayedTournament(
                entrant=entrant,
                day=getattr(entrant, "day", None),
                games=sum(result.is_played for result in results),
                points=standing.points if standing else None,
                place=standing.place if standing else None,
                entrants=len(table.snapshot.entrants),
                is_finished=table.is_finished,
                rating_after=ratings.get(entrant.pk),
            )
        )
    return lines


def _find_ratings_after(viewer: Player | None, entries: Sequence[Entrant]) -> dict[int, ShownRating | None]:
    """Return, by entrant id, the rating after their last game that is rated or being rated."""
    player_of = {entrant.pk: entrant.player_id for entrant in entries}
    games = Game.objects.filter(Q(pairing__first__in=player_of) | Q(pairing__second__in=player_of))
    rows = list(games.order_by("played_at", "pk").values_list("pk", "pairing__first", "pairing__second"))
    rated = get_rating_effects(viewer, [game for game, _first, _second in rows])
    ratings = {}
    for game, *sides in rows:
        if game in rated and not rated[game].repeat:
            for entrant in player_of.keys() & sides:
                effect = rated[game].effects.get(player_of[entrant])
                ratings[entrant] = effect.after if effect else None
    return ratings
