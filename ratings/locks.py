"""The two things that SQLite and PostgreSQL do differently."""

from contextlib import AbstractContextManager

from core.locks import hold_lock


def lock_pool(discipline: str, *, wait: bool) -> AbstractContextManager[bool]:
    return hold_lock(f"pool-{discipline}", wait=wait)
