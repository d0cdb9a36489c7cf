"""The one road out of the hub. Nothing on it is sent before what it tells of is saved."""

from collections.abc import Iterable, Sequence

from war_protocol.errors import CloseCode
from war_protocol.events import Event
from war_server.hub.peer import Peer
from war_server.hub.ports import Message


class Outbox:
    def __init__(self) -> None:
        self._messages: list[tuple[Sequence[Peer], Message, str | None]] = []
        self._closes: list[tuple[Peer, CloseCode, str, str | None]] = []

    def send(self, peers: Iterable[Peer], events: Sequence[Event], room: str | None = None) -> None:
        """`room` names the room whose saving this message depends on."""
        self._messages.append((tuple(peers), Message(events), room))

    def close(self, peer: Peer, code: CloseCode, reason: str, room: str | None = None) -> None:
        peer.step_out()
        peer.closing = True
        self._closes.append((peer, code, reason, room))

    def retract(self, room: str) -> list[Peer]:
        """Take back all that depends on this room. Returns those it was meant for."""
        peers = [peer for to, _, about in self._messages if about == room for peer in to]
        peers += [peer for peer, _, _, about in self._closes if about == room]
        self._messages = [entry for entry in self._messages if entry[-1] != room]
        self._closes = [entry for entry in self._closes if entry[-1] != room]
        return peers

    def deliver(self) -> None:
        messages, self._messages = self._messages, []
        for peers, message, _ in messages:
            for peer in peers:
                peer.link.send(message)
        if self._closes:
            closes, self._closes = self._closes, []
            for peer, code, reason, _ in closes:
                peer.link.close(code, reason)
