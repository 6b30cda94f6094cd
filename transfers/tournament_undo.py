"""Takes out what an import stored of tournaments. One that has been carried on since stays whole."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from castles.locks import block_merges
from core.bulk import pack_ids
from games.models import Game, Import, Statement
from nights.models import Board
from tournaments.boards import lock_games
from tournaments.locks import lock_tournament
from tournaments.models import Pairing, Round, Section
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
    goes = _("The tournament %s is deleted.")
    shrinks = _("%s loses the entrants, pairings and results that this import gave it.")
    sentences = [
        (stays if _is_carried_on(change) else goes if change.is_new else shrinks) % change.section
        for change in batch.sections.select_related("section__tournament")
    ]
    with_games = Pairing.objects.filter(game__batch=batch).values("round__section")
    gathered = Section.objects.filter(pk__in=with_games).exclude(imports__batch=batch)
    keeps = _("%s has some of this file's games. It keeps their results until you delete the tournament.")
    return sentences + [keeps % each for each in gathered.select_related("tournament")]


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
    lock_games(Game.objects.filter(pk__in=_get_live_game_ids(change)))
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
    return (
        section.count_published_rounds() > change.rounds_after
        or section.imports.filter(pk__gt=change.pk).exists()
        or (change.is_new and section.tournament.sections.count() > 1)
        or _has_later_reports(change)
    )


def _get_live_game_ids(change: ImportedSection) -> QuerySet[Pairing, Any]:
    """Return the games that came from no file, on the import's boards and any others of its rounds."""
    of_rounds = Q(round__section=change.section, round__number__gt=change.rounds_before)
    pairings = Pairing.objects.filter(of_rounds | Q(pk__in=pack_ids(change.pairing_ids)))
    return pairings.filter(game__isnull=False, game__batch=None).values("game")


def _has_later_reports(change: ImportedSection) -> bool:
    games = _get_live_game_ids(change)
    return Statement.objects.filter(game__in=games, batch=None, at__gte=change.batch.at).exists()


def _hand_over(change: ImportedSection) -> None:
    """If the next import follows straight on, make its undo take out what both have stored."""
    later = change.section.imports.filter(pk__gt=change.pk).first()
    if later and later.rounds_before == change.rounds_after and not _has_later_reports(change):
        later.is_new, later.rounds_before = change.is_new, change.rounds_before
        later.entrant_ids += change.entrant_ids
        later.pairing_ids += change.pairing_ids
        later.old_outcomes |= change.old_outcomes
        later.save()


def _take_back(change: ImportedSection) -> None:
    """Take out what the import added to a section. Starting numbers and dates stay as it left them."""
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
