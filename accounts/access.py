from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.models import Player, User
from core.request_cache import start_request_cache


def get_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def get_actor(request: HttpRequest) -> Player:
    if player := get_viewer(request):
        return player
    raise PermissionDenied


def get_viewer(request: HttpRequest) -> Player | None:
    # A login has no player if it was erased after this request read it.
    player: Player | None = getattr(request.user, "player", None)
    if player and request.method == "GET":
        start_request_cache(player)
    return player
