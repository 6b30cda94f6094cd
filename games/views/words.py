"""Games in plain words."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.history import Counting, would_repeat
from games.models import Game, Status


def where_it_stands(game: Game) -> str:
    if game.status == Status.WAITING or (game.is_decided and game.awaited):
        return _waiting_for(game)
    if game.status == Status.DISPUTED:
        return _("The reports differ, so an organizer will rule, unless one player concedes.")
    if game.status == Status.UNREPORTED:
        return _("Nobody has a report on this game.")
    if game.claims:
        return _("A correction has been asked for. The result stands until it is agreed or ruled.")
    if game.status == Status.VOID:
        return _("The game is void.")
    if game.is_for_rating and would_repeat(
        *game.players, game.discipline, game.played_at, game.pk, confirmed=True
    ):
        return f"{_('The result is confirmed.')} {Counting.REPEAT.label}."
    return _("The result is confirmed.")


def say_where_it_stands(request: HttpRequest, game: Game, first: str = "") -> None:
    level = messages.WARNING if game.status == Status.DISPUTED else messages.SUCCESS
    messages.add_message(request, level, f"{first} {where_it_stands(game)}".strip())


def _waiting_for(game: Game) -> str:
    missing = game.silent_players
    names = {"name": ", ".join(player.name for player in missing)}
    if game.has_lapsed:
        return _("It waited 14 days for %(name)s, and has lapsed.") % names
    if game.is_decided:
        return _("A correction waits for %(name)s to accept it. The result stands until then.") % names
    if game.awaited:
        return _("It waits for %(name)s to accept it.") % names
    if not missing[0].has_voice:
        return _("%(name)s has no login, so an organizer or a member who saw the game confirms it.") % names
    return _("It waits for %(name)s to confirm.") % names
