"""The connections that one other node forwards to this one. Rooms treat them like any other."""

from functools import partial

from war_protocol.codec import MSGPACK, BadCommand
from war_server.cluster import frames
from war_server.connections.router import Router
from war_server.registry.link import Message
from war_server.registry.live_room import Connection


class InboundPeer:
    """It lasts as long as its transport."""

    def __init__(self, router: Router, transport: frames.Transport, now_ms: int) -> None:
        self.transport = transport
        self.outgoing: list[frames.FromOwner] = []
        self.heard_at_ms = now_ms
        self.connections: dict[int, Connection] = {}
        self._router = router

    def receive(self, data: bytes, now_ms: int) -> None:
        self.heard_at_ms = now_ms
        for frame in frames.decode_to_owner(data):
            if type(frame) is frames.Open:
                connection = Connection(_FarLink(self, frame.channel), frame.address, self._router)
                connection.is_counted, connection.may_guess = False, frame.may_guess
                self.connections[frame.channel] = connection
            elif frame.channel in self.connections:
                self._act_on(frame, self.connections[frame.channel], now_ms)

    def lose(self, now_ms: int) -> None:
        self.transport.close()
        while self.connections:
            self._router.disconnect(self.connections.popitem()[1], now_ms)

    def _act_on(self, frame: frames.ToOwner, connection: Connection, now_ms: int) -> None:
        router = self._router
        match frame:
            case frames.Pass(number, command, may_move):
                try:
                    router.receive(connection, MSGPACK.decode_command(command), now_ms)
                except BadCommand as refusal:  # The other node may be of a newer version.
                    router.refuse(connection, refusal, refusal.command_id)
                if may_move:
                    router.scheduler.after_commands(connection, partial(self._settle, number))
            case frames.Refusal(_, error):
                router.tell_error(connection, error)
            case frames.Heard():
                router.hear(connection, now_ms)
            case frames.Gone(number):
                router.disconnect(self.connections.pop(number), now_ms)

    def _settle(self, number: int) -> None:
        if (connection := self.connections.get(number)) is None:  # It went while it queued.
            return
        in_room = connection.live is not None
        self.outgoing.append(frames.Settled(number, in_room, connection.wrong_guess))
        connection.wrong_guess = None
        if not in_room:
            del self.connections[number]


class _FarLink:
    __slots__ = ("_number", "_peer")

    def __init__(self, peer: InboundPeer, number: int) -> None:
        self._peer, self._number = peer, number

    def send(self, message: Message) -> None:
        outgoing = self._peer.outgoing
        last = outgoing[-1] if outgoing else None
        if type(last) is frames.Tell and last.events is message.events:
            last.channels.append(self._number)
        else:
            outgoing.append(frames.Tell([self._number], message.events))

    def probe(self) -> None:
        self._peer.outgoing.append(frames.Probe(self._number))

    def close(self, code: int, reason: str) -> None:
        self._peer.outgoing.append(frames.Close(self._number, code, reason))
