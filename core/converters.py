"""The `<id:...>` converter for URL patterns."""

from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """Matches at most 18 digits, because a longer number could overflow the database's integers."""

    regex = "[0-9]{1,18}"
