"""What a merge, its undo and an erasure do to a player's entries. The caller holds off all other changes."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import Schedule
from tournaments.entries import record_withdrawal
from tournaments.models import Entrant, Pairing
from tournaments.sections import discard_draft


def list_spare_entrants(kept: Player, duplicate: Player) -> list[Entrant]:
    """Return one entrant to delete for each tournament that both players are in: one who was never paired.

    Raise ValidationError if both have been paired in one section.
    """
    spare = []
    for entrant in duplicate.entries.select_related("section__tournament"):
        for other in kept.entries.filter(section__tournament=entrant.section.tournament_id):
            unpaired = [each for each in (entrant, other) if not _was_paired(each)]
            if not unpaired and other.section_id == entrant.section_id:
                message = _("Both have been paired in %(tournament)s, so they are two people.")
                raise ValidationError(message % {"tournament": entrant.section}, code="played_each_other")
            spare += unpaired[:1]
    return list(dict.fromkeys(spare))


def discard_drafts_of(entrants: list[Entrant]) -> None:
    for entrant in entrants:
        discard_draft(entrant.section)


def list_entrants_games(entrant_ids: list[int]) -> list[int]:
    """Return the ids of these entrants' games."""
    entrants = Entrant.objects.filter(pk__in=entrant_ids)
    return list(Pairing.objects.of(*entrants).exclude(game=None).values_list("game", flat=True))


def erase_entries(player: Player) -> None:
    """Withdraw the player from what is still running, and drop the numbers that could identify them."""
    player.entries.update(rating=None, seen_rating=None)
    for entrant in player.entries.select_related("section"):
        entrant.section.rounds.update(problem={})
        has_games_left = Pairing.objects.of(entrant).filter(game__schedule=Schedule.ANY_DAY).exists()
        if not entrant.has_withdrawn and (entrant.section.find_next_round() or has_games_left):
            record_withdrawal(entrant)


def _was_paired(entrant: Entrant) -> bool:
    return Pairing.objects.published().made_by_pairing().of(entrant).exists()
