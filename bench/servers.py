"""The two servers as processes on a core of their own, and how each is spoken to."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import msgpack
import psutil

from bench.sockets import Socket, frame

_CORES = sorted(os.sched_getaffinity(0))
_RAISED = (
    "max-connections", "max-connections-per-address", "max-rooms", "max-rooms-per-address",
    "max-message-rate", "max-message-rate-per-address",
)  # fmt: skip


def pin_load_generator() -> None:
    os.sched_setaffinity(0, {_CORES[-1]})


class Server:
    name: str
    process: psutil.Popen
    started_in_s: float

    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]
        self.folder = TemporaryDirectory()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.folder.cleanup()

    def start(self) -> None:
        began = time.perf_counter()
        self.process = psutil.Popen(
            self.command_line(),
            env=os.environ | {"NODE_ENV": "production"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, {_CORES[0]}),
        )
        while not self._answers():
            if self.process.poll() is not None or time.perf_counter() > began + 30:
                raise RuntimeError(f"{self.name} did not start: {self.command_line()}")
            time.sleep(0.01)
        self.started_in_s = time.perf_counter() - began

    def _answers(self) -> bool:
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as probe:
                probe.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
                return bool(probe.recv(1))
        except OSError:
            return False

    def cpu_s(self) -> float:
        """Every thread's time, in the kernel and out of it."""
        times = self.process.cpu_times()
        return times.user + times.system

    def memory_bytes(self) -> int:
        return self.process.memory_info().rss

    def command_line(self) -> list[str]:
        raise NotImplementedError

    def command(self, kind: str) -> bytes:
        raise NotImplementedError

    def events_in(self, link: Socket, message: bytes) -> bytes:
        raise NotImplementedError

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        """Join the room, or with None open one."""
        raise NotImplementedError


class War(Server):
    name = "war"
    flags = tuple(f"--{limit}=100000" for limit in _RAISED)

    def command_line(self) -> list[str]:
        where = ["--bind=127.0.0.1", f"--port={self.port}", f"--data={self.folder.name}"]
        return [sys.executable, "-m", "war_cli", "serve", *where, *self.flags]

    def command(self, kind: str, **fields: object) -> bytes:
        return frame(msgpack.packb({"type": kind, **fields}))

    def events_in(self, link: Socket, message: bytes) -> bytes:
        return message

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        await link.open(self.port, "/ws")
        link.write(
            self.command("join", room=room, **fields) if room else self.command("create", **fields)
        )


class Colyseus(Server):
    name = "colyseus"
    _JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"
    _EVENTS = _ROOM_DATA + msgpack.packb("events")

    def command_line(self) -> list[str]:
        return ["node", str(Path(__file__).parent / "colyseus" / "server.js"), str(self.port)]

    def command(self, kind: str) -> bytes:
        return frame(self._ROOM_DATA + msgpack.packb(kind))

    def events_in(self, link: Socket, message: bytes) -> bytes:
        if message.startswith(self._EVENTS):
            return message[len(self._EVENTS) :]
        if message.startswith(self._JOIN_ROOM):
            link.write(frame(self._JOIN_ROOM))
        return msgpack.packb([])

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = json.dumps(fields)
        action = f"joinById/{room}" if room else "create/war"
        writer.write(
            f"POST /matchmake/{action} HTTP/1.0\r\nHost: x\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        seat = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
        writer.close()
        await link.open(
            self.port, f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
        )
