from functools import partial

from django.utils import timezone

from accounts.models import Gone, Player
from core.bulk import pack_ids
from core.commands import Advance
from games.models import Game
from games.rating_inputs import stream_games_for_rating
from ratings import rebuild
from ratings.models import OwedRebuild, Verification
from ratings.rebuild import WrongEntry, WrongRating


def find_stray_game(discipline: str) -> Game | None:
    """Return a game that is still a merged player's, if there is one. Its rating goes to nobody."""
    merged = pack_ids(Player.objects.filter(gone=Gone.MERGED).values_list("pk", flat=True))
    games = Game.objects.filter(discipline=discipline)
    return games.filter(first__in=merged).first() or games.filter(second__in=merged).first()


def verify_pool(
    discipline: str, advance: Advance = lambda count: None
) -> WrongEntry | WrongRating | Game | None:
    """The first stray game or difference from a replay. The host's page and the metrics show the outcome."""
    games = partial(stream_games_for_rating, discipline, advance)
    wrong = find_stray_game(discipline) or rebuild.find_first_difference(discipline, games)
    if not OwedRebuild.objects.filter(discipline=discipline).exists():
        Verification(discipline, timezone.now(), passed=wrong is None).save()
    return wrong
