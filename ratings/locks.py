"""The lock that allows only one writer to a pool's ledger at a time."""

from contextlib import AbstractContextManager

from core.locks import hold_lock


def lock_pool(discipline: str, *, wait: bool) -> AbstractContextManager[bool]:
    """Return a context manager that takes the pool's lock and yields whether it got it."""
    return hold_lock(f"pool-{discipline}", wait=wait)
