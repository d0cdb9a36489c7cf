"""Runs the rooms that are in memory: what they tell, when they are saved, and their timers."""

from collections.abc import Callable
from functools import partial

from war_protocol import closings, refusals
from war_protocol.errors import CloseCode
from war_protocol.events import error_of
from war_server.bucket import buckets
from war_server.engine.dice import SEED_BYTES, Dice, Entropy
from war_server.monitor import Monitor
from war_server.quotas import Quotas
from war_server.registry.invites import Invites
from war_server.registry.live_room import LiveRoom
from war_server.registry.probes import PROBE_AFTER_MS, watch_links
from war_server.registry.public_list import PublicList
from war_server.registry.residency import Residency, Then
from war_server.registry.saver import Saver
from war_server.registry.table_flips import TableFlips
from war_server.registry.timers import NEVER_MS, Timers
from war_server.registry.work_queue import WORK_A_TURN, WorkQueue
from war_server.room.keeping import Keeping
from war_server.room.members.roster import AWAY_GRACE_MS
from war_server.room.outcome import Outcome, outcome_of
from war_server.room.passes import new_pass
from war_server.room.play.dealer import FAIR, Dealer
from war_server.room.room import Room
from war_server.room.snapshot import RoomState
from war_server.storage.interface import Failed, Keep, Loaded, SaveResult, Slot, Storage

_SOON_MS = 100
# Clients ping after a quiet spell, so those who were told together would then ping together.
_BROADCAST_REST_MS = 10
SLOTS_A_MINUTE = 30  # For one address. Each may delete a room, while saves wait.


