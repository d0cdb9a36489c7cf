"""Takes each connection's commands to the right room: decide, then commit, then send."""

from war_protocol import commands
from war_protocol.errors import CloseCode, Refused
from war_protocol.events import Error, Pong
from war_server.hub.door import Door
from war_server.hub.outbox import Outbox
from war_server.hub.peer import Peer, Venue
from war_server.hub.ports import Link, Monitor, Store
from war_server.hub.quotas import Guesses, Quotas, Tally
from war_server.hub.rooms import Rooms
from war_server.room.orders import Entropy, carry_out
from war_server.room.state import Member


class Hub:
    """Every method runs to its end with no `await`, so nothing can come between check and act.

    Nothing is saved or sent until `flush`. Call `advance` when `next_deadline` comes.
    """

    def __init__(
        self,
        quotas: Quotas,
        store: Store,
        monitor: Monitor,
        entropy: Entropy,
        now_ms: int,
        public_url: str | None = None,
    ) -> None:
        self._outbox = Outbox()
        self._monitor = monitor
        self._entropy = entropy
        self.rooms = Rooms(quotas, store, self._outbox, monitor, entropy)
        self.connections = Tally(
            "connections", quotas.max_connections, quotas.max_connections_per_address
        )
        guesses = Guesses(quotas.max_guesses_per_minute)
        self._door = Door(self.rooms, self._outbox, guesses, entropy, public_url)
        self.rooms.load(now_ms)

    def connect(self, link: Link, address: str) -> Peer:
        peer = Peer(link, address)
        try:
            self.connections.check(address)
        except Refused as refusal:
            self.refuse(peer, refusal, None)
            self._outbox.close(peer, CloseCode.TRY_LATER, refusal.message)
        self.connections.add(address)
        return peer

    def disconnect(self, peer: Peer, now_ms: int) -> None:
        """Call once for each `connect`."""
        self.connections.remove(peer.address)
        self.rooms.directory.unsubscribe(peer)
        if peer.place:
            venue, member = peer.place
            peer.step_out()
            try:
                venue.room.disconnect(member, now_ms)
                self.rooms.changed(venue, now_ms, save=False)
            except Exception as error:
                self.rooms.set_aside(venue, error, now_ms)

    def receive(self, peer: Peer, command: commands.Command, now_ms: int) -> None:
        if peer.closing:
            return
        place = peer.place
        try:
            if place and isinstance(command, commands.Flip):
                self._flip(*place, now_ms)
            elif isinstance(command, commands.Ping):
                self._answer_ping(peer, command)
            elif place is None:
                self._door.knock(peer, command, now_ms)
            else:
                self._carry_out(*place, command, now_ms)
        except Refused as refusal:
            self.refuse(peer, refusal, command.id)
        except Exception as error:
            if place is None:
                self._monitor.room_failed("-", error)
                self._outbox.close(peer, CloseCode.ROOM_BROKEN, "That room has a fault.")
            else:
                self.rooms.set_aside(place[0], error, now_ms)

    def refuse(self, peer: Peer, refusal: Refused, command_id: commands.CommandId | None) -> None:
        self._monitor.refused(refusal.code)
        self._outbox.send([peer], [Error(refusal.code, refusal.message, command_id)])

    def next_deadline(self) -> int | None:
        rooms_ms, listing_ms = self.rooms.timers.next_deadline(), self.rooms.directory.update_at_ms
        if rooms_ms is None or listing_ms is None:
            return listing_ms if rooms_ms is None else rooms_ms
        return min(rooms_ms, listing_ms)

    def advance(self, now_ms: int) -> None:
        self.rooms.advance(now_ms)

    def flush(self, now_ms: int, everything: bool = False) -> None:
        """Save, then send. `everything` also saves what is otherwise cheap to lose."""
        self.rooms.save(now_ms, everything)
        self._outbox.deliver()

    def _flip(self, venue: Venue, member: Member, now_ms: int) -> None:
        # A flip that settles nothing is not saved: after a crash, the same card is flipped again.
        if venue.room.flip(member, now_ms):
            self.rooms.changed(venue, now_ms)
        else:
            self.rooms.announce(venue)
        self._monitor.flipped()

    def _carry_out(
        self, venue: Venue, member: Member, command: commands.Command, now_ms: int
    ) -> None:
        if isinstance(command, commands.AddBot) and venue.room.state.host == member.id:
            self.rooms.check_bots(venue)
        carry_out(venue.room, member, command, self._entropy, now_ms)
        self.rooms.changed(venue, now_ms, save=not isinstance(command, commands.Chat))
        if isinstance(command, commands.Leave):
            venue.peers[member.id].step_out()
        elif isinstance(command, commands.Kick) and (kicked := venue.peers.get(command.player)):
            self._outbox.close(kicked, CloseCode.KICKED, "The host removed you.", venue.code)

    def _answer_ping(self, peer: Peer, ping: commands.Ping) -> None:
        if ping.rtt_ms is not None:
            peer.rtt_ms = ping.rtt_ms
        company = peer.place[0].peers if peer.place else {}
        pings = {player: p.rtt_ms for player, p in company.items() if p.rtt_ms is not None}
        self._outbox.send([peer], [Pong(pings, ping.id)])
