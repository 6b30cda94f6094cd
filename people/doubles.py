"""Games that were entered twice, once under each of a person's two names."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from accounts.models import Player
from games.access import may_rule
from games.models import Game, Status
from games.reporting import report
from games.rulings import rule
from games.terms import SCORES, Changes
from people.journal import Journal
from ratings.bulk import among
from transfers.models import Merge


def doubles_before(kept: Player, duplicate: Player) -> list[Game]:
    """Return the duplicate's games that have a twin among the kept player's."""
    return _doubles(kept, duplicate, set(Game.objects.of(duplicate).values_list("pk", flat=True)))


def doubles_after(merges: Iterable[Merge]) -> list[Game]:
    """Return the games that came with these merges, have a twin, and still stand."""
    done = (each for each in merges if each.moved)
    return [
        game for each in done for game in _doubles(each.kept, each.kept, {*Journal(**each.moved or {}).games})
    ]


def _doubles(kept: Player, duplicate: Player, copies: Collection[int]) -> list[Game]:
    """Twins share their Castle, day, discipline, opponent and result. A game has one twin at most."""
    ids = kept.pk, duplicate.pk
    games = Game.objects.filter(Q(first__in=ids) | Q(second__in=ids), status=Status.CONFIRMED)
    alike: defaultdict[object, dict[bool, list[int]]] = defaultdict(lambda: {True: [], False: []})
    for pk, first, second, result, *where in games.values_list(
        "pk", "first", "second", "result", "castle", "day", "discipline"
    ):
        opponent, score = (second, SCORES[result]) if first in ids else (first, 1 - SCORES[result])
        alike[opponent, score, *where][pk in copies].append(pk)
    doubles = among(pk for each in alike.values() for pk in each[True][: len(each[False])])
    return list(
        Game.objects.filter(pk__in=doubles).select_related("first", "second", "castle").newest_first()
    )


def correct_or_ask(actor: Player, game: Game, result: str, reason: str) -> None:
    """Rule if the actor may. From one of the players it is a request, for the opponent or an organizer."""
    # An organizer who has stepped down since proposing a merge can do neither. The merge page lists the game.
    with suppress(PermissionDenied):
        (rule if may_rule(actor, game) else report)(
            actor=actor, game=game, changes=Changes(result), reason=reason
        )
