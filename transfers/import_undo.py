"""Takes an import out again, so that the ratings are exactly as if it had never been.

A request only queues the undo. The periodic task hides the import's games in one step, and then deletes its
rows in short transactions. Each step can be repeated, so the next task carries on after a crash.
"""

from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Gone, Player
from castles import change_stamps
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.locks import block_merges, lock_castle, lock_castle_alone
from castles.models import Membership, Notice
from castles.notices import get_readers, notify_readers
from core.bulk import pack_ids
from core.short_writes import delete_in_chunks, update_in_chunks, write_in_chunks
from core.staging import ImportState
from core.wording import format_count
from games.inbox import get_rulings_to_accept
from games.models import Game, Import, ImportedName, Statement, Status
from games.newcomer_starts import undo_import_starts
from ratings import imported_levels, pending_changes, worker
from ratings.models import Adjustment, PendingChange
from transfers.added_details import undo_details
from transfers.member_changes import has_marked_public_juniors, undo_member_changes
from transfers.models import Merge, Undo
from transfers.tournament_undo import describe_undo, undo_tournaments
from transfers.unused_players import delete_unused_players


def list_blocking_merges(batch: Import) -> list[Merge]:
    """Return the merges that have to be undone first, because they took away a player of this import."""
    touched = {*batch.new_players, *_collect_listed_players(batch)}
    done = batch.castle.merges.filter(moved__isnull=False, duplicate__in=pack_ids(touched))
    return list(done.select_related("kept", "duplicate"))


def count_changed_games(batch: Import) -> int:
    """Return how many of its games have a later statement of someone's, which an undo deletes with them."""
    return _get_games(batch).filter(Exists(Statement.objects.filter(game=OuterRef("pk"), batch=None))).count()


def describe_losses(batch: Import) -> list[str]:
    """Return a sentence for each thing that an undo would lose, beyond the file's own rows."""
    count = count_changed_games(batch)
    fact = ngettext(
        "%s of its games has been accepted, corrected or written about since.",
        "%s of its games have been accepted, corrected or written about since.",
        count,
    )
    losses = ([fact % format_count(count)] if count else []) + describe_undo(batch)
    if has_marked_public_juniors(batch):
        losses.append(_("Members whom it marked as juniors will have their full names on the public page."))
    return losses


def queue_undo(*, actor: Player, batch: Import) -> None:
    """Queue the undo, for an organizer, and tell the players who lose games. Asking again changes nothing.

    Raises ValidationError if one of its players has been merged away since.
    """
    castle = batch.castle
    # Read before the transaction, because it takes time in proportion to the file.
    lost = _get_games(batch).exclude(status=Status.VOID)
    ids = [pk for (pk,) in lost.values_list("first").union(lost.values_list("second"))]
    with transaction.atomic():
        lock_castle(castle)
        block_merges(castle, actor)
        require_organizer(actor, castle)
        if not Import.objects.filter(pk=batch.pk, undo=None).exists():
            return
        if merges := list_blocking_merges(batch):
            message = _("%s has been merged since. Undo the merge first.") % merges[0].duplicate
            raise ValidationError(message, code="merged")
        Undo.objects.create(batch=batch)
        log_action(castle, actor, Action.IMPORT_UNDONE)
        players = Player.objects.filter(pk__in=pack_ids(ids)).exclude(user=None, guardian=None)
        readers = get_readers(players.select_related("guardian"))
        notify_readers(readers, Notice.Kind.IMPORT, "undone", apart_from=actor, castle=castle)


def run_queued_undos() -> None:
    """Undo each queued import. The caller must hold `lock_imports`."""
    while undo := Undo.objects.select_related("batch__castle").order_by("pk").first():
        batch = undo.batch
        _hide_games(batch)
        undo_import_starts(batch)
        undo_tournaments(batch)
        # Newest first, so that each batch of the worker has few later games to rate again.
        newest_first = _get_games(batch).order_by("-played_at", "-pk").values_list("discipline", "pk")
        write_in_chunks(newest_first, _delete_games)
        delete_in_chunks(Statement._base_manager.filter(batch=batch))
        _restore_levels(batch)
        undo_member_changes(batch)
        undo_details(batch)
        _forget_names(batch)
        # The ledger has to let go of the players before they can be deleted.
        worker.apply_pending_changes(bulk=True, wait=True)
        _unlink_deleted_games()
        _close_notices(batch)
        delete_unused_players(batch.castle, batch.new_players)
        _delete_batch(batch)


