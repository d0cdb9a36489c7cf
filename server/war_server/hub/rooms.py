"""All the rooms: their codes, their timers and their saving."""

from collections.abc import Iterable

from war_protocol.errors import CloseCode, ErrorCode, Refused
from war_protocol.events import Error, Flipped
from war_protocol.rules import Rules
from war_protocol.text import CODE_LENGTH, CODE_LETTERS
from war_server.bucket import Bucket
from war_server.engine.dice import SEED_BYTES, Dice
from war_server.hub.directory import Directory
from war_server.hub.outbox import Outbox
from war_server.hub.peer import Venue
from war_server.hub.ports import Monitor, Store, StoreError
from war_server.hub.quotas import Quotas, Tally
from war_server.hub.timers import Timers
from war_server.room.orders import Entropy
from war_server.room.room import Room
from war_server.room.state import RoomState

# All hurried games share this many flips a tick, so that they cannot use up the CPU.
HURRIED_FLIPS_PER_TICK = 200
# Seats that were left or dropped are flipped for too, so the limit on bots alone is not enough.
TABLE_FLIPS_PER_ADDRESS = 2000
_OVER_ALLOWANCE_DELAY_MS = 100
_CANNOT_SAVE = "The server cannot save games just now. Its disk may be full."


class Rooms:
    def __init__(
        self, quotas: Quotas, store: Store, outbox: Outbox, monitor: Monitor, entropy: Entropy
    ) -> None:
        self.venues: dict[str, Venue] = {}
        self.directory = Directory(outbox)
        self.timers = Timers()
        self._quotas, self._store, self._outbox, self._monitor = quotas, store, outbox, monitor
        self._entropy = entropy
        self._tally = Tally("rooms", quotas.max_rooms, quotas.max_rooms_per_address)
        self._by_owner: dict[str, dict[str, Venue]] = {}
        self._table_flips: dict[str, Bucket] = {}  # By owner.
        self._unsaved: set[str] = set()
        self._hurried: set[str] = set()
        self._set_aside: set[str] = set()  # Their rows are kept, so their codes are not reused.

    def load(self, now_ms: int) -> None:
        for code, snapshot in self._store.load_all().items():
            self._restore(code, snapshot, now_ms)

    def open(self, owner: str, rules: Rules, public: bool, now_ms: int) -> Venue:
        try:
            self._tally.check(owner)
        except Refused:
            if (spare := self._spare_room(owner)) is None:
                raise
            self._delete(spare, now_ms)
        state = RoomState(self._new_code(), owner, rules, public)
        return self._add(Room(state, self._quotas.max_watchers, now_ms), now_ms)

    def check_bots(self, venue: Venue) -> None:
        in_use = (v.room for v in self._owned_by(venue.room.state.owner) if v.peers)
        bots = sum(member.bot is not None for room in in_use for member in room.state.members)
        if bots >= self._quotas.max_bots_per_address:
            message = f"This server allows {self._quotas.max_bots_per_address} bots to one address."
            raise Refused(ErrorCode.SERVER_FULL, message)

    def announce(self, venue: Venue) -> None:
        """Queue what the room has to say for everyone in it."""
        if events := venue.room.events:
            self._outbox.send(venue.peers.values(), events.copy(), venue.code)
            events.clear()

    def changed(self, venue: Venue, now_ms: int, save: bool = True) -> None:
        room, code = venue.room, venue.code
        self.announce(venue)
        if save:
            self._unsaved.add(code)
        self.timers.wake_by(code, room.next_deadline())
        self.directory.note(venue, now_ms)
        if room.table and room.table.match.hurried and not room.table.pause_reason:
            self._hurried.add(code)
        else:
            self._hurried.discard(code)

    def advance(self, now_ms: int) -> None:
        for code in self.timers.pop_due(now_ms):
            venue = self.venues[code]
            try:
                self._advance(venue, now_ms)
            except Exception as error:
                self.set_aside(venue, error, now_ms)
        self.directory.advance(now_ms)

    def save(self, now_ms: int, everything: bool = False) -> None:
        """Commit the changed rooms together. If that fails, they go back to how they were saved."""
        if everything:
            self._unsaved.update(self.venues)
        if not self._unsaved:
            return
        codes, self._unsaved = self._unsaved, set()
        venues = self.venues
        try:
            self._store.commit(
                {
                    code: venues[code].room.snapshot(now_ms) if code in venues else None
                    for code in codes
                }
            )
        except StoreError as error:
            self._monitor.save_failed(error)
            for code in sorted(codes & venues.keys()):
                self._roll_back(venues[code], now_ms)

    def set_aside(self, venue: Venue, error: Exception, now_ms: int) -> None:
        """Stop a room that raised, so that the others play on. Its last snapshot stays on disk."""
        self._monitor.room_failed(venue.code, error)
        self._set_aside.add(venue.code)
        self._unsaved.discard(venue.code)
        for peer in dict.fromkeys([*self._outbox.retract(venue.code), *venue.peers.values()]):
            self._outbox.close(
                peer, CloseCode.ROOM_BROKEN, "A fault on the server stopped this room."
            )
        self._drop(venue, now_ms)

    def _advance(self, venue: Venue, now_ms: int) -> None:
        room = venue.room
        if (expires_at_ms := room.expires_at_ms()) is not None and expires_at_ms <= now_ms:
            self._delete(venue, now_ms)
            return
        allowance = self._table_flips[room.state.owner]
        if allowance.available(now_ms) < 0:
            self.timers.wake_by(venue.code, now_ms + _OVER_ALLOWANCE_DELAY_MS)
            return
        room.advance(now_ms, max(1, HURRIED_FLIPS_PER_TICK // max(1, len(self._hurried))))
        allowance.spend(sum(isinstance(event, Flipped) for event in room.events), now_ms)
        self.changed(venue, now_ms, save=any(not isinstance(e, Flipped) for e in room.events))

    def _roll_back(self, venue: Venue, now_ms: int) -> None:
        for peer in dict.fromkeys([*self._outbox.retract(venue.code), *venue.peers.values()]):
            if peer.place is None or peer.place[0] is venue:
                self._outbox.send([peer], [Error(ErrorCode.CANNOT_SAVE, _CANNOT_SAVE)])
                self._outbox.close(peer, CloseCode.TRY_LATER, _CANNOT_SAVE)
        self._drop(venue, now_ms)
        try:
            snapshot = self._store.load(venue.code)
        except StoreError as error:
            self._monitor.room_failed(venue.code, error)
            self._set_aside.add(venue.code)
        else:
            if snapshot is not None:
                self._restore(venue.code, snapshot, now_ms)

    def _restore(self, code: str, snapshot: bytes, now_ms: int) -> None:
        try:
            room = Room.restore(snapshot, self._quotas.max_watchers, now_ms)
        except Exception as error:
            self._monitor.room_failed(code, error)
            self._set_aside.add(code)
        else:
            self.changed(self._add(room, now_ms), now_ms, save=False)

    def _add(self, room: Room, now_ms: int) -> Venue:
        venue = self.venues[room.state.code] = Venue(room.state.code, room)
        self._by_owner.setdefault(room.state.owner, {})[venue.code] = venue
        rate = TABLE_FLIPS_PER_ADDRESS
        self._table_flips.setdefault(room.state.owner, Bucket(rate, 10 * rate, now_ms))
        self._tally.add(room.state.owner)
        return venue

    def _delete(self, venue: Venue, now_ms: int) -> None:
        self._drop(venue, now_ms)
        self._unsaved.add(venue.code)

    def _drop(self, venue: Venue, now_ms: int) -> None:
        code, owner = venue.code, venue.room.state.owner
        del self.venues[code], self._by_owner[owner][code]
        if not self._by_owner[owner]:
            del self._by_owner[owner], self._table_flips[owner]
        self._tally.remove(owner)
        self._hurried.discard(code)
        self.timers.cancel(code)
        self.directory.forget(code, now_ms)

    def _spare_room(self, owner: str) -> Venue | None:
        """A room that everyone has left is kept only as a courtesy, and gives way to a new one."""
        spare = [
            venue
            for venue in self._owned_by(owner)
            if not venue.room.state.host or (self._quotas.empty_rooms_give_way and not venue.peers)
        ]
        return min(spare, key=lambda venue: venue.room.phase == "playing", default=None)

    def _owned_by(self, owner: str) -> Iterable[Venue]:
        return self._by_owner.get(owner, {}).values()

    def _new_code(self) -> str:
        dice = Dice(self._entropy(SEED_BYTES))
        while True:
            code = "".join(CODE_LETTERS[dice.below(len(CODE_LETTERS))] for _ in range(CODE_LENGTH))
            if code not in self.venues and code not in self._set_aside:
                return code
