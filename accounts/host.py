"""The host, who runs the installation: the setup link that creates them, and their access to logins."""

from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Player, User
from accounts.names import normalize_for_search

_SETUP_LINK_LIFETIME = timedelta(hours=24)


def has_host() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def make_setup_path() -> str:
    """Return the path of a signed link whose first user becomes the host."""
    return reverse("setup", args=[_make_signer().sign("host")])


def is_valid_setup_token(token: str) -> bool:
    """Return whether a setup link still works. It does until it expires or there is a host."""
    try:
        _make_signer().unsign(token, max_age=_SETUP_LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return not has_host()


def require_host(actor: Player) -> None:
    if not (actor.user and actor.user.is_superuser):
        raise PermissionDenied(_("Only the host of this installation can do that."))


def search_logins(host: Player, search: str = "") -> QuerySet[Player]:
    """Return the players with a login whose name or username matches. Only the host may ask."""
    require_host(host)
    players = Player.objects.filter(user__isnull=False)
    if search_text := normalize_for_search(search):
        players = players.filter(
            Q(user__username__icontains=search_text) | Q(search_name__contains=search_text)
        )
    return players.select_related("user").order_by("search_name", "pk")


def get_login(host: Player, player_id: int) -> User:
    """Return a player's login. Raise PermissionDenied for anyone but the host, and Http404 if none."""
    require_host(host)
    return get_object_or_404(User, player=player_id)


def make_password_reset_path(user: User) -> str:
    """Return the path of a reset link. It works once, within Django's PASSWORD_RESET_TIMEOUT."""
    token = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=token)


def _make_signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="rookery.setup", sep=".")
