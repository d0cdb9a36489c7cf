"""The connections that this node forwards to one other, because their rooms live there."""

from collections.abc import Callable
from itertools import count
from typing import Self

from war_protocol import closings
from war_protocol.codec import MSGPACK
from war_protocol.commands import Command, Leave
from war_protocol.errors import CloseCode
from war_protocol.events import Error
from war_server.cluster import frames
from war_server.connections.router import Router
from war_server.connections.waits import Steps
from war_server.registry.link import Message
from war_server.registry.live_room import Connection
from war_server.registry.work_queue import CLOSE_WORK

MOVING = closings.MOVING.id


class OutboundPeer:
    """It lasts as long as its transport. When that ends, its clients come back and ask afresh."""

    def __init__(
        self, router: Router, dial: Callable[[Self], frames.Transport], now_ms: int
    ) -> None:
        self.router = router
        self.outgoing: list[frames.ToOwner] = []
        self.heard_at_ms = now_ms
        self.answered_at_ms = now_ms  # A peer that follows a lost one takes this over.
        self.is_lost = False
        self.channels: dict[int, _Channel] = {}
        self._numbers = count()
        self.transport = dial(self)

    def forward(self, connection: Connection, command: Command, may_guess: bool) -> Steps[None]:
        """If it gets into the room, the connection's `endpoint` is then its channel."""
        number = next(self._numbers)
        channel = connection.endpoint = self.channels[number] = _Channel(self, number, connection)
        self.outgoing.append(frames.Open(number, connection.address, may_guess))
        return channel.move(command)

    def receive(self, data: bytes, now_ms: int) -> None:
        self.heard_at_ms = self.answered_at_ms = now_ms
        for frame in frames.decode_from_owner(data):
            if isinstance(frame, frames.Tell):
                message = Message(frame.events)
                for channel in filter(None, map(self.channels.get, frame.channels)):
                    channel.connection.link.send(message)
            elif frame.channel in self.channels:
                self.channels[frame.channel].act_on(frame)

    def lose(self) -> None:
        self.is_lost = True
        self.transport.close()
        for channel in list(self.channels.values()):
            channel.end()
            channel.connection.closed = True
            self.router.rooms.arrivals.do(CLOSE_WORK, channel.send_back, self.heard_at_ms)


class _Channel:
    """The `Endpoint` of one forwarded connection."""

    __slots__ = ("_go_on", "_number", "_peer", "connection")

    def __init__(self, peer: OutboundPeer, number: int, connection: Connection) -> None:
        self._peer, self._number, self.connection = peer, number, connection

    def move(self, command: Command) -> Steps[None]:
        """Into a room or out of one. What follows has to wait, as it may be for another node."""
        self._peer.outgoing.append(frames.Pass(self._number, MSGPACK.encode(command), True))
        yield self._await_settled

    def receive(self, connection: Connection, command: Command, now_ms: int) -> None:
        self.hear(connection, now_ms)
        if connection.steps or connection.closed:
            self._peer.router.receive(connection, command, now_ms)
        elif type(command) is Leave:
            self._peer.router.scheduler.start(connection, self.move(command))
        else:
            self._peer.outgoing.append(frames.Pass(self._number, MSGPACK.encode(command), False))

    def tell_error(self, connection: Connection, error: Error) -> None:
        if connection.steps:
            self._peer.router.tell_error(connection, error)
        else:
            self._peer.outgoing.append(frames.Refusal(self._number, error))

    def hear(self, connection: Connection, now_ms: int) -> None:
        if connection.is_silent:
            connection.is_silent = False
            self._peer.outgoing.append(frames.Heard(self._number))

    def disconnect(self, connection: Connection, now_ms: int) -> None:
        self._peer.outgoing.append(frames.Gone(self._number))
        self.end()
        self._peer.router.disconnect(connection, now_ms)

    def act_on(self, frame: frames.FromOwner) -> None:
        match frame:
            case frames.Probe():
                self.connection.is_silent = True  # So that its next sign of life is passed on.
                self.connection.link.probe()
            case frames.Close(_, code, reason):
                self.connection.close(code, reason)
            case frames.Settled(_, in_room, wrong_guess):
                if wrong_guess is not None:  # Guesses are counted where the socket is.
                    guesses = self._peer.router.joining.guesses
                    guesses.note_wrong(self.connection, wrong_guess, self._peer.heard_at_ms)
                if in_room:
                    self._peer.router.rooms.public_list.unsubscribe(self.connection)
                else:
                    self.end()
                self._go_on(None)

    def end(self) -> None:
        del self._peer.channels[self._number]
        self.connection.endpoint = self._peer.router

    def send_back(self, _now_ms: int) -> None:
        self.connection.close(CloseCode.RESTARTING, MOVING)

    def _await_settled(self, go_on: Callable[[None], None]) -> None:
        self._go_on = go_on
