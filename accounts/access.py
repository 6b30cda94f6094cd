"""The login and the player behind a request."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.models import Player, User
from core.request_cache import start_request_cache


def get_user(request: HttpRequest) -> User:
    """Return the signed-in login, or raise PermissionDenied."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def get_actor(request: HttpRequest) -> Player:
    """Return the signed-in player, or raise PermissionDenied."""
    if player := get_viewer(request):
        return player
    raise PermissionDenied


def get_viewer(request: HttpRequest) -> Player | None:
    """Return the signed-in player, or None. On a GET, their `cache_per_request` results are cached."""
    # A login has no player if it was erased after this request read it.
    player: Player | None = getattr(request.user, "player", None)
    if player and request.method == "GET":
        start_request_cache(player)
    return player
