"""Loaded into the workers by `faults --without-lock`, to show that the run can fail."""

from contextlib import nullcontext

from ratings import worker

vars(worker)["pool_lock"] = lambda discipline, wait: nullcontext(True)
