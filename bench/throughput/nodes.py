"""What a flip costs on PostgreSQL, at the room's own node and through another. Linux only."""

import asyncio
import secrets
from contextlib import ExitStack
from typing import Any

import psutil
import uvloop

from bench.harness.load import Crowd, brief
from bench.harness.servers import War, pin_load_generator
from bench.harness.sockets import Socket
from tools.postgres import Postgres

ROOMS, WARM_UP_S, WINDOW_S = 250, 5, 20
_COUNTS = """
    SELECT pg_wal_lsn_diff(pg_current_wal_lsn(), '0/0'), txid_current(), n_tup_upd, n_tup_hot_upd,
        pg_total_relation_size(relid)
    FROM pg_stat_user_tables WHERE relname = 'rooms'
"""


class Node(War):
    def __init__(self, database: str, owner: "Node | None" = None) -> None:
        """With an owner, every room is opened there, and all its players come in here."""
        super().__init__()
        self.flags, self._owner = (*War.flags, f"--database={database}"), owner

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        if self._owner and room is None:
            fields, answered = fields | {"key": secrets.token_hex(16)}, asyncio.Event()
            await self._owner.enter(opener := Socket(lambda _: answered.set()), None, fields)
            await answered.wait()
            opener.transport.abort()
        await super().enter(link, room, fields)


def cpu_s(*processes: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def measure(postgres: Postgres, way: str) -> dict[str, float]:
    database = postgres.new_database()
    with ExitStack() as stack:
        owner = door = stack.enter_context(War() if way == "SQLite" else Node(database))
        if way == "forwarded":
            assert isinstance(owner, Node)
            door = stack.enter_context(Node(database, owner))
        await (crowd := Crowd(door)).seat(ROOMS)
        backends = psutil.Process(postgres.process.pid).children()
        lasting = [each for each in backends if "autovacuum worker" not in each.cmdline()[0]]
        readings = []

        async def read_after(delay_s: float) -> None:
            await asyncio.sleep(delay_s)
            used = crowd.tally.sent, cpu_s(owner.process), cpu_s(door.process), cpu_s(*lasting)
            query = "SELECT 0, 0, 0, 0, 0" if way == "SQLite" else _COUNTS
            counts = await asyncio.to_thread(postgres.query, database, query)
            readings.append([*used, *map(int, counts.split("|"))])

        # Readings are taken outside the window of waits, as starting psql holds up this process.
        figures, *_ = await asyncio.gather(
            crowd.play(1, WARM_UP_S, WINDOW_S),
            read_after(WARM_UP_S - 1),
            read_after(WARM_UP_S + WINDOW_S + 0.1),
        )
        crowd.leave()
    flips, owner_s, door_s, database_s, log, commits, saves, in_place, _ = (
        after - before for before, after in zip(*readings, strict=True)
    )
    report = {
        "flips_per_s": figures.flips_per_s,
        "p50_ms": figures.p50_ms,
        "p99_ms": figures.p99_ms,
    }
    report["owner_us"] = 1e6 * owner_s / flips
    if door is not owner:
        report["forwarder_us"] = 1e6 * door_s / flips
    if way != "SQLite":
        report |= {
            "database_us": 1e6 * database_s / flips,
            "saves_per_flip": saves / flips,
            "saves_per_commit": saves / commits,
            "log_bytes_per_save": log / saves,
            "share_in_place": in_place / saves,
            "table_kib": readings[-1][-1] / 1024,
        }
    return report


async def main(postgres: Postgres) -> None:
    for way in ("SQLite", "direct", "forwarded"):
        print(f"{way}: {brief(await measure(postgres, way))}", flush=True)


if __name__ == "__main__":
    with Postgres() as running:
        pin_load_generator()
        uvloop.run(main(running))
