"""Rate limits beside allauth's own. Nearly all are by person, since a whole pub shares one address."""

from allauth.account.adapter import get_adapter
from django.http import HttpRequest

from core.rate_limits import RateLimit

CHANGES = RateLimit("changes", 300, 60)
JOINS = RateLimit("joins", 60, 3600)
UPLOADS = RateLimit("uploads", 60, 3600)
# By address. Right codes are not counted.
WRONG_CODES = RateLimit("wrong-codes", 100, 300)


def get_client_address(request: HttpRequest) -> str:
    return str(get_adapter().get_client_ip(request))
