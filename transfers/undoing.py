"""Takes an import out again, so that the ratings are exactly as if it had never been."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_organizer
from castles.audit import Action, log
from games.models import Game, Import, Statement
from ratings import levels, pending, worker
from ratings.bulk import among, chunks
from transfers.models import Merge, Undo


def merges_in_the_way(batch: Import) -> list[Merge]:
    touched = {*batch.new_players, *_given_levels(batch)}
    done = batch.castle.merges.filter(moved__isnull=False, duplicate__in=among(touched))
    return list(done.select_related("kept", "duplicate"))


def ask_to_undo(*, actor: Player, batch: Import) -> None:
    require_organizer(actor, batch.castle)
    if merges := merges_in_the_way(batch):
        message = _("%s has been merged since. Undo the merge first.") % merges[0].duplicate
        raise ValidationError(message, code="merged")
    if Undo.objects.get_or_create(batch=batch)[1]:
        log(batch.castle, actor, Action.IMPORT_UNDONE)


def work_off() -> None:
    """Each step can be repeated, so a worker that dies half-way is simply followed by another."""
    for undo in Undo.objects.select_related("batch__castle"):
        batch = undo.batch
        entered = Game.objects.filter(record__batch=batch, record__kind=Statement.Kind.IMPORT)
        # Newest first, so that each batch leaves little after it to replay.
        for chunk in chunks(list(entered.order_by("-played_at", "-pk").values_list("pk", flat=True)), 2000):
            with transaction.atomic():
                games = list(
                    Game.objects.filter(pk__in=chunk).select_for_update().values_list("discipline", "pk")
                )
                pending.games_removed(games)
                Game.objects.filter(pk__in=chunk).delete()
        batch.statements.all().delete()
        _restore_levels(batch)
        # A later import may rely on an answer about a name.
        if not batch.castle.imports.filter(pk__gt=batch.pk).exists():
            batch.learned_names.all().delete()
        # The ledger has to let go of the players before they can be deleted.
        worker.drain(bulk=True, wait=True)
        _delete_unused_players(batch)
        _hand_over_players(batch)
        batch.delete()


@transaction.atomic
def _restore_levels(batch: Import) -> None:
    """A level that a later import set stays. That import's undo then goes back past this one."""
    for later in batch.castle.imports.filter(pk__gt=batch.pk).order_by("pk"):
        for discipline, old in batch.old_levels.items():
            for player in old.keys() & later.old_levels.get(discipline, {}).keys():
                later.old_levels[discipline][player] = old.pop(player)
        later.save(update_fields=["old_levels"])
    batch.save(update_fields=["old_levels"])
    for discipline, old in batch.old_levels.items():
        levels.restore_imported(discipline, {int(player): level for player, level in old.items()})


def _delete_unused_players(batch: Import) -> None:
    for chunk in chunks(batch.new_players, 500):
        players = Player.objects.filter(
            pk__in=chunk, user=None, guardian=None, attendance=None, levels=None, resets=None
        )
        try:
            players.delete()
        except ProtectedError:
            for player in players:
                with suppress(ProtectedError):
                    player.delete()


def _given_levels(batch: Import) -> set[int]:
    """The ids of the players whose levels it named."""
    return {int(player) for old in batch.old_levels.values() for player in old}


def _hand_over_players(batch: Import) -> None:
    """Without this import, they would have been new in the later ones that name them."""
    remaining = set(Player.objects.filter(pk__in=among(batch.new_players)).values_list("pk", flat=True))
    for later in batch.castle.imports.filter(pk__gt=batch.pk) if remaining else ():
        named = _given_levels(later)
        named.update(*later.statements.order_by().values_list("first", "second").distinct())
        later.new_players = sorted({*later.new_players, *(remaining & named)})
        later.save(update_fields=["new_players"])
