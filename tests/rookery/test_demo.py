from django.core.cache import cache

from accounts.models import Player
from games.models import Game
from rookery import demo
from tests.club import browser
from tournaments.models import Pairing, Section
from tournaments.standings_cache import get_table


def test_the_demo_has_a_keizer_season_and_a_swiss_in_which_priya_has_a_board(transactional_db, evening):
    cache.clear()
    demo.populate()
    priya, sam = (Player.objects.get(user__username=name) for name in ("priya", "sam"))
    keizer, swiss = (Section.objects.get(system_name=name) for name in ("keizer", "swiss"))
    tables = [get_table(section) for section in (keizer, swiss)]
    assert [(each.published_rounds, len(each.standings)) for each in tables] == [(4, 9), (2, 8)]
    assert Game.objects.filter(pairing__round__section=keizer).dates("day", "day").count() == 4

    board = Pairing.objects.of(swiss.entrants.get(player=priya)).get(round__number=2)
    assert board.game.status == "unreported"
    home = browser(priya).get("/").text
    assert all(words in home for words in ("Rook Cup", "I won", "Confirm"))
    casual = Game.objects.filter(status="unreported", pairing=None)
    assert any(sam in game.players for game in casual)
