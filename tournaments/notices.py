"""Telling entrants that their pairing in a round was made or has ended."""

from collections.abc import Iterable

from accounts.models import Player
from castles.models import Notice
from castles.notice_kinds import RoundNews
from castles.notices import get_readers, store_notices
from games.models import Game
from tournaments.boards import list_players
from tournaments.models import Round


def notify_of_round(
    round_: Round, players: Iterable[Player], news: RoundNews, *, apart_from: Player | None = None
) -> None:
    """Notify each player and their guardian, except `apart_from`. A guardian gets a notice for each ward."""
    castle = round_.section.tournament.castle
    store_notices(
        Notice(
            to=reader,
            kind=Notice.Kind.TOURNAMENT,
            outcome=news,
            castle=castle,
            player=player,
            round=round_,
        )
        for player in players
        for reader in get_readers([player]) - {apart_from}
    )


def notify_of_new_games(rounds: Iterable[Round], *, apart_from: Player) -> None:
    """Notify each player who has a game in these rounds, once. A round has none until it is published."""
    notified: set[Player] = set()
    for round_ in rounds:
        players = set(list_players(Game.objects.filter(pairing__round=round_))) - notified
        notify_of_round(round_, players, RoundNews.PAIRED, apart_from=apart_from)
        notified |= players
