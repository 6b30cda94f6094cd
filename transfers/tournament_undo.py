"""Takes out what an import stored of tournaments. One that has been carried on since stays whole."""

from django.db import transaction
from django.utils.translation import gettext as _

from castles.locks import block_merges
from core.bulk import pack_ids
from games.models import Game, Import, Statement
from nights.models import Board
from tournaments.locks import lock_tournament
from tournaments.models import Pairing, Round
from tournaments.sections import discard_draft
from tournaments.tournament_settings import remove_tournament
from transfers.federation_ids import delete_imported_ids
from transfers.models import ImportedSection
from transfers.tournament_storage import open_games


def describe_undo(batch: Import) -> list[str]:
    """Return a sentence on what an undo would do to each section that the import made or extended."""
    stays = _(
        "%s has been carried on since, so it stays, with its results and its players. "
        "The file's games in it stop being rated."
    )
    goes, shrinks = _("The tournament %s is deleted."), _("%s goes back to what it was before this import.")
    return [
        (stays if _is_carried_on(change) else goes if change.is_new else shrinks) % change.section
        for change in batch.sections.select_related("section__tournament")
    ]


def undo_tournaments(batch: Import) -> None:
    """Undo each of the import's sections in a transaction of its own, and delete the ids that it stored."""
    while change := batch.sections.select_related("section__tournament__castle").last():
        with transaction.atomic():
            block_merges(batch.castle)
            # It is gone if an organizer has just deleted the tournament.
            if ImportedSection.objects.select_for_update().filter(pk=change.pk).first():
                _undo_section(change)
    delete_imported_ids(batch)


def _undo_section(change: ImportedSection) -> None:
    tournament = change.section.tournament
    lock_tournament(tournament)
    if _is_carried_on(change):
        _hand_over(change)
    elif change.is_new:
        remove_tournament(tournament)
        return
    else:
        _take_back(change)
    change.delete()


def _is_carried_on(change: ImportedSection) -> bool:
    """Return whether it has since gained a round, a section or an import, or a result on an open board."""
    section = change.section
    live_games = Pairing.objects.filter(pk__in=pack_ids(change.pairing_ids), game__batch=None).values("game")
    reports = Statement.objects.filter(game__in=live_games, batch=None, at__gte=change.batch.at)
    return (
        section.count_published_rounds() > change.rounds_after
        or section.imports.filter(pk__gt=change.pk).exists()
        or (change.is_new and section.tournament.sections.count() > 1)
        or reports.exists()
    )


def _hand_over(change: ImportedSection) -> None:
    """If the next import follows straight on, make its undo take out what both have stored."""
    later = change.section.imports.filter(pk__gt=change.pk).first()
    if later and later.rounds_before == change.rounds_after:
        later.is_new, later.rounds_before = change.is_new, change.rounds_before
        later.entrant_ids += change.entrant_ids
        later.pairing_ids += change.pairing_ids
        later.old_outcomes |= change.old_outcomes
        later.save()


def _take_back(change: ImportedSection) -> None:
    """Put an extended section back as it was before the import."""
    section = change.section
    added = Pairing.objects.filter(pk__in=pack_ids(change.pairing_ids))
    decided = Pairing.objects.filter(pk__in=pack_ids(map(int, change.old_outcomes)))
    rounds = section.rounds.filter(number__gt=change.rounds_before)
    unpaired = Pairing.objects.filter(round__in=rounds).made_by_pairing()
    games = Game.with_undoing.filter(pk__in=(added | decided | unpaired).values("game"))
    Board.objects.filter(game__in=games).delete()
    games.update(panel=None)
    games.filter(record=None).delete()
    added.delete()
    rounds.update(state=Round.State.PLANNED)
    discard_draft(section)
    reopened = list(decided.select_related("round__section__tournament", "first__player", "second__player"))
    for pairing in reopened:
        pairing.outcome, pairing.game = change.old_outcomes[str(pairing.pk)], None
    open_games(reopened)
    Pairing.objects.bulk_update(reopened, ["outcome", "game"])
    for entrant in section.entrants.filter(pk__in=pack_ids(change.entrant_ids)):
        if not Pairing.objects.published().of(entrant).exists():
            entrant.delete()