def _get_games(batch: Import) -> QuerySet[Game]:
    return Game.with_undoing.filter(record__batch=batch, record__kind=Statement.Kind.IMPORT)


@transaction.atomic
def _hide_games(batch: Import) -> None:
    """Wait for any change under way. Afterwards nothing can change the games, or merge their players."""
    lock_castle_alone(batch.castle)
    Import.objects.filter(pk=batch.pk).update(state=ImportState.UNDOING)
    change_stamps.announce_change(batch.castle_id)


def _delete_games(games: list[tuple[str, int]]) -> None:
    """Delete the games, given as (discipline, id), and queue their removal from the ratings."""
    pending_changes.queue_removed_games(games)
    Game.with_undoing.filter(pk__in=pack_ids(pk for _discipline, pk in games)).only("pk").delete()


def _get_later_imports(batch: Import) -> QuerySet[Import]:
    return batch.castle.imports.filter(pk__gt=batch.pk).order_by("pk")


def _restore_levels(batch: Import) -> None:
    """Put back the levels that it replaced, except those that a later import set again."""
    for later in _get_later_imports(batch):
        _hand_over_levels(batch, later)
    for discipline, old in batch.old_levels.items():
        write_in_chunks(old.items(), partial(_restore_some_levels, discipline))


def _restore_some_levels(discipline: str, levels: list[tuple[str, tuple[float, str] | None]]) -> None:
    imported_levels.restore_imported_levels(discipline, {int(player): level for player, level in levels})


def _hand_over_levels(batch: Import, later: Import) -> None:
    """Where both set a player's level, have the later import's undo go back to the level before both."""
    shared = [
        (discipline, player)
        for discipline, old in batch.old_levels.items()
        for player in old.keys() & later.old_levels.get(discipline, {}).keys()
    ]
    for discipline, player in shared:
        later.old_levels[discipline][player] = batch.old_levels[discipline].pop(player)
    if shared:
        Import.objects.bulk_update([batch, later], ["old_levels"])


def _forget_names(batch: Import) -> None:
    """Forget whom its names meant, unless a later import may rely on that.

    An erased player's name is never forgotten, or importing the file again would bring the name back.
    """
    if not _get_later_imports(batch).exists():
        delete_in_chunks(batch.learned_names.exclude(player__gone=Gone.ERASED))


def _unlink_deleted_games() -> None:
    """Keep the line about an earlier correction in a player's history, but drop its link to the game."""
    linked = Adjustment.objects.filter(game_id__isnull=False)
    update_in_chunks(linked.exclude(Exists(Game.objects.filter(pk=OuterRef("game_id")))), game_id=None)


def _close_notices(batch: Import) -> None:
    """Stop asking people to accept imported games, if none is left for them."""
    castle = batch.castle
    asking = Notice.objects.filter(castle=castle, kind=Notice.Kind.IMPORT, outcome="to_accept", is_seen=False)
    answered = [
        notice.pk
        for notice in asking.select_related("to")
        if not get_rulings_to_accept(notice.to).filter(batch__castle=castle).exists()
    ]
    update_in_chunks(asking.filter(pk__in=pack_ids(answered)), is_seen=True)


def _collect_listed_players(batch: Import) -> set[int]:
    """Return the ids of the players whose levels it set, or whose memberships it changed."""
    with_levels = {int(player) for old in batch.old_levels.values() for player in old}
    return with_levels.union(batch.member_changes.values_list("player", flat=True))


def _delete_batch(batch: Import) -> None:
    """Delete the import itself, after unlinking the rows that outlive it."""
    _hand_over_players(batch)
    for model in Player, Membership, ImportedName, PendingChange:
        update_in_chunks(model._base_manager.filter(batch=batch), batch=None)
    batch.delete()


def _hand_over_players(batch: Import) -> None:
    """Make its remaining players the new players of the later imports that name them, for their undos."""
    remaining = set(Player.objects.filter(pk__in=pack_ids(batch.new_players)).values_list("pk", flat=True))
    for later in _get_later_imports(batch) if remaining else ():
        named = _collect_listed_players(later)
        named.update(*later.statements.order_by().values_list("first", "second").distinct())
        later.new_players = sorted({*later.new_players, *(remaining & named)})
        later.save(update_fields=["new_players"])
