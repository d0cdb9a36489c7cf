"""The side of `war admin`: finds a server's nodes, and reads the rooms that none has loaded."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from war_protocol.text import printable
from war_server.admin import access, messages
from war_server.admin.messages import AdminError, Reply, RoomReport
from war_server.network.private import AS_ADMIN, BROKEN, PrivateConnection
from war_server.storage.errors import require_postgres_extra
from war_server.storage.interface import Node

Result = TypeVar("Result")
_CALL_WITHIN_S = 3
_REPLY_WITHIN_S = 15
# Of one room, or of all; and only of those that rest, only of the others, or of either.
Snapshots = Callable[[str | None, bool | None], Awaitable[list[bytes]]]


@dataclass
class AdminClient:
    nodes: dict[Node, PrivateConnection]
    silent: list[Node]  # They hold a lease, but their private ports did not answer.
    snapshots: Snapshots

    async def ask(self, node: Node, request: messages.Request) -> Reply:
        self.nodes[node].send(msgspec.msgpack.encode(request))
        try:
            async with asyncio.timeout(_REPLY_WITHIN_S):
                reply = msgspec.msgpack.decode(await self.nodes[node].receive(), type=Reply)
        except BROKEN:
            raise AdminError("The server stopped answering; see its log, and try again.") from None
        if reply.problem:
            raise AdminError(reply.problem)
        return reply

    async def ask_all(self, request: messages.Request) -> list[Reply]:
        return await asyncio.gather(*(self.ask(node, request) for node in self.nodes))

    async def rooms(self, only: str | None = None, resting: bool = False) -> list[RoomReport]:
        from war_server.admin import reports

        stored = (
            reports.of_snapshot(each, resting) for each in await self.snapshots(only, resting)
        )
        loaded = (r for reply in await self.ask_all(messages.Rooms(only)) for r in reply.rooms)
        found = {room.code: room for room in (*stored, *loaded) if room}
        return [room for room in found.values() if room.resting == resting]


def run(folder: Path, url: str | None, work: Callable[[AdminClient], Awaitable[Result]]) -> Result:
    async def connected() -> Result:
        async with on_database(url) if url else in_folder(folder) as server:
            for node in server.silent:
                where = printable(f"Node {node.id}, at {node.host}")
                print(f"{where}, does not answer, and is left out.", file=sys.stderr)
            return await work(server)

    return asyncio.run(connected())


@asynccontextmanager
async def in_folder(folder: Path) -> AsyncIterator[AdminClient]:
    not_running = (
        f"No War server is running on {folder}; start one, or name its folder with --data."
    )
    try:
        way_in = access.read_from(folder)
    except PermissionError:
        raise AdminError(f"You may not read {folder}; run this as the server's user.") from None
    except (OSError, ValueError):
        raise AdminError(not_running) from None

    async def snapshots(only: str | None, resting: bool | None) -> list[bytes]:
        from war_cli.stores import backup

        return list(backup.snapshots(folder, only, resting))

    async with _calling([Node(0, "127.0.0.1", way_in.port, way_in.secret)], snapshots) as server:
        if not server.nodes:
            raise AdminError(f"{not_running} A server of an older version needs its own war admin.")
        yield server


@asynccontextmanager
async def on_database(url: str) -> AsyncIterator[AdminClient]:
    require_postgres_extra()
    from war_server.storage.postgres import schema, statements

    async def snapshots(only: str | None, resting: bool | None) -> list[bytes]:
        query = f"""
            SELECT {statements.SAVED} FROM war.rooms
            WHERE ($1::text IS NULL OR code = $1) AND resting = coalesce($2, resting)
        """
        return [row[0] for row in await db.fetch(query, only, resting)]

    async with schema.opened(url, may_migrate=False) as db:
        if not (nodes := await schema.living_nodes(db)):
            raise AdminError("No War node is running on that database.")
        async with _calling(nodes, snapshots) as server:
            if not server.nodes:
                raise AdminError("No node answers here; run this on the nodes' private network.")
            yield server


@asynccontextmanager
async def _calling(nodes: list[Node], snapshots: Snapshots) -> AsyncIterator[AdminClient]:
    async def call(node: Node) -> PrivateConnection | None:
        try:
            async with asyncio.timeout(_CALL_WITHIN_S):
                return await PrivateConnection.call(node, AS_ADMIN)
        except BROKEN:
            return None

    answers = zip(nodes, await asyncio.gather(*map(call, nodes)), strict=True)
    answering = {node: connection for node, connection in answers if connection}
    try:
        yield AdminClient(answering, [node for node in nodes if node not in answering], snapshots)
    finally:
        for connection in answering.values():
            connection.close()
