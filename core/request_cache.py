"""Cache a function's result on a model instance, for the length of one read-only request.

A page asks the same few things about its viewer many times, such as which Castles they belong to.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.db.models import Model

M = TypeVar("M", bound=Model)
T = TypeVar("T")


def start_request_cache(instance: Model) -> None:
    """Turn caching on for this instance. It must belong to one request, which changes none of the results."""
    vars(instance).setdefault("_request_cache", {})


def has_request_cache(instance: Model) -> bool:
    return "_request_cache" in vars(instance)


def cache_per_request(function: Callable[[M], T]) -> Callable[[M], T]:
    """Run `function` once for an instance given to `start_request_cache`, and every time for any other."""

    @wraps(function)
    def cached(instance: M) -> T:
        results: dict[object, T] = vars(instance).get("_request_cache", {})
        if function not in results:
            results[function] = function(instance)
        return results[function]

    return cached
