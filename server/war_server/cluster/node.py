"""A server that is one node among several, on PostgreSQL. It serves one lease after another."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial

from war_protocol.errors import CloseCode
from war_server.admin.server import AdminServer
from war_server.cluster import maintenance
from war_server.cluster.certificate import self_signed
from war_server.cluster.lease import Lease
from war_server.cluster.lease_period import HEARTBEAT_MS, LEASE_MS, LeasePeriod
from war_server.cluster.outbound import MOVING
from war_server.cluster.transport import OutboundTransport, serve_peer
from war_server.connections.policy import Bans
from war_server.logs import log
from war_server.network.listener import bind
from war_server.network.private import AS_ADMIN, PrivateConnection, answering
from war_server.parts import Core, Parts, save_everything
from war_server.registry.rooms import Registry
from war_server.storage.errors import StorageError
from war_server.storage.interface import CountRooms, ListBans, Node
from war_server.storage.postgres import database, schema
from war_server.storage.postgres.store import PostgresStore

_ANSWER_WITHIN_S, _MAINTENANCE_WITHIN_S = 5, 30
_TRY_AGAIN_S = 0.5
_LAST_SAVE_TIMEOUT_S = 0.2  # All that was told is saved already, and the players are waiting.


class Clustered(Core):
    period: LeasePeriod

    def __init__(self, parts: Parts, url: str, node: Node) -> None:
        self.parts, self._url, self.node = parts, url, node
        self._admin = AdminServer(self)
        self._is_held_aside = False
        self._ended = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def forwarded(self) -> int:
        return self.period.mesh.forwarded()

    def trouble(self) -> str | None:
        if self._is_held_aside:
            return "drained"
        if self.period.has_ended:
            return "no-lease"
        return None if self.period.partitions.is_serving else "aside"

    def stand_aside(self, on: bool) -> None:
        partitions = self.period.partitions
        self._is_held_aside = partitions.is_held_aside = on
        if on and partitions.is_serving:
            partitions.is_serving = False
            self.period.end(CloseCode.RESTARTING, MOVING)

    async def take_lease(self, is_serving: bool) -> None:
        """Raises `StorageError`."""
        parts, now_ms = self.parts, self.parts.now_ms
        with ExitStack() as undo, database.explained():
            timeouts_s = _ANSWER_WITHIN_S, _MAINTENANCE_WITHIN_S, LEASE_MS / 1000
            db, spare, for_lease = await database.connect_together(self._url, timeouts_s, undo)
            # These come first, as a database that is far away would let the lease run out.
            store = await PostgresStore.start(db)
            bans, rooms = await store.carry_out([ListBans(), CountRooms()])
            if not (isinstance(bans, list) and isinstance(rooms, int)):
                raise StorageError("The bans and the rooms cannot be read.")
            lease = await Lease.take(for_lease, self.node, is_serving, LEASE_MS)
            naming = f"SET application_name = '{lease.session_name}'"
            await asyncio.gather(db.execute(naming), spare.execute(naming))
            store.node_id = lease.node.id
            asked_at_ms, reports = now_ms(), await lease.beat(is_serving, [])
            connections = undo.pop_all()

        def hang_up() -> None:
            for task in self._tasks:
                task.cancel()
            connections.close()
            self._ended.set()

        self.node, self.node_id, parts.policy.bans = lease.node, lease.node.id, Bans(bans)
        self.router, loop = parts.new_router(store), asyncio.get_running_loop()
        self.router.rooms.residency.in_all = rooms
        dial = partial(OutboundTransport, self)
        self.period = period = LeasePeriod(
            lease.node.id, is_serving, self.router, loop, now_ms, parts.sockets, dial, hang_up
        )
        self.driver, period.partitions.is_held_aside = period.driver, self._is_held_aside
        self._ended.clear()
        jobs = store.run(self.driver.end_turn_soon), self._keep(lease), self._maintain(spare)
        self._tasks = [loop.create_task(job) for job in jobs]
        for task in self._tasks:
            task.add_done_callback(partial(_end_on_fault, period))
        period.renew(asked_at_ms, reports)

    async def take_lease_after_lease(self) -> None:
        while True:
            await self._ended.wait()
            is_serving = self.period.partitions.is_serving
            why = "its lease is lost" if is_serving else "it cannot reach the other nodes"
            why = "it is drained" if self._is_held_aside else why
            log.warning("Node %d has given up its rooms: %s", self.node_id, why)
            await asyncio.gather(_empty(self.router.rooms), self._begin_again(is_serving))
            log.info("It has a new lease, as node %d", self.node_id)
            await asyncio.sleep(_TRY_AGAIN_S)  # A fault that ends each lease at once must not spin.

    async def serve_caller(self, caller: PrivateConnection, role: bytes) -> None:
        if role == AS_ADMIN:
            await self._admin.serve(caller)
        elif not self.period.has_ended:
            await serve_peer(self.period, caller, self.parts.now_ms)

    async def _begin_again(self, is_serving: bool) -> None:
        trouble = ""
        while self.period.has_ended:
            try:
                await self.take_lease(is_serving and not self._is_held_aside)
            except Exception as error:
                if str(error) != trouble:
                    trouble, is_a_bug = str(error), not isinstance(error, StorageError)
                    log.error("%s It keeps trying.", trouble, exc_info=is_a_bug)
                await asyncio.sleep(_TRY_AGAIN_S)

    async def _keep(self, lease: Lease) -> None:
        period, now_ms = self.period, self.parts.now_ms
        while not period.has_ended:
            asked_at_ms, was_serving = now_ms(), period.partitions.is_serving
            out_of_reach = period.mesh.out_of_reach(asked_at_ms)
            period.renew(asked_at_ms, await lease.beat(was_serving, out_of_reach))
            if period.partitions.is_serving and not was_serving:
                log.info("Node %d reaches the others, and takes players again", self.node_id)
            await asyncio.sleep(max(0, asked_at_ms + HEARTBEAT_MS - now_ms()) / 1000)

    async def _maintain(self, db: database.Connection) -> None:
        """Nothing is pushed, since NOTIFY takes a global lock at commit."""
        rooms = self.router.rooms
        while True:
            try:
                await maintenance.end_stuck_sessions(db, quiet_for_ms=LEASE_MS + 1000)
                listings = await maintenance.listings(db, self.node.id)
                rooms.public_list.show_others(listings, self.parts.now_ms())
                await self.ask(CountRooms())
                self.enforce(await self.ask(ListBans()))
            except (StorageError, *database.FAULTS) as error:
                if db.is_closed():
                    raise
                log.warning("Maintenance failed, and will be tried again: %s", type(error).__name__)
            await asyncio.sleep(1)


async def _empty(rooms: Registry) -> None:
    """Of a lease that has ended. Left to the garbage collector, they would all go in one pause."""
    for live in rooms.in_memory():
        rooms.residency.unload(live.code, MOVING)
        await asyncio.sleep(0)
    for queue in rooms.queues:
        queue.waiting.clear()


def _end_on_fault(period: LeasePeriod, task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()) and not period.has_ended:
        if isinstance(error, StorageError):
            log.error("%s", error)
        elif isinstance(error, database.FAULTS):
            log.error("%s", database.explain(error))
        else:
            log.error("Node %d has a fault", period.node_id, exc_info=error)
    period.end()


@asynccontextmanager
async def among_nodes(parts: Parts, url: str) -> AsyncIterator[Core]:
    """Raises `StorageError` or `StartError` if it cannot start."""
    log.info("Connecting to PostgreSQL")
    config, (tls, certificate) = parts.config, self_signed()
    async with schema.opened(url, may_migrate=True):
        pass
    with bind(config.advertise, config.link_port, ("--advertise", "--link-port")) as listening:
        port = listening.getsockname()[1]
        core = Clustered(parts, url, Node(0, config.advertise, port, certificate=certificate))
        await core.take_lease(is_serving=True)
        leases = asyncio.create_task(core.take_lease_after_lease())
        async with answering(listening, tls, lambda: core.node.secret, core.serve_caller):
            try:
                yield core
            finally:
                leases.cancel()
                with suppress(asyncio.CancelledError):
                    await leases
                await save_everything(core, _LAST_SAVE_TIMEOUT_S)
                core.period.end(CloseCode.RESTARTING, config.farewell)
                await parts.sockets.close_all(config.farewell)