class Registry:
    """Whatever goes wrong with one room, in its own code or in storage, stops only that room."""

    def __init__(
        self,
        quotas: Quotas,
        storage: Storage,
        monitor: Monitor,
        entropy: Entropy,
        unix_s: Callable[[], int],
        now_ms: int,
        dealer: Dealer = FAIR,
    ) -> None:
        self.invites, self.unix_s, self.dealer = Invites(), unix_s, dealer
        # Comings and goings share a queue, so that nobody comes back before they have gone.
        self.arrivals, self.commands = WorkQueue(), WorkQueue()
        self.broadcasts = WorkQueue(_BROADCAST_REST_MS)
        self.public_list = PublicList(self.broadcasts)
        self.residency = Residency(
            storage, monitor, self._bring_to_life, self._forget, quotas.resting_days, now_ms
        )
        self.queues = self.residency.answers, self.commands, self.arrivals, self.broadcasts
        self.saver = Saver(storage, monitor, self.set_aside, self._abandon)
        self.quotas, self.entropy, self.monitor = quotas, entropy, monitor
        self._table_flips = TableFlips(entropy, dealer.speed_percent)
        self._slot_requests = buckets(SLOTS_A_MINUTE / 60, SLOTS_A_MINUTE)
        self._timers, self._probe_timers = Timers(), Timers()

    def get(self, code: str) -> LiveRoom | None:
        return self.residency.rooms.get(code)

    def in_memory(self) -> list[LiveRoom]:
        return list(self.residency.rooms.values())

    def players(self) -> int:
        return sum(len(live.connections) for live in self.in_memory())

    def games(self) -> int:
        """Being played, with someone there."""
        return sum(
            len(each.room.games.tables) for each in self.in_memory() if each.room.is_occupied()
        )

    def publish(self, live: LiveRoom, outcome: Outcome, now_ms: int) -> None:
        """Tell the room what happened, once it is saved if it must be."""
        if outcome.must_save:
            self.saver.save_changes(live, now_ms)
        if outcome.events:
            live.tell_all(outcome.events)
        if (played := live.room.state.games_played) != live.games_counted:
            self.monitor.games_finished += played - live.games_counted
            live.games_counted = played
        self._timers.wake_by(live.code, live.room.next_deadline())
        if (games := live.room.games).tables:
            self._probe_timers.wake_by(live.code, now_ms + PROBE_AFTER_MS[games.rules.mode])
        self._table_flips.note(live.code, live.room.games.is_hurrying())
        self.public_list.note(live)
        if live.room.state.pass_is_due and live.room.roster.has_opener():
            self.change_pass(live, now_ms)
        if live.room.keeping.must_ask:
            self._ask_for_slot(live, now_ms)

    def note_presence(self, live: LiveRoom, now_ms: int) -> None:
        """Call after a connection has entered the room or gone from it."""
        self.saver.save(live, now_ms)  # Storage ages the rooms that it knows to be empty.
        if not live.room.is_occupied():
            live.unload_at_ms = now_ms + AWAY_GRACE_MS  # Until then, it keeps its chat.
            self._timers.wake_by(live.code, live.unload_at_ms)
        elif live.is_resting:
            live.is_resting = False
            self.residency.in_all += 1

    def change_pass(self, live: LiveRoom, now_ms: int) -> None:
        """After a removal, once the one who was removed no longer hears the room."""
        live.room.state.room_pass = new_pass(Dice(self.entropy(SEED_BYTES)))
        live.room.state.pass_is_due = False
        self.saver.save(live, now_ms)
        addresses_change = self.invites.online is not None  # If not, spare the drawing.
        live.tell_all([self.invites.on_change(live.room.state, with_qr=addresses_change)])

    def close_when_saved(
        self, live: LiveRoom, player: str, code: CloseCode, reason: str, now_ms: int
    ) -> None:
        """For one who was removed, and may hear of that only once it is saved."""
        if connection := live.connections.get(player):
            connection.step_out()
            connection.closed = True
            self.note_presence(live, now_ms)
            live.once_saved(connection, partial(connection.close, code, reason))

    def for_each(
        self, act: Callable[[LiveRoom, int], int | None], now_ms: int, then: Then | None = None
    ) -> None:
        """A few rooms in each turn. `then` gets the sum of what `act` returned.

        Each is charged for a look at its members. An `act` that does more charges for that.
        """
        total = 0

        def visit(live: LiveRoom, now_ms: int) -> None:
            nonlocal total
            try:
                total += (live.is_loaded and act(live, now_ms)) or 0
            except Exception as error:
                self.set_aside(live, error, now_ms)

        for live in self.in_memory():
            self.broadcasts.do(1 + len(live.links) // 2, partial(visit, live), now_ms)
        if then:
            self.broadcasts.do(0, lambda now_ms: then(total, now_ms), now_ms)

    def announce(self, text: str, now_ms: int, then: Then) -> None:
        """The text must be clean. `then` gets how many it reached."""

        def tell(live: LiveRoom, now_ms: int) -> int:
            if live.gate.is_full:
                return 0
            self.publish(live, live.room.announce(text), now_ms)
            self.broadcasts.charge(live.work)
            return len(live.connections)

        self.for_each(tell, now_ms, then)

    def set_aside(self, live: LiveRoom, error: Exception, now_ms: int) -> None:
        self.residency.set_aside(live.code, error, now_ms)

    def next_deadline(self) -> int:
        due_ms = NEVER_MS
        for queue in self.queues:
            if queue.waiting:
                due_ms = min(due_ms, queue.due_ms)
        return min(
            due_ms,
            self.residency.sweep_at_ms,
            self._timers.due_ms,
            self._probe_timers.due_ms,
            self.saver.next_deadline(),
            self.public_list.due_ms,
        )

    def advance(self, now_ms: int) -> None:
        """Rooms that are due, and for which this turn has no room, stay due."""
        for timers, wake in ((self._probe_timers, self._probe), (self._timers, self._wake)):
            work = 0
            while work < WORK_A_TURN and (code := timers.pop_due(now_ms)):
                work += 1
                try:
                    if live := self.get(code):  # It may have been unloaded since.
                        work += wake(live, now_ms)
                except Exception as error:
                    self.residency.set_aside(code, error, now_ms)
        if self.residency.sweep_at_ms <= now_ms:
            self.residency.sweep(now_ms)
        self.public_list.advance(now_ms)

    def save_all(self, now_ms: int) -> None:
        """Before a stop, save even what is cheap to lose."""
        self.saver.commit_delay_ms = 0  # No timer will come to end it.
        for live in self.in_memory():
            self.saver.save(live, now_ms)

    def _probe(self, live: LiveRoom, now_ms: int) -> int:
        if live.gate.is_full:
            self._probe_timers.wake_by(live.code, now_ms + _SOON_MS)
        elif players := [p for table in live.room.games.tables for p in table.due_to_flip()]:
            silent, again_ms = watch_links(live, players, now_ms)
            for connection in silent:
                self.publish(live, live.room.note_link(connection.player, False, now_ms), now_ms)
            self._probe_timers.wake_by(live.code, again_ms)
            return len(players) + len(silent) * live.work
        return 0

    def _wake(self, live: LiveRoom, now_ms: int) -> int:
        """Returns the work that it took, as `_probe` does."""
        if live.room.is_occupied():
            due_ms = max(live.room.next_deadline() or 0, self._table_flips.next_share_ms(live))
            if due_ms > now_ms:  # Play has moved it on since it was set.
                self._timers.wake_by(live.code, due_ms)
                return 0
        outcome = None if live.gate.is_full else self._table_flips.advance(live, now_ms)
        if outcome is None:
            self._timers.wake_by(live.code, now_ms + _SOON_MS)
            return 0
        self.publish(live, outcome, now_ms)
        if not live.room.is_occupied():
            if now_ms >= live.unload_at_ms and live.gate.is_open:
                self.residency.unload(live.code, closings.ROOM_IS_EMPTY.id)  # A screen comes back.
            else:
                self._timers.wake_by(live.code, max(live.unload_at_ms, now_ms + _SOON_MS))
        return live.work + len(outcome.events)

    def _ask_for_slot(self, live: LiveRoom, now_ms: int) -> None:
        """If it is put off, or storage fails, the room's next change asks again."""
        if not self._slot_requests(live.address).take(now_ms):
            return
        keeping = live.room.keeping

        def take(slot: Slot | Failed, now_ms: int) -> None:
            keeping.is_asking = False
            if isinstance(slot, Slot) and live.is_loaded:
                keeping.has_slot = slot.is_granted
                if not slot.is_granted:
                    limit = "--max-resting-rooms or --max-resting-rooms-per-address"
                    self.monitor.limit_met(limit, live.address, f"room {live.code} is not kept")
                self.publish(live, outcome_of(live.room.review(now_ms)), now_ms)

        keeping.is_asking, keeping.must_ask = True, False
        self.residency.ask(Keep(live.code, self.quotas), take)

    def _bring_to_life(self, state: RoomState, stored: Loaded, now_ms: int) -> LiveRoom:
        state.room_pass = state.room_pass or new_pass(Dice(self.entropy(SEED_BYTES)))
        keeping = Keeping(state, self.quotas.resting_days, stored.has_slot)
        empty_since_ms = now_ms - max(0, stored.empty_for_ms)
        room = Room(
            state,
            self.quotas.max_watchers,
            empty_since_ms,
            now_ms,
            keeping,
            self.unix_s,
            self.dealer,
        )
        missed = room.advance(self.entropy, now_ms, hurry_allowance=0)  # Places may have lapsed.
        live = LiveRoom(
            state.code, state.owner, room, unload_at_ms=now_ms, is_resting=stored.is_resting
        )
        live.games_counted = state.games_played
        self.publish(live, missed, now_ms)
        self._timers.wake_by(live.code, now_ms)
        return live

    def _abandon(self, live: LiveRoom, result: SaveResult) -> None:
        if result is SaveResult.LOST:
            self.residency.unload(live.code, closings.ROLLED_BACK.id)
            return
        for connection in live.everyone():
            connection.tell_at_once(error_of(refusals.CANNOT_SAVE()))
        self.residency.unload(live.code, refusals.CANNOT_SAVE.text)

    def _forget(self, live: LiveRoom) -> None:
        self._timers.cancel(live.code)
        self._table_flips.note(live.code, is_hurrying=False)
        self.public_list.forget(live.code)
