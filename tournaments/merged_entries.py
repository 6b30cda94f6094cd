"""What a merge, its undo and an erasure do to a player's entries. The caller holds off all other changes."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from tournaments.entries import get_games_to_come, record_withdrawal
from tournaments.models import Entrant, Pairing, Section
from tournaments.sections import discard_draft
from tournaments.systems.tiebreaks import RATING_TIEBREAKS


def list_spare_entrants(kept: Player, duplicate: Player) -> list[Entrant]:
    """Return the entrants that a merge deletes, so that the player is in a tournament only once.

    They are those who were never paired. Raise ValidationError if both have been paired in one section.
    """
    spare = []
    for entrant in duplicate.entries.select_related("section__tournament"):
        for other in kept.entries.filter(section__tournament=entrant.section.tournament_id):
            is_same_section = other.section_id == entrant.section_id
            if not is_same_section and (entrant.has_withdrawn or other.has_withdrawn):
                continue
            unpaired = [each for each in (entrant, other) if not _was_paired(each)]
            if is_same_section and not unpaired:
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
    """Withdraw the player from what is still running, and drop the numbers that could identify them.

    A number stays where others' places or prizes depend on it.
    """
    for entrant in player.entries.select_related("section"):
        if not _uses_numbers(entrant.section):
            player.entries.filter(pk=entrant.pk).update(rating=None, seen_rating=None)
        entrant.section.rounds.update(problem={})
        has_games_left = get_games_to_come(entrant).exists()
        if not entrant.has_withdrawn and (entrant.section.find_next_round() or has_games_left):
            record_withdrawal(entrant)


def _uses_numbers(section: Section) -> bool:
    has_rating_prize = any(level.isdecimal() for level in section.class_prizes)
    return has_rating_prize or not RATING_TIEBREAKS.isdisjoint(section.tiebreaks)


def _was_paired(entrant: Entrant) -> bool:
    return Pairing.objects.published().made_by_pairing().of(entrant).exists()
