"""A stand-in push service for a room, which takes as long to answer as a distant one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from tests.push.stand_in import SUBSCRIPTIONS, PushService, write_certificate
from tests.services import eventually

if TYPE_CHECKING:
    from benchmarks.browsers import Browser

_ANSWER_SECONDS = 0.2


class DistantPushService(PushService):
    def __init__(self, certificate: Path) -> None:
        super().__init__(certificate)
        # What lets an installation send to it.
        self.variables = {"SSL_CERT_FILE": str(certificate), "ROOKERY_PUSH_SERVICES": self.host}
        self._boards_taken_at: dict[str, float] = {}

    def take(self, path: str, headers: Any, body: bytes) -> Any:
        time.sleep(_ANSWER_SECONDS)
        reply = super().take(path, headers, body)
        if any(each["tag"].startswith("board-") for each in self.devices[path].messages):
            self._boards_taken_at.setdefault(path, time.perf_counter())
        return reply

    @contextmanager
    def subscribe(self, phones: list["Browser"]) -> Iterator[None]:
        """Give each phone a subscription, and the languages in turn, for the length of the block."""
        from django.conf import settings

        from push.keys import derive_public_key
        from push.models import Subscription

        for phone, (language, _name) in zip(phones, cycle(settings.LANGUAGES)):
            phone.language = language
            if phone.post_json(SUBSCRIPTIONS, self.add_device(derive_public_key()).as_json()) != 201:
                raise RuntimeError("A subscription was refused.")
        yield
        Subscription.objects.all().delete()
        for phone in phones:
            phone.language = settings.LANGUAGE_CODE

    def wait_for_boards(self) -> None:
        """Wait until every phone's board has been taken. Raise TimeoutError if one never is."""
        eventually(lambda: len(self._boards_taken_at) == len(self.devices))

    def find_last_board(self) -> float:
        """Return when the last phone's board was taken."""
        return max(self._boards_taken_at.values())


@contextmanager
def run_push_service() -> Iterator[DistantPushService]:
    with TemporaryDirectory() as folder, DistantPushService(write_certificate(Path(folder))) as service:
        yield service
