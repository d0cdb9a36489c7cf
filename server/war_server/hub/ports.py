"""What the hub needs from the world outside it."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from war_protocol.errors import CloseCode
from war_protocol.events import Event


class Message:
    """Events that travel together. However many receive it, it is encoded once per encoding."""

    __slots__ = ("encoded", "events")

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self.encoded: dict[object, bytes] = {}


class Link(Protocol):
    """One connection. Neither method may block, raise, or call back into the hub."""

    def send(self, message: Message) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...


class StoreError(Exception):
    """Its text is a sentence for the person who runs the server."""


class Store(Protocol):
    def load_all(self) -> Mapping[str, bytes]: ...

    def load(self, code: str) -> bytes | None: ...

    def commit(self, snapshots: Mapping[str, bytes | None]) -> None:
        """Save all of these or none, where None deletes. Raises `StoreError`."""


class Monitor(Protocol):
    """Logs and metrics."""

    def flipped(self) -> None: ...

    def refused(self, code: str) -> None: ...

    def room_failed(self, code: str, error: Exception) -> None: ...

    def save_failed(self, error: StoreError) -> None: ...
