"""Races in simulated time: the real router and real client sessions, on modelled links."""

import heapq
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from tests.support.storage import MemoryStorage
from tests.support.world import StrictMonitor
from war_client.session import Session
from war_protocol import commands
from war_protocol.codec import MSGPACK
from war_protocol.rules import Rules
from war_protocol.view import View
from war_server.connections.router import Router
from war_server.quotas import Quotas
from war_server.registry.link import Message
from war_server.registry.rooms import Registry

_TICK_MS = 100
_RESEND_AFTER_MS = 200  # Beyond a round trip: TCP's least timeout on Linux.
_LAPSE_SHARE, _LAPSE_GAPS = 0.05, (2, 5)


@dataclass(frozen=True)
class Line:
    """A link to the server. Like TCP, it keeps the order of what it carries."""

    round_trip_ms: int = 0
    jitter_ms: int = 0  # Up to this much more, each way.
    loss: float = 0
    stall_ms: int = 0
    stall_every_ms: int = 1

    def arrival_ms(self, now_ms: float, phase_ms: float, rng: random.Random) -> float:
        at_ms = now_ms + self.round_trip_ms / 2 + rng.uniform(0, self.jitter_ms)
        while rng.random() < self.loss:
            at_ms += self.round_trip_ms + _RESEND_AFTER_MS
        return at_ms + max(0, self.stall_ms - (at_ms + phase_ms) % self.stall_every_ms)


@dataclass(frozen=True)
class Person:
    taps_per_second: float
    line: Line = field(default_factory=Line)
    is_child: bool = False
    is_extra: bool = False  # One of a crowd: see `Extra`.

    def gap_ms(self, rng: random.Random) -> float:
        """An adult's gaps vary by a quarter. A child's vary by half, and some are lapses."""
        if not self.is_child:
            return 1000 / self.taps_per_second * rng.uniform(0.75, 1.25)
        gaps = rng.uniform(*_LAPSE_GAPS) if rng.random() < _LAPSE_SHARE else rng.uniform(0.5, 1.5)
        mean = 1 - _LAPSE_SHARE + _LAPSE_SHARE * sum(_LAPSE_GAPS) / 2
        return 1000 / self.taps_per_second * gaps / mean


class Evening:
    """One room, whose host is the first person."""

    def __init__(self, seed: int, rules: Rules, people: Sequence[Person]) -> None:
        self.rng, self.now_ms = random.Random(seed), 0.0
        self._queue: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        rooms = Registry(
            Quotas(), MemoryStorage(), StrictMonitor(), self.rng.randbytes, lambda: 0, 0
        )
        self.router = Router(rooms)
        self.seats = [Seat(self, people[0], commands.Create("P0", rules))]
        self._run_until(lambda: self.seats[0].session.view)
        for number, person in enumerate(people[1:], 1):
            kind = Extra if person.is_extra else Seat
            self.seats.append(kind(self, person, commands.Join(self.view.room, f"P{number}")))
        self._run_until(lambda: all(seat.session.view for seat in self.seats))

    @property
    def view(self) -> View:
        assert self.seats[0].session.view
        return self.seats[0].session.view

    def ask(self, command: commands.Command) -> None:
        self.seats[0].session.send(command)

    def race(self) -> float:
        """Returns how many seconds it took, without the countdown."""
        self.deal()
        began_ms = self.now_ms
        self._run_until(lambda: self.view.result)
        return (self.now_ms - began_ms) / 1000

    def deal(self) -> None:
        self.ask(commands.Start())
        self._run_until(lambda: self.view.phase == "playing")
        self.wait(self.seats[0].session.starts_in_ms(int(self.now_ms)))

    def wait(self, duration_ms: float) -> None:
        until_ms = self.now_ms + duration_ms
        self._run_until(lambda: self.now_ms >= until_ms)

    def at(self, time_ms: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._queue, (time_ms, next(self._order), action))

    def _run_until(self, done: Callable[[], object]) -> None:
        while not done():
            due_ms = self.router.rooms.next_deadline()
            if due_ms <= self._queue[0][0]:
                self.now_ms = max(self.now_ms, due_ms)
                self.router.rooms.advance(int(self.now_ms))
                self.router.flush(int(self.now_ms))
            else:
                self.now_ms, _, action = heapq.heappop(self._queue)
                action()


class Seat:
    """A person, their session, and both ends of their link."""

    def __init__(self, evening: Evening, person: Person, hello: commands.Command) -> None:
        self.person = person
        self.session = Session(hello)
        self._evening = evening
        self._phase_ms = evening.rng.uniform(0, person.line.stall_every_ms)
        self._arrives_ms = {"up": 0.0, "down": 0.0}
        self._connection = evening.router.connect(self, f"address {id(self)}")
        self.session.opened(int(evening.now_ms))
        self._tick()
        evening.at(evening.now_ms + evening.rng.uniform(0, 1000), self._tap)

    def send(self, message: Message) -> None:
        if MSGPACK not in message.encoded:
            message.encoded[MSGPACK] = MSGPACK.encode(message.events)
        self._carry("down", lambda: self._hear(message.encoded[MSGPACK]))

    def probe(self) -> None:
        self._carry("down", lambda: self._carry("up", lambda: self._reach_server(None)))

    def close(self, code: int, reason: str) -> None:
        raise AssertionError(reason)

    def _hear(self, data: bytes) -> None:
        list(self.session.receive(data, int(self._evening.now_ms)))

    def _tap(self) -> None:
        evening = self._evening
        if self.session.is_racing and not self.session.starts_in_ms(int(evening.now_ms)):
            self.session.tap(int(evening.now_ms))
            self._send_outgoing()
        evening.at(evening.now_ms + self.person.gap_ms(evening.rng), self._tap)

    def _tick(self) -> None:
        self.session.tick(int(self._evening.now_ms))
        assert self.session.wants_link, "this model has no redialling"
        self._send_outgoing()
        self._evening.at(self._evening.now_ms + _TICK_MS, self._tick)

    def _send_outgoing(self) -> None:
        while self.session.outgoing:
            self._carry("up", partial(self._reach_server, self.session.outgoing.pop(0)))

    def _reach_server(self, command: commands.Command | None) -> None:
        router, now_ms = self._evening.router, int(self._evening.now_ms)
        if command:
            router.receive(self._connection, command, now_ms)
        else:
            router.hear(self._connection, now_ms)
        router.flush(now_ms)

    def _carry(self, direction: str, action: Callable[[], object]) -> None:
        evening = self._evening
        at_ms = self.person.line.arrival_ms(evening.now_ms, self._phase_ms, evening.rng)
        self._arrives_ms[direction] = max(self._arrives_ms[direction], at_ms)
        evening.at(self._arrives_ms[direction], action)


class Extra(Seat):
    """Taps without reading the game, which makes a crowd several times cheaper to simulate.

    On a link with no delay that plays alike: the server refuses what a client would hold back.
    """

    def send(self, message: Message) -> None:
        if not self.session.view:
            super().send(message)

    def _tap(self) -> None:
        if self.session.view:
            self._reach_server(commands.Flip())
        self._evening.at(self._evening.now_ms + self.person.gap_ms(self._evening.rng), self._tap)

    def _tick(self) -> None:
        self._send_outgoing()
