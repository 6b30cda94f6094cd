"""Choosing a starting level: freely until the player's first game, and with an organizer's approval after."""

from django.apps import apps
from django.db import transaction

from accounts.models import Player
from castles.access import require_may_decide_for
from castles.audit_log import Action, log_action
from castles.locks import lock_player
from castles.models import Castle
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.engine.disciplines.base import Level
from ratings.errors import as_validation_error
from ratings.level_approval import Approval, decide_approval, find_deciding_castle
from ratings.level_names import UNKNOWN
from ratings.level_requests import request_or_grant
from ratings.models import LevelRequest, Lookup, Source


def list_missing_ranks(player: Player, castle: Castle) -> list[str]:
    """Return the Castle's ranked disciplines in which the player has no level and has not played."""
    unranked = (
        name for name in castle.disciplines if name in RANKED and not player.levels.filter(discipline=name)
    )
    return [name for name in unranked if not has_played(player, name)]


def has_played(player: Player, discipline: str) -> bool:
    """Return whether the player has a game for rating, or a rank reset, in this discipline."""
    # The ledger lacks a suspended Castle's games, so this queries `Game`. The model is looked up by name
    # because `ratings` may not import `games`.
    games = apps.get_model("games", "Game").objects.for_rating().of(player).filter(discipline=discipline)
    return games.exists() or player.resets.filter(discipline=discipline).exists()


def decide_level_approval(actor: Player | None, player: Player, discipline: str) -> Approval:
    """Return the approval that a new starting level needs. It needs none until the player has played."""
    return (
        decide_approval(actor, player, discipline) if has_played(player, discipline) else Approval.NOT_NEEDED
    )


@transaction.atomic
def choose_level(*, actor: Player, player: Player, discipline: str, level: str) -> LevelRequest | None:
    """Set the player's starting level. Return the request if it waits for approval, and otherwise None.

    `level` is a named level, a rank, a number, or `UNKNOWN` for no level. Any unfinished look-up is
    cancelled. The player or their guardian may choose, or an organizer for a player without a voice; anyone
    else gets PermissionDenied. Raises ValidationError if `level` cannot be read.
    """
    require_may_decide_for(actor, player)
    description = DESCRIPTIONS[discipline]
    chosen, source = None, Source.CHOSEN
    if level in description.named_levels:
        chosen = Level(description.named_levels[level][1])
    elif level != UNKNOWN:
        with as_validation_error("unknown_level"):
            chosen, source = description.read_claim(level), Source.TYPED
    lock_player(player)
    player.lookups.filter(discipline=discipline).exclude(status=Lookup.Status.FOUND).delete()
    if not player.has_voice:
        log_action(find_deciding_castle(actor, player, discipline), actor, Action.LEVEL_SET, player)
    return propose_level(player, discipline, chosen, source, actor)


def propose_level(
    player: Player, discipline: str, level: Level | None, source: str, actor: Player | None = None
) -> LevelRequest | None:
    """Apply a starting level, or return the request for it if it needs approval.

    It replaces any earlier request for a level. The caller checks permission and opens the transaction. With
    no `actor`, as after a look-up, the player is taken to be asking, or their guardian if they have no login.
    """
    lock_player(player)
    actor = actor or (player if player.has_login else player.guardian)
    player.level_requests.filter(discipline=discipline, is_reset=False).delete()
    rating, rank = (level.rating, str(level.rank or "")) if level else (None, "")
    if rating == player.levels.filter(discipline=discipline).values_list("rating", flat=True).first():
        return None
    request = LevelRequest(player=player, discipline=discipline, rating=rating, rank=rank, source=source)
    return request_or_grant(actor, request, decide_level_approval(actor, player, discipline))
