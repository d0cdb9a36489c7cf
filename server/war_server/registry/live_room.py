"""A room that is in memory, and the connections that are in it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Protocol

from war_protocol.commands import Command
from war_protocol.events import Error, Event
from war_protocol.view import Listing
from war_server.registry.gate import Gate
from war_server.registry.link import Link, Message
from war_server.registry.timers import NEVER_MS
from war_server.registry.work_queue import ROOM_WORK
from war_server.room.outcome import by_audience
from war_server.room.room import Room
from war_server.room.summary import Summary


@dataclass(slots=True, eq=False)
class LiveRoom:
    code: str
    address: str  # The one whose limits it counts against.
    room: Room
    unload_at_ms: int  # If nobody is connected by then.
    is_loaded: bool = True  # Once it is not, nothing more is saved of it or passes its gate.
    is_resting: bool = False  # Its code alone does not open it.
    gate: Gate = field(default_factory=Gate)
    connections: dict[str, "Connection"] = field(default_factory=dict)  # By player id.
    links: tuple[Link, ...] = ()  # Theirs. It is replaced, never changed, so a gate can hold it.
    waiting: tuple["Connection", ...] = ()  # For it to be saved, whether they are in it or not.
    listing: Listing | None = None  # The latest, saved or not.
    games_counted: int = 0  # Those of the room's games that the monitor is not to count again.
    saved_summary: Summary | None = None
    gives_up_at_ms: int = NEVER_MS  # Set while storage refuses to save it.

    @property
    def work(self) -> int:
        """What a change to it costs, with telling everyone."""
        return ROOM_WORK + len(self.links)

    def everyone(self) -> list["Connection"]:
        return list(dict.fromkeys((*self.connections.values(), *self.waiting)))

    def tell_all(self, events: list[Event]) -> None:
        if self.room.state.tournament is None:
            self.gate.send(self.links, Message(events))
            return
        for players, heard in by_audience(events, self.connections):
            self.gate.send(tuple([self.connections[p].link for p in players]), Message(heard))

    def once_saved(self, connection: "Connection", action: Callable[[], object]) -> None:
        """Until then the connection shares the room's fate, even if it is not in it."""

        def go_on() -> None:
            self.waiting = self.waiting[1:]
            action()

        self.waiting += (connection,)
        self.gate.once_saved(go_on)


class Endpoint(Protocol):
    """Where a connection's input goes: the router, unless it has handed the connection on."""

    def receive(self, connection: "Connection", command: Command, now_ms: int) -> None: ...

    def tell_error(self, connection: "Connection", error: Error) -> None: ...

    def hear(self, connection: "Connection", now_ms: int) -> None: ...

    def disconnect(self, connection: "Connection", now_ms: int) -> None: ...


@dataclass(slots=True, eq=False)
class Connection:
    link: Link
    address: str
    endpoint: Endpoint
    by_tunnel: bool = False  # Then it may be anyone on the internet.
    is_counted: bool = True  # Against this server's limit on connections.
    may_guess: bool = True  # If not, it has used up its guesses somewhere else.
    wrong_guess: str | None = None  # Its latest, for the server that counts them.
    live: LiveRoom | None = None
    player: str = ""
    rtt_ms: int | None = None
    heard_at_ms: int = 0
    probed_at_ms: int | None = None  # While a probe is unanswered.
    is_silent: bool = False  # Its room has been told that it does not answer.
    closed: bool = False  # Whatever else it sends is ignored.
    steps: Generator[Any, Any, None] | None = None  # The command that is waiting for something.
    waits_since_ms: int = 0
    is_queued: bool = False  # That command is for its room, and waits only for a turn.
    # What it has sent since, refusals of what was no command, and things to do.
    backlog: tuple[Command | Error | Callable[[], None], ...] = ()

    def enter(self, live: LiveRoom, player: str) -> None:
        self.live, self.player = live, player
        live.connections[player] = self
        live.links += (self.link,)

    def step_out(self) -> None:
        if live := self.live:
            del live.connections[self.player]
            live.links = tuple(link for link in live.links if link is not self.link)
            self.live = None

    def tell(self, event: Event) -> None:
        """In its turn among the events of this connection's room."""
        if self.live:
            self.live.gate.send((self.link,), Message([event]))
        else:
            self.tell_at_once(event)

    def tell_at_once(self, event: Event) -> None:
        self.link.send(Message([event]))

    def close(self, code: int, reason: str) -> None:
        self.step_out()
        self.closed = True
        self.link.close(code, reason)
