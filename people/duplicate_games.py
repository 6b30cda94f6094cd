"""Games that were entered twice, once under each of a person's two names."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from accounts.models import Player
from games.models import Game, Status
from games.permissions import may_rule
from games.reports import report_result
from games.rulings import rule_on_game
from games.terms import Changes
from people.merge_journal import Journal
from transfers.models import Merge


def find_duplicates_before_merge(kept: Player, duplicate: Player) -> list[Game]:
    """Return the games that merging these two would double: one of each pair, usually the duplicate's."""
    return _find_duplicate_games(
        kept, duplicate, set(Game.objects.of(duplicate).values_list("pk", flat=True))
    )


def find_duplicates_after_merge(merges: Iterable[Merge]) -> list[Game]:
    """Return the games that these merges doubled, and that have not been voided: one of each pair."""
    completed = (each for each in merges if each.moved)
    return [
        game
        for each in completed
        for game in _find_duplicate_games(each.kept, each.kept, {*Journal(**each.moved or {}).games})
    ]


def _find_duplicate_games(kept: Player, duplicate: Player, copy_ids: Collection[int]) -> list[Game]:
    """Pair games in `copy_ids` with the players' other games, and return the one of each pair to void.

    A pair shares its Castle, day, discipline, opponent and result. A game is in one pair at most.
    """
    ids = kept.pk, duplicate.pk
    games = Game.objects.filter(
        Q(first__in=ids) | Q(second__in=ids), status__in=[Status.CONFIRMED, Status.WAITING]
    )
    groups: defaultdict[object, dict[bool, list[Game]]] = defaultdict(lambda: {True: [], False: []})
    for game in games.with_claims().newest_first():
        terms = game.latest_terms
        if not terms.is_void:
            opponent = terms.second if terms.first.pk in ids else terms.first
            # None for a draw.
            opponent_won = terms.winner and terms.winner == opponent
            key = opponent, opponent_won, game.castle_id, game.day, game.discipline
            groups[key][game.pk in copy_ids].append(game)
    pairs = (pair for each in groups.values() for pair in zip(each[True], each[False], strict=False))
    # A tournament's game stays, because its board needs it. Otherwise, one that is confirmed stays.
    return [
        min(pair, key=lambda game: (game.panel_id is not None, game.is_decided))
        for pair in pairs
        if not all(game.panel_id for game in pair)
    ]


def rule_or_request(actor: Player, game: Game, result: str, reason: str) -> None:
    """Rule on the game if the actor may. Otherwise report the result, for someone else to accept.

    Do nothing if the actor may do neither.
    """
    # An organizer who has stepped down since proposing a merge can do neither. The merge page lists the game.
    with suppress(PermissionDenied):
        (rule_on_game if may_rule(actor, game) else report_result)(
            actor=actor, game=game, changes=Changes(result), reason=reason
        )
