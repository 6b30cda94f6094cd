"""Loaded into the workers by `faults --without-lock`, to show that the run can fail."""

import time
from contextlib import nullcontext
from random import random
from typing import Any
from unittest.mock import patch

from ratings import worker
from ratings.engine.partial_replay import PartialReplay


class SlowReplay(PartialReplay):
    """It pauses between a batch's reads and its writes, so that workers overlap even in a short run."""

    def run(self, **changes: Any) -> None:
        super().run(**changes)
        time.sleep(random() / 2)


patch.multiple(worker, lock_pool=lambda discipline, wait: nullcontext(True), PartialReplay=SlowReplay).start()
