"""Starting numbers. A rating that any member may not see has no part in them."""

from collections.abc import Sequence
from random import Random

from django.db.models import Max

from accounts.models import Privacy
from ratings.engine.disciplines import RANKED
from ratings.rank_resets import get_declared_ratings
from ratings.visibility import get_ratings_shown_to_all
from tournaments.class_limits import count_rank
from tournaments.models import Entrant, Section
from tournaments.standings_cache import get_table
from tournaments.systems.mcmahon import McMahon


def note_seen_levels(section: Section, entrants: Sequence[Entrant]) -> None:
    """Set each entrant's `seen_rating` and, if they have stated none, their rank. Nothing is saved.

    The rank is that of their rating, or else the one that they declared, unless their rating is hidden.
    """
    tournament, players = section.tournament, [entrant.player for entrant in entrants]
    shown = get_ratings_shown_to_all(tournament.castle, tournament.discipline, players)
    ranks = {player: each.plain_rank for player, each in shown.items() if each.plain_rank}
    if description := RANKED.get(tournament.discipline):
        open_players = [player for player in players if player.privacy != Privacy.ONLY_ME]
        declared = get_declared_ratings(tournament.discipline, open_players)
        ranks = {player: str(description.rank_at(rating)) for player, rating in declared.items()} | ranks
    for entrant in entrants:
        entrant.seen_rating = shown[entrant.player_id].number if entrant.player_id in shown else None
        if entrant.is_rank_derived or not entrant.rank:
            entrant.rank, entrant.is_rank_derived = ranks.get(entrant.player_id, ""), True


def assign_starting_numbers(section: Section) -> None:
    """Number the entrants for round 1: by their number, then by name, and those with none last, by lot.

    In a McMahon, the stated rank comes before the number.
    """
    entrants = list(section.entrants.select_related("player"))
    note_seen_levels(section, entrants)

    def sort_key(entrant: Entrant) -> tuple[object, ...]:
        number, rank = entrant.seeding_number, count_rank(entrant.rank)
        by_number, by_rank = (number is None, -(number or 0)), (rank is None, -(rank or 0))
        levels = (by_rank, by_number) if isinstance(section.system, McMahon) else (by_number, by_rank)
        name = "" if number is None else entrant.player.search_name
        return *levels, name, Random(f"{section.lot} {entrant.pk}").random()

    if section.previous:
        places = get_table(section.previous).places_by_player
        for entrant in entrants:
            entrant.previous_place = places.get(entrant.player_id)
    if not section.keeps_starting_numbers:
        for number, entrant in enumerate(sorted(entrants, key=sort_key), 1):
            entrant.starting_number = number
    Entrant.objects.bulk_update(
        entrants, ["starting_number", "seen_rating", "rank", "is_rank_derived", "previous_place"]
    )


def number_latecomers(section: Section) -> None:
    """Give the next starting numbers to those who have none, unless nobody has one yet."""
    if last := section.entrants.aggregate(last=Max("starting_number"))["last"]:
        latecomers = list(section.entrants.filter(starting_number=0))
        for number, entrant in enumerate(latecomers, last + 1):
            entrant.starting_number = number
        Entrant.objects.bulk_update(latecomers, ["starting_number"])
