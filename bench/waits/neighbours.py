"""Another room's worst ping, during each thing that a guest or an operator can do. Linux only."""

import argparse
import asyncio
import gc
import os
import socket
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import uvloop

from bench.harness.load import Crowd
from bench.harness.servers import War, pin_load_generator
from bench.harness.sockets import CLOSE, frame
from bench.throughput.nodes import Node
from bench.waits.neighbourhood import SEATS, Case, Guest, Neighbourhood, Report, in_batches
from bench.waits.wait import Wait
from tools.postgres import Postgres
from war_cli.commands.admin import client
from war_client.session import QUIET_MS
from war_protocol import locales
from war_server.admin import messages
from war_server.storage.interface import Ban

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def _get_together(streams: list[Stream], paths: Iterable[str]) -> None:
    for (_, writer), path in zip(streams, paths, strict=True):
        writer.write(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    for reader, writer in streams:
        if b" 200 " not in (status := await reader.readline()):
            raise RuntimeError(f"the server answered {status!r}")
        writer.close()


async def _streams(port: int, count: int) -> list[Stream]:
    return await in_batches(asyncio.open_connection("127.0.0.1", port) for _ in range(count))


async def requests(hood: Neighbourhood) -> None:
    streams = await _streams(hood.server.port, count := 20 * hood.scale)
    links = [f"https://{hood.dice.randbytes(100).hex()}/BCDFG" for _ in streams]
    async with hood.during("QR codes of long links", f"{count} at once"):
        await _get_together(streams, (f"/qr.svg?link={link}" for link in links))
    streams = await _streams(hood.server.port, count := 200 * hood.scale)
    async with hood.during("requests for the page", f"{count} at once"):
        await _get_together(streams, ["/"] * count)


async def flood(hood: Neighbourhood) -> None:
    guests = await in_batches(hood.enter(None) for _ in range(25 * hood.scale))
    pings = hood.server.command("ping") * 100
    async with hood.during("bursts of 100 pings", f"{len(guests)} connections"):
        for guest in guests:
            guest.link.write(pings)
        for guest in guests:
            await guest.hears("pong", 100)
    await hood.empty()


async def history(hood: Neighbourhood) -> None:
    await (players := Crowd(hood.server, seats=32, round_limit=1)).seat(1)
    watcher = await hood.enter(players.rooms[0][0].room.result(), watch=True)
    players.tally.eager = True
    players.deal()
    await watcher.hears("game_over", games := 20 * hood.scale)
    players.leave()
    await hood.settle()
    async with hood.during("history, asked for ten times", f"{games} games of 32"):
        for _ in range(10):
            watcher.send("history")
        await watcher.hears("history", 10)
    await hood.empty()


async def tournament(hood: Neighbourhood) -> None:
    rules = {"tournament": 2, "round_limit": 10 * hood.scale}
    async with hood.during("a tournament of 32, skipped through", f"{10 * hood.scale} rounds"):
        host, *_ = await hood.room(32, rules=rules)
        await host.ask("start")
        for game in (1, 2):
            await host.hears("started", game)
            await host.ask("finish")
    await hood.empty()


async def playing_out(hood: Neighbourhood) -> None:
    rooms = await in_batches(hood.room(2) for _ in range(100 * hood.scale))
    async with hood.during("games that are dealt together", f"{len(rooms)} games"):
        await asyncio.gather(*(host.ask("start") for host, _ in rooms))
    async with hood.during("games that play themselves out", f"{len(rooms)} games"):
        await asyncio.gather(*(host.ask("finish") for host, _ in rooms))
        await asyncio.sleep(5)
    await hood.empty()


async def listing(hood: Neighbourhood) -> None:
    hosts = await in_batches(hood.enter(None, public=True) for _ in range(20))

    async def reader() -> Guest:
        await (guest := await hood.visitor()).ask("list_rooms")
        return guest

    await asyncio.sleep(1.5)  # Another node polls for the list.
    readers = await in_batches(reader() for _ in range(500 * hood.scale))
    async with hood.during("a listing changes", f"{len(readers)} readers"):
        await hood.enter(hood.dice.choice(hosts).room)
        for each in readers:
            await each.hears("rooms", 2)
    await hood.empty()


async def arriving(hood: Neighbourhood) -> None:
    async with hood.during("a crowd arrives", f"{1000 * hood.scale} players"):
        await hood.crowd()


async def idling(hood: Neighbourhood) -> None:
    size = f"{len(await hood.crowd())} players"
    async with hood.during("nothing but keepalives", size):
        await asyncio.sleep(3)
    tags = list(locales.files())
    streams = await _streams(hood.server.port, len(tags))
    async with hood.during("the first request for each language", size):
        await _get_together(streams, (f"/?lang={tag}" for tag in tags))
    async with hood.during("/metrics", size):
        await _get_together(await _streams(hood.metrics_port, 1), ["/metrics"])


async def bans(hood: Neighbourhood) -> None:
    size = f"{len(await hood.crowd())} players"
    flag, _, store = hood.store.partition("=")
    calling = client.in_folder(Path(store)) if flag == "--data" else client.on_database(store)
    async with hood.during("bans of 25 lengths", size), calling as server:
        for length in range(8, 33):
            await server.ask_all(messages.PutBan(Ban(f"10.0.0.0/{length}", None, "")))
    async with hood.during("a ban is lifted, and one expires", size):
        await hood.admin("unban", "10.0.0.0/8")
        await hood.admin("ban", f"192.0.2.{hood.dice.randrange(256)}", "--for=1s")
        await asyncio.sleep(3)


async def operating(hood: Neighbourhood) -> None:
    crowd = await hood.crowd()
    size, code = f"{len(crowd)} players", (await hood.enter(None)).room
    async with hood.during("war admin say", size):
        await hood.admin("say", hood.dice.randbytes(100).hex())
        for guest in crowd:
            await guest.hears("said")
        await asyncio.sleep(QUIET_MS / 1000 + 0.5)  # Having heard together, they ping together.
    with TemporaryDirectory() as folder:
        backup = [["backup", f"{folder}/copy"]] if not hood.owner else []
        for words in (["status"], ["rooms"], ["show", code], ["close", code], ["drain"], *backup):
            async with hood.during(f"war admin {words[0]}", size):
                await hood.admin(*words)
    await hood.admin("drain", "--cancel")


async def dropping(hood: Neighbourhood) -> None:
    crowd = await hood.crowd()
    leavers = hood.dice.sample(crowd, len(crowd) * 9 // 10)
    size = f"{len(leavers)} players"
    async with hood.during("connections are cut together", size):
        for guest in leavers:
            guest.link.transport.abort()
        await hood.settle()
    async with hood.during("a crowd resumes at once", size):
        await asyncio.gather(*(guest.resume() for guest in leavers))
    async with hood.during("connections say goodbye together", size):
        for guest in leavers:
            guest.link.write(frame((1001).to_bytes(2), CLOSE))
        await hood.settle()
    await in_batches(guest.resume() for guest in leavers)


async def losing_rooms(hood: Neighbourhood) -> None:
    """One server is killed. Among nodes, the one that has the rooms gives up its lease."""
    crowd = await hood.crowd()
    size = f"{len(crowd)} players"
    await in_batches(host.ask("start") for host in crowd[::SEATS])
    hood.bystanders.pop().leave()
    if owner := hood.owner:
        node = f"--node=127.0.0.1:{owner.port}"
        async with hood.during("another node gives up its lease", size):
            await hood.admin("drain", node)
            await hood.settle()
    else:
        hood.server.process.kill()
        hood.server.process.wait()
        hood.server.start()
        await hood.add_bystander(hood.server)
    async with hood.during("a crowd resumes its stored games", size):
        await asyncio.gather(*(guest.resume() for guest in crowd))


CASES: list[Case] = [
    requests, flood, history, tournament, playing_out, listing,
    arriving, idling, bans, operating, dropping, losing_rooms,
]  # fmt: skip


async def _run(
    cases: list[Case], scale: int, dice: Random, database: str | None, report: Report
) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        metrics_port = free.getsockname()[1]
    with ExitStack() as stack:
        owner = stack.enter_context(Node(database)) if database else None
        server = Node(database, owner) if database else War()
        server.flags = (*server.flags, f"--metrics-port={metrics_port}")
        stack.enter_context(server)
        store = f"--database={database}" if database else f"--data={server.folder.name}"
        hood = Neighbourhood(server, owner, store, metrics_port, scale, dice, report)
        for node in filter(None, (server, owner)):
            await hood.add_bystander(node)
        for case in cases:
            await case(hood)
            gc.collect()
        for bystander in hood.bystanders:
            bystander.leave()
        await hood.empty()


def measure(cases: list[Case], scale: int, dice: Random, on_nodes: bool, report: Report) -> None:
    """On nodes, every guest comes in at one, and is forwarded to the other."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        database = stack.enter_context(Postgres()).new_database() if on_nodes else None
        stack.callback(os.sched_setaffinity, 0, cores)
        stack.callback(gc.enable)
        pin_load_generator()
        gc.disable()
        uvloop.run(_run(cases, scale, dice, database, report))


def neighbours(scale: int, dice: Random, on_nodes: bool = False) -> list[Wait]:
    waits: list[Wait] = []
    measure(CASES, scale, dice, on_nodes, waits.append)
    return waits


def through_nodes(scale: int, dice: Random) -> list[Wait]:
    return [replace(wait, name=f"nodes: {wait.name}") for wait in neighbours(scale, dice, True)]


def _show(wait: Wait) -> None:
    print(f"{wait.name:44}{wait.ms:8.0f} ms  {wait.size}", flush=True)


def main() -> None:
    by_name = {case.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(prog="python -m bench.waits.neighbours", description=__doc__)
    parser.add_argument("cases", nargs="+", choices=by_name)
    parser.add_argument("--scale", type=int, default=10)
    parser.add_argument("--nodes", action="store_true")
    options = parser.parse_args()
    cases = [by_name[name] for name in options.cases]
    measure(cases, options.scale, Random(), options.nodes, _show)


if __name__ == "__main__":
    main()
