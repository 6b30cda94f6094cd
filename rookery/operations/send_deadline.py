"""A deadline for clients that stop reading their response. Granian has none, so the kernel keeps it."""

import os
import socket
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def set_send_deadline(port: int, seconds: float) -> None:
    """Have Linux drop any connection to this port that takes no data for this long. It acts once.

    Granian does not expose its listening socket, so that is looked for among this process's open files.
    Later connections inherit the option from it. Other systems have no such option.
    """
    if sys.platform != "linux":
        return
    for path in Path("/proc/self/fd").glob("*"):
        # Another thread may close a file at any moment.
        with suppress(OSError):
            if path.is_socket():
                with socket.socket(fileno=os.dup(int(path.name))) as each:
                    if each.family == socket.AF_INET and each.getsockname()[1] == port:
                        each.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(seconds * 1000))
