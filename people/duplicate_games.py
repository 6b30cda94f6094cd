"""Games that were entered twice, once under each of a person's two names."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from accounts.models import Player
from games.access import may_rule
from games.models import Game, Status
from games.reports import report_result
from games.rulings import rule_on_game
from games.terms import Changes
from people.merge_journal import Journal
from transfers.models import Merge


def find_duplicates_before_merge(kept: Player, duplicate: Player) -> list[Game]:
    """Return one game of each pair of twins, as a rule the duplicate's."""
    return _doubles(kept, duplicate, set(Game.objects.of(duplicate).values_list("pk", flat=True)))


def find_duplicates_after_merge(merges: Iterable[Merge]) -> list[Game]:
    """Return the games that came with these merges, have a twin, and still stand."""
    done = (each for each in merges if each.moved)
    return [
        game for each in done for game in _doubles(each.kept, each.kept, {*Journal(**each.moved or {}).games})
    ]


def _doubles(kept: Player, duplicate: Player, copies: Collection[int]) -> list[Game]:
    """Twins share their Castle, day, discipline, opponent and result. A game has one twin at most."""
    ids = kept.pk, duplicate.pk
    games = Game.objects.filter(
        Q(first__in=ids) | Q(second__in=ids), status__in=[Status.CONFIRMED, Status.WAITING]
    )
    alike: defaultdict[object, dict[bool, list[Game]]] = defaultdict(lambda: {True: [], False: []})
    for game in games.with_claims().newest_first():
        terms = game.latest_terms
        if not terms.is_void:
            opponent = terms.second if terms.first.pk in ids else terms.first
            outcome = terms.winner and terms.winner == opponent
            alike[opponent, outcome, game.castle_id, game.day, game.discipline][game.pk in copies].append(
                game
            )
    twins = (pair for each in alike.values() for pair in zip(each[True], each[False], strict=False))
    # Where only one of the two is confirmed, that one stays.
    return [original if copy.is_decided and not original.is_decided else copy for copy, original in twins]


def correct_or_ask(actor: Player, game: Game, result: str, reason: str) -> None:
    """Rule if the actor may. From one of the players it is a request, for the opponent or an organizer."""
    # An organizer who has stepped down since proposing a merge can do neither. The merge page lists the game.
    with suppress(PermissionDenied):
        (rule_on_game if may_rule(actor, game) else report_result)(
            actor=actor, game=game, changes=Changes(result), reason=reason
        )
