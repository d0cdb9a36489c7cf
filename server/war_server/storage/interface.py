"""The one contract of both stores: requests, and what each is answered with.

An answer comes only when all that it rests on is on the disk. In place of any answer there may be
`Failed`, and then nothing has changed.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, Literal, Protocol

from msgspec import Struct

from war_server.quotas import Quotas
from war_server.room.past.entries import Entry
from war_server.room.summary import Summary

SWEEP_EVERY_MS = 10_000
# Saves wait for a sweep, and each resting room has a past to delete.
EXPIRED_AT_ONCE, RESTING_EXPIRED_AT_ONCE = 100, 20


class Request(Struct, kw_only=True):
    is_dropped: bool = False  # Nobody waits for it any more, so it need not be carried out.
    # Whoever submits it calls this with the answer and the time.
    then: Callable[[Any, int], None] = lambda _answer, _now_ms: None


class Storage(Protocol):
    """Neither method blocks or raises. Requests about one room are answered in the order made."""

    def submit(self, request: Request) -> None: ...

    def answers(self) -> list[tuple[Request, object]]: ...


class Failed(Struct):
    sentence: str  # For the operator.


class Row(Struct, gc=False):
    code: str
    snapshot: bytes
    summary: Summary
    summary_is_new: bool = True  # If not, a store need write only the snapshot.
    games: tuple[Entry, ...] = ()  # They join the room's past, in the same commit.
    # In place of a snapshot it has the progress since the last, which is kept until the next row.
    is_progress: bool = False


class SaveResult(Enum):
    DONE = auto()
    REFUSED = auto()  # What is stored has not changed.
    LOST = auto()  # It may have been stored or not, but the room is no longer ours to save.


class Save(Request):
    """Of rooms that are loaded. Answer: a `SaveResult` for each row."""

    rows: list[Row]


class Release(Request):
    """Nobody is in this room any more, and any server may load it. Answer: a `SaveResult`."""

    code: str


class Delete(Request):
    """Of a room that is loaded. Answer: a `SaveResult`."""

    code: str


class Load(Request):
    """Answer: `Loaded`, `Elsewhere`, or None if there is no such room."""

    code: str


class Loaded(Struct):
    snapshot: bytes  # With any progress in front of it.
    empty_for_ms: int
    has_slot: bool = False
    is_resting: bool = False  # Until it is saved with someone in it.


class Node(Struct, frozen=True, order=True):
    """A server, and the way to its private port."""

    id: int
    host: str
    port: int
    secret: bytes = b""
    certificate: str = ""


class Elsewhere(Struct):
    """Another server on the same database has the room."""

    node: Node


class Open(Request):
    """Store a new room, as loaded, in one step with every check on it. Answer: `Opening`."""

    row: Row
    quotas: Quotas
    key_hash: str | None = None  # An idempotency key: a room that has it is found, not made.
    seeks: str | None = None  # Likewise a room that takes seekers of this mode.
    passes_over: str = ""  # The codes of such rooms that could not be entered.


class PutAway(Struct, frozen=True):
    """An empty room that is no longer in use. It rests if it may and has a slot, or is deleted."""

    code: str
    rests: bool = False


class Opening(Struct):
    """The room is open if nothing was `found`, and there is no `obstacle`."""

    found: str | None = None
    obstacle: Literal["code", "address", "server"] | None = None  # Taken, or at its limit.
    gave_way: PutAway | None = None


class CountBots(Request):
    """At `most` or more, a room with bots gives way if one may. Answer: `Bots`."""

    address: str
    most: int


class Bots(Struct):
    by_room: dict[str, int]
    gave_way: PutAway | None


class Keep(Request):
    """Give a room a slot among those that may rest, for as long as it exists. Answer: `Slot`."""

    code: str
    quotas: Quotas


class Slot(Struct):
    is_granted: bool
    deleted: str | None = None  # The resting room that gave way.


class Sweep(Request):
    """Age the empty rooms, and put away what has expired. Answer: a `PutAway` for each."""

    elapsed_ms: int
    resting_days: int | None = None


class Read(Request):
    """Answer: `Loaded`, or None. The room stays where it is."""

    code: str


class ReadPast(Request):
    """Answer: the `Entry` of each of these games that is stored, the oldest first."""

    code: str
    numbers: range


class CountRooms(Request):
    """Answer: how many are in use, or how many rest."""

    resting: bool = False


class Ban(Struct, frozen=True):
    network: str
    until_s: int | None  # Unix time. None is for ever.
    reason: str


class ListBans(Request):
    """Answer: those in force, in order."""


class PutBan(Request):
    ban: Ban


class LiftBan(Request):
    network: str


# The order of a room's life, so a batch in this order keeps each room's own requests in theirs.
_ORDER: dict[type, int] = {Save: 1, Delete: 2, Release: 3, Load: 4, Open: 5}


def as_batch(requests: Iterable[Request]) -> list[Request]:
    wanted = (request for request in requests if not request.is_dropped)
    return sorted(wanted, key=lambda request: _ORDER.get(type(request), len(_ORDER) + 1))
