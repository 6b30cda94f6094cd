"""Takes an import out again, so that the ratings are exactly as if it had never been."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Gone, Player
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.locks import block_merges, lock_castle
from castles.models import Notice
from castles.notices import get_readers, notify_readers
from core.bulk import pack_ids, split_into_chunks
from games.inbox import get_rulings_to_accept
from games.models import Game, Import, Statement, Status
from ratings import imported_levels, pending_changes, worker
from ratings.models import Adjustment
from transfers.models import Merge, Undo
from transfers.unused_players import delete_unused_players


def list_blocking_merges(batch: Import) -> list[Merge]:
    touched = {*batch.new_players, *_given_levels(batch)}
    done = batch.castle.merges.filter(moved__isnull=False, duplicate__in=pack_ids(touched))
    return list(done.select_related("kept", "duplicate"))


def count_changed_games(batch: Import) -> int:
    """Return how many of its games have a later statement of someone's, which an undo deletes with them."""
    return _games_of(batch).filter(Exists(Statement.objects.filter(game=OuterRef("pk"), batch=None))).count()


@transaction.atomic
def queue_undo(*, actor: Player, batch: Import) -> None:
    """Queue the undo, for an organizer, and tell the players who lose games. Asking again changes nothing.

    Raises ValidationError if one of its players has been merged away since.
    """
    castle = batch.castle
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
    lost = _games_of(batch).exclude(status=Status.VOID)
    ids = lost.values_list("first").union(lost.values_list("second"))
    players = Player.objects.filter(pk__in=pack_ids(pk for (pk,) in ids)).select_related("guardian")
    notify_readers(get_readers(players), Notice.Kind.IMPORT, "undone", apart_from=actor, castle=castle)


def run_queued_undos() -> None:
    """Each step can be repeated, so a worker that dies half-way is simply followed by another."""
    for undo in Undo.objects.select_related("batch__castle").order_by("pk"):
        batch = undo.batch
        # Newest first, so that each chunk leaves little after it to replay.
        newest_first = _games_of(batch).order_by("-played_at", "-pk").values_list("pk", flat=True)
        for chunk in split_into_chunks(list(newest_first), 2000):
            _delete_games(batch, chunk)
        _undo_levels_and_answers(batch)
        # The ledger has to let go of the players before they can be deleted.
        worker.apply_pending_changes(bulk=True, wait=True)
        _unlink_deleted_games()
        _close_notices(batch)
        for chunk in split_into_chunks(batch.new_players, 500):
            delete_unused_players(batch.castle, chunk)
        _delete_batch(batch)


def _games_of(batch: Import) -> QuerySet[Game]:
    return Game.objects.filter(record__batch=batch, record__kind=Statement.Kind.IMPORT)


def _lock(batch: Import) -> None:
    """Keep out imports, merges and erasures, and read again what they may have changed in the batch."""
    lock_castle(batch.castle)
    block_merges(batch.castle)
    batch.refresh_from_db(fields=["new_players", "old_levels"])


@transaction.atomic
def _delete_games(batch: Import, ids: list[int]) -> None:
    _lock(batch)
    games = Game.objects.filter(pk__in=ids)
    # This waits for any report or correction, so the delete sees the rows that it added. The order is the
    # one in which accepting games locks them: any other could deadlock.
    pending_changes.queue_removed_games(
        list(games.select_for_update().order_by("pk").values_list("discipline", "pk"))
    )
    games.delete()


@transaction.atomic
def _undo_levels_and_answers(batch: Import) -> None:
    _lock(batch)
    batch.statements.all().delete()
    later_imports = list(batch.castle.imports.filter(pk__gt=batch.pk).order_by("pk"))
    _restore_levels(batch, later_imports)
    # A later import may rely on an answer about a name. An erased name that is forgotten could come back.
    if not later_imports:
        batch.learned_names.exclude(player__gone=Gone.ERASED).delete()


def _restore_levels(batch: Import, later_imports: list[Import]) -> None:
    """A level that a later import set stays. That import's undo then goes back past this one."""
    for later in later_imports:
        for discipline, old in batch.old_levels.items():
            for player in old.keys() & later.old_levels.get(discipline, {}).keys():
                later.old_levels[discipline][player] = old.pop(player)
        later.save(update_fields=["old_levels"])
    batch.save(update_fields=["old_levels"])
    for discipline, old in batch.old_levels.items():
        imported_levels.restore_imported_levels(
            discipline, {int(player): level for player, level in old.items()}
        )


def _unlink_deleted_games() -> None:
    """The line about an earlier correction stays in a player's history, but its game's page is gone."""
    linked = Adjustment.objects.filter(game_id__isnull=False)
    linked.exclude(Exists(Game.objects.filter(pk=OuterRef("game_id")))).update(game_id=None)


def _close_notices(batch: Import) -> None:
    """Stop asking people to accept imported games, if none is left for them."""
    castle = batch.castle
    asking = Notice.objects.filter(castle=castle, kind=Notice.Kind.IMPORT, outcome="to_accept", is_seen=False)
    for notice in asking.select_related("to"):
        if not get_rulings_to_accept(notice.to).filter(batch__castle=castle).exists():
            asking.filter(pk=notice.pk).update(is_seen=True)


def _given_levels(batch: Import) -> set[int]:
    """The ids of the players whose levels it set."""
    return {int(player) for old in batch.old_levels.values() for player in old}


@transaction.atomic
def _delete_batch(batch: Import) -> None:
    _lock(batch)
    _hand_over_players(batch)
    batch.delete()


def _hand_over_players(batch: Import) -> None:
    """Without this import, they would have been new in the later ones that name them."""
    remaining = set(Player.objects.filter(pk__in=pack_ids(batch.new_players)).values_list("pk", flat=True))
    for later in batch.castle.imports.filter(pk__gt=batch.pk) if remaining else ():
        named = _given_levels(later)
        named.update(*later.statements.order_by().values_list("first", "second").distinct())
        later.new_players = sorted({*later.new_players, *(remaining & named)})
        later.save(update_fields=["new_players"])
