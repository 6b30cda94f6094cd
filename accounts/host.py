"""The host: whoever runs the installation."""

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

_SETUP_LINK_LASTS = timedelta(hours=24)


def has_host() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def make_setup_path() -> str:
    return reverse("setup", args=[_signer().sign("host")])


def is_valid_setup_token(token: str) -> bool:
    """A link works until it expires or someone has become the host."""
    try:
        _signer().unsign(token, max_age=_SETUP_LINK_LASTS)
    except signing.BadSignature:
        return False
    return not has_host()


def require_host(actor: Player) -> None:
    if not (actor.user and actor.user.is_superuser):
        raise PermissionDenied(_("Only the host of this installation can do that."))


def search_logins(host: Player, search: str = "") -> QuerySet[Player]:
    """The players who have one."""
    require_host(host)
    players = Player.objects.filter(user__isnull=False)
    if wanted := normalize_for_search(search):
        players = players.filter(Q(user__username__icontains=wanted) | Q(search_name__contains=wanted))
    return players.select_related("user").order_by("search_name", "pk")


def get_login(host: Player, player_id: int) -> User:
    require_host(host)
    return get_object_or_404(User, player=player_id)


def make_password_reset_path(user: User) -> str:
    """The link dies when it is used, or after Django's PASSWORD_RESET_TIMEOUT."""
    token = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=token)


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="rookery.setup", sep=".")
