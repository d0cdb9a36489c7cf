"""A server as a process on the servers' core, and how ours is spoken to."""

import os
import resource
import secrets
import socket
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import Any, Self

import msgpack
import msgspec
import psutil

from bench.harness.heartbeat import Heartbeat
from bench.harness.sockets import Socket, frame

_CORES = sorted(os.sched_getaffinity(0))
_RAISED = (
    "max-connections", "max-connections-per-address", "max-rooms", "max-rooms-per-address",
    "max-message-rate", "max-message-rate-per-address",
)  # fmt: skip


class Event(msgspec.Struct, gc=False):
    """As much of one as a player needs."""

    type: str
    room: str = ""
    seat: int = -1
    by_table: bool = False
    waiting: list[int] | None = None
    code: str = ""


unpack_events = msgspec.msgpack.Decoder(list[Event]).decode


def pin_load_generator() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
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
            env=os.environ | {"NODE_ENV": "production", "DO_NOT_TRACK": "1"},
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

    def events_in(self, link: Socket, message: bytes) -> list[Event]:
        raise NotImplementedError

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        """Join the room, or with None open one."""
        raise NotImplementedError


class War(Server):
    name = "war"
    flags = tuple(f"--{limit}=100000" for limit in _RAISED)
    python = sys.executable

    def command_line(self) -> list[str]:
        where = ["--bind=127.0.0.1", f"--port={self.port}", f"--data={self.folder.name}"]
        return [self.python, "-m", "war_cli", "serve", *where, *self.flags]

    def command(self, kind: str, **fields: object) -> bytes:
        if kind == "flip":
            fields = {"id": "flip"} | fields
        return frame(msgpack.packb({"type": kind, **fields}))

    def events_in(self, link: Socket, message: bytes) -> list[Event]:
        return unpack_events(message)

    async def enter(self, link: Socket, room: str | None, fields: dict[str, Any]) -> None:
        await link.open(self.port, "/ws")
        fields = {"id": "hello", "key": secrets.token_hex(16)} | fields
        link.write(
            self.command("join", room=room, **fields) if room else self.command("create", **fields)
        )
        Heartbeat(link, self.command)
