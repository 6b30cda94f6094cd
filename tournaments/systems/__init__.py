"""The systems that pair and rank a section of a tournament. Nothing here uses Django.

To add a system, write a module here whose `SYSTEM` is a `base.System`, and add its name to `SYSTEMS`.
"""

from importlib import import_module
from typing import Any

from core.coded_errors import CodedError
from tournaments.systems.base import System
from tournaments.systems.errors import ErrorCode

SYSTEMS = [
    "swiss",
    "round_robin",
    "keizer",
    "mcmahon",
]


def get_system(name: str) -> System[Any]:
    """Return the system of this name, or raise CodedError."""
    if name not in SYSTEMS:
        raise CodedError(ErrorCode.UNKNOWN_SYSTEM, name=name)
    system: System[Any] = import_module(f"{__name__}.{name}").SYSTEM
    return system
