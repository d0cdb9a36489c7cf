"""A node's process: the real `LeasePeriod`, on a loop that can freeze and lines that can be cut."""

from collections import deque
from functools import partial

from tests.simulation.database import SlowStorage
from tests.simulation.network import Link, Timer
from tests.support.world import StrictMonitor
from war_protocol.codec import MSGPACK
from war_server.cluster.lease_period import HEARTBEAT_MS, LeasePeriod
from war_server.connections.router import Router
from war_server.quotas import Quotas
from war_server.registry.rooms import Registry
from war_server.storage.interface import Node


class Pipe:
    """One direction of a TCP connection: in order, and held up for as long as it is cut."""

    def __init__(self, time, delay_ms, is_cut):
        self._time, self._delay_ms, self._is_cut = time, delay_ms, is_cut
        self._on_their_way = deque()
        self._arrives_at_ms = 0

    def carry(self, action):
        self._arrives_at_ms = max(self._arrives_at_ms, self._time.now_ms + self._delay_ms())
        self._on_their_way.append(action)
        self._time.after(self._arrives_at_ms - self._time.now_ms, self._arrive)

    def _arrive(self):
        if self._is_cut():
            self._time.after(500, self._arrive)
        else:
            self._on_their_way.popleft()()


class Machine:
    def __init__(self, sim, name):
        self._sim, self.name = sim, name
        self.period, self.links = None, []
        self.is_dead = False
        self._thawing = None  # While it is frozen: all that it will then do.
        self._lines = []
        self._take_lease(is_serving=True)

    # As an event loop.

    def run(self, action):
        if self._thawing is not None:
            self._thawing.append(action)
        elif not self.is_dead:
            action()

    def call_later(self, delay_s, callback):
        timer = Timer()
        self._sim.time.after(
            round(delay_s * 1000), self.run, lambda: timer.is_cancelled or callback()
        )
        return timer

    def call_soon(self, callback):
        return self.call_later(self._sim.rng.randint(0, 10) / 1000, callback)

    # As the gateway.

    def read_in(self):
        """Its links hand the router their commands as they arrive."""

    def write_out(self):
        for link in self.links:
            link.write_out()

    def cut_short(self, code, reason):
        for link in self.links:
            link.unwritten = [close for close in link.unwritten if callable(close)]
            link.close(code, reason)
        self.write_out()

    # Faults.

    def freeze(self, for_ms):
        if self._thawing is None:
            self._thawing = []
            self._sim.time.after(for_ms, self._thaw)

    def kill(self):
        self.is_dead = True
        if self.period:
            self._sim.database.end_session(self.period.node_id)
        for end in (*self.links, *self._lines):
            end.reset()

    def _thaw(self):
        actions, self._thawing = self._thawing, None
        for action in actions:
            self.run(action)

    def _take_lease(self, is_serving):
        sim, database = self._sim, self._sim.database
        if sim.is_cut(self.name, "database"):
            self.call_later(0.5, partial(self._take_lease, is_serving))
            return
        node = Node(next(database.node_ids), self.name, 0)
        database.begin_session(node, is_serving)
        lease = self._session(sim.quick_ms, "database", "lease")
        work = self._session(sim.storage_delay_ms, "database")

        def take_answer(answer):
            storage.answered.append(answer)
            period.driver.end_turn_soon()

        def hang_up():
            lease(partial(database.end_session, node.id), lambda _: None)
            self.call_later(0.05, partial(self._take_lease, period.partitions.is_serving))

        def beat():
            asked_at_ms = sim.time.now_ms
            report = node, period.partitions.is_serving, period.mesh.out_of_reach(asked_at_ms)
            lease(partial(database.beat, *report), partial(renew, asked_at_ms))

        def renew(asked_at_ms, reports):
            period.renew(asked_at_ms, reports) if reports else period.end()
            if not period.has_ended:
                listings = database.listings(but_for=node.id)
                period.router.rooms.public_list.show_others(listings, now_ms())
                self.call_later(HEARTBEAT_MS / 1000, beat)

        storage = SlowStorage(database, node.id, lambda job: work(job, take_answer))
        monitor, entropy, now_ms = StrictMonitor(), sim.rng.randbytes, lambda: sim.time.now_ms
        rooms = Registry(Quotas(), storage, monitor, entropy, lambda: now_ms() // 1000, now_ms())
        for queue in rooms.queues if node.id % 3 == 0 else ():
            queue.share = 1  # As in a crowd, its work has to queue.
        router = Router(rooms)
        period = LeasePeriod(node.id, is_serving, router, self, now_ms, self, self._dial, hang_up)
        self.period = period
        beat()

    def _session(self, delay_ms, *ways):
        def is_cut():
            return any(self._sim.is_cut(self.name, way) for way in ways)

        there, back = (Pipe(self._sim.time, delay_ms, is_cut) for _ in range(2))

        def request(job, then):
            there.carry(lambda: back.carry(partial(self.run, partial(then, job()))))

        return request

    def _dial(self, node, peer):
        period, far = self.period, self._sim.machines[node.host]
        ours, theirs = LineEnd(self._sim, self, far), LineEnd(self._sim, far, self)
        ours.other, theirs.other = theirs, ours
        ours.connect(period, peer.receive, lambda _: peer.lose())

        def answer():
            if (
                far.is_dead
                or not far.period
                or far.period.node_id != node.id
                or far.period.has_ended
            ):
                theirs.close()
            else:
                inbound = far.period.mesh.accept(theirs, self._sim.time.now_ms)
                theirs.connect(far.period, inbound.receive, inbound.lose)

        ours.pipe.carry(answer if far.is_dead else partial(far.run, answer))
        self._lines.append(ours)
        far._lines.append(theirs)
        return ours


class LineEnd:
    def __init__(self, sim, machine, far):
        self._sim, self._machine = sim, machine
        self.pipe = Pipe(sim.time, sim.quick_ms, partial(sim.is_cut, machine.name, far.name))
        self._is_closed = False

    def connect(self, period, receive, lose):
        self._period, self._receive, self._lose = period, receive, lose

    def send(self, data):
        if not self._is_closed:
            self.pipe.carry(partial(self.other._machine.run, partial(self.other._arrive, data)))

    def close(self):
        self.send(None)
        self._is_closed = True

    reset = close

    def _arrive(self, data):
        if not self._is_closed:
            now_ms = self._sim.time.now_ms
            self._receive(data, now_ms) if data else self._lose(now_ms)
            self._period.driver.end_turn_soon()


class NodeLink(Link):
    """A client's link to one machine. Output waits for the end of the turn, as a socket's does."""

    def __init__(self, sim, player, machine):
        self._machine, self._period, self.unwritten = machine, machine.period, []
        machine.links.append(self)
        self.opened_at_ms = sim.time.now_ms
        super().__init__(sim, player, machine.period.router)
        self._period.driver.end_turn_soon()

    def send(self, message):
        if not self._closed:
            self.unwritten.append(MSGPACK.encode(message.events))

    def close(self, code, reason):
        if not self._closed:
            self._closed = True
            self.unwritten.append(partial(super().close, code, reason))

    def owner(self):
        """The id of the node that has its room."""
        if self.connection.live:
            return self._period.node_id
        peers, channel = self._period.mesh._outbound.items(), self.connection.endpoint
        return next((node.id for node, peer in peers if channel in peer.channels.values()), None)

    def write_out(self):
        unwritten, self.unwritten = self.unwritten, []
        if messages := [data for data in unwritten if not callable(data)]:
            self._sim.checks.written(self, messages)
        for data in unwritten:
            if callable(data):
                data()
            else:
                self._carry("down", self._player.on_message, self, {"data": data})

    def _on_server(self, action):
        def act():
            if not self._server_hung_up:
                action()
                self._period.driver.end_turn_soon()
            if self._server_hung_up and self in self._machine.links:
                self._machine.links.remove(self)

        self._machine.run(act)
