"""A page asks the same few things about its viewer many times. While it only reads, once is enough."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from accounts.models import Player

T = TypeVar("T")


def start_remembering(viewer: Player) -> None:
    """Only for a player who was loaded for one request, and one that changes none of the answers."""
    vars(viewer).setdefault("_remembered", {})


def remembered(question: Callable[[Player], T]) -> Callable[[Player], T]:
    @wraps(question)
    def ask(player: Player) -> T:
        answers: dict[object, T] = vars(player).get("_remembered", {})
        if question not in answers:
            answers[question] = question(player)
        return answers[question]

    return ask
