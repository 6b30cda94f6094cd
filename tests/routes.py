"""Lists the project's routes, for tests that have to cover all of them."""

from collections.abc import Iterator
from typing import Any

from django.urls import URLResolver, get_resolver


def list_routes(
    patterns: Any = None, prefix: str = "", arguments: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...], Any]]:
    """Yield each route's name, the names of its arguments, and its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        names = (*arguments, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from list_routes(
                each.url_patterns, f"{each.namespace}:" if each.namespace else prefix, names
            )
        else:
            yield f"{prefix}{each.name}", names, each.callback
