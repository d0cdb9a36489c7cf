"""What `war admin` and a node say over a private link: one request, and then one reply."""

from datetime import UTC, datetime
from typing import TypeAlias

from msgspec import Struct

from war_protocol.view import ChatLine
from war_server.storage.interface import Ban


class AdminError(Exception):
    """Its text is a sentence for the operator."""


class Request(Struct, tag=True):
    pass


class Status(Request):
    with_load: bool = True  # Measuring it takes a moment, in which the resting rooms are counted.


class Rooms(Request):
    """Those in the node's memory."""

    only: str | None = None


class Close(Request):
    code: str
    reason: str


class PutBan(Request):
    ban: Ban


class LiftBan(Request):
    network: str


class Say(Request):
    text: str


class Drain(Request):
    on: bool
    by_moving: bool


class NoteBackup(Request):
    path: str


AnyRequest: TypeAlias = Status | Rooms | Close | PutBan | LiftBan | Say | Drain | NoteBackup


class NodeStatus(Struct):
    id: int | None  # None for a server that is alone.
    address: str
    state: str
    version: str
    up_s: int
    connections: int
    forwarded: int  # Those of them whose rooms are on other nodes.
    players: int  # In its own rooms, wherever their sockets are.
    loaded_rooms: int
    games: int  # Being played, with someone there.
    flips_per_s: int
    cpu_percent: int  # Of one core.
    saved_rooms: int  # In use, on all nodes.
    resting_rooms: int | None  # None while the database does not answer.
    bans: list[Ban]


class MemberReport(Struct):
    id: str
    name: str
    role: str
    connected: bool
    address: str | None  # The latest, while the room is loaded.


class RoomReport(Struct):
    code: str
    node: int | None
    loaded: bool
    public: bool
    locked: bool
    mode: str
    phase: str
    round: int | None
    host: str | None
    opener: str | None
    opened_from: str
    resting: bool
    games_played: int
    played_at: int | None  # Unix time.
    members: list[MemberReport]
    chat: list[ChatLine]
    erased_chat: list[ChatLine] = []  # Players no longer see it.
    gone: list[MemberReport] = []  # Those who have lines in either, and are no longer members.


class Reply(Struct, omit_defaults=True):
    problem: str | None = None  # A sentence. Nothing has changed.
    count: int | None = None  # Of the players whom it concerned. None if the room is not here.
    status: NodeStatus | None = None
    rooms: list[RoomReport] = []


def until(unix_s: int | None) -> str:
    return (
        "for ever"
        if unix_s is None
        else f"until {datetime.fromtimestamp(unix_s, UTC):%Y-%m-%d %H:%M} UTC"
    )
