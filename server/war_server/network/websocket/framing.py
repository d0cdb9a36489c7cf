"""The websockets library's framers, and the two tricks that make them cheap in a crowd.

Between messages an open framer holds nothing of its connection, so sockets share a few. Those stay
in the processor's cache, where one for each of thousands of sockets would not.
"""

import logging
from functools import lru_cache

from websockets.protocol import SERVER, Protocol

from war_protocol.codec import MAX_COMMAND_BYTES

_MOST_SPARE = 256
_LIBRARY_LOG = logging.getLogger("websockets.server")


class Framers:
    def __init__(self) -> None:
        self._spare: list[Protocol] = []

    def lend(self) -> Protocol:
        if self._spare:
            return self._spare.pop()
        return Protocol(SERVER, max_size=MAX_COMMAND_BYTES, logger=_LIBRARY_LOG)

    def take_back(self, framer: Protocol) -> None:
        """It must be open and between messages, with nothing to send."""
        if len(self._spare) < _MOST_SPARE:
            self._spare.append(framer)
        else:
            let_go_of(framer)


def let_go_of(framer: Protocol) -> None:
    """It refers to itself, so only the garbage collector's rare full pass would free it."""
    vars(framer).clear()


@lru_cache(1024)
def header(binary: bool, size: int) -> bytes:
    """A server's frames are not masked, so all of one size begin alike."""
    framer = Protocol(SERVER)
    (framer.send_binary if binary else framer.send_text)(bytes(size))
    (frame,) = framer.data_to_send()
    let_go_of(framer)
    return frame[: len(frame) - size]


def _ping() -> bytes:
    framer = Protocol(SERVER)
    framer.send_ping(b"")
    return b"".join(framer.data_to_send())


PING = _ping()
