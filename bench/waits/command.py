"""The real `war`, as a process on a computer of its own: in a pipe, or on a pseudo-terminal."""

import asyncio
import os
import re
import subprocess
import sys
import termios
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.waits.wait import Group, Wait

TRIES = 3
HERE_ONLY = ("--bind=127.0.0.1", "--port=0", "--no-discovery")
_WAR = (sys.executable, "-m", "war_cli")
_ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[a-zA-Z]")
_GIVE_UP_S = 30


def group(measure: Callable[[int, Random], AsyncIterator[Wait]]) -> Group:
    async def all_waits(scale: int, dice: Random) -> list[Wait]:
        return [wait async for wait in measure(scale, dice)]

    return lambda scale, dice: asyncio.run(all_waits(scale, dice))


def ms_since(began_s: float) -> float:
    return 1000 * (perf_counter() - began_s)


class Terminal:
    """Each listener is given what is drawn, with no escape codes."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._unread, self._news = descriptor, "", asyncio.Event()
        self.listeners: list[Callable[[str], None]] = [self._keep]
        self.opened_at_s = perf_counter()

    def read(self) -> None:
        text = _ESCAPES.sub(b"", os.read(self._descriptor, 1 << 16)).decode(errors="replace")
        for listener in self.listeners:
            listener(text)

    def _keep(self, text: str) -> None:
        self._unread += text
        self._news.set()

    def type(self, keys: str) -> None:
        os.write(self._descriptor, keys.encode())

    async def shows(self, pattern: str) -> float:
        """Returns the milliseconds since it was opened."""
        try:
            async with asyncio.timeout(_GIVE_UP_S):
                while not (found := re.search(pattern, self._unread)):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise RuntimeError(f"{pattern!r} never came in: {self._unread[-2000:]}") from None
        self._unread = self._unread[found.end() :]
        return ms_since(self.opened_at_s)


class Computer:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory()
        self.data, self.state = Path(self._folder.name, "data"), Path(self._folder.name, "war")
        self._environment = os.environ | {
            "XDG_STATE_HOME": self._folder.name,
            "WAR_DATA": str(self.data),
            "LANGUAGE": "en",
            "TERM": "xterm-256color",
        }

    def once_ms(self, *arguments: str, program: tuple[str, ...] = _WAR) -> float:
        """Until it has ended."""
        began_s, command = perf_counter(), [*program, *arguments]
        subprocess.run(command, env=self._environment, stdout=subprocess.PIPE, check=True)
        return ms_since(began_s)

    def median_ms(self, *arguments: str, program: tuple[str, ...] = _WAR) -> float:
        return median(self.once_ms(*arguments, program=program) for _ in range(TRIES))

    @contextmanager
    def terminal(self, *arguments: str, size: tuple[int, int] = (80, 24)) -> Iterator[Terminal]:
        ours, theirs = os.openpty()
        termios.tcsetwinsize(ours, size[::-1])
        terminal, loop = Terminal(ours), asyncio.get_running_loop()
        with subprocess.Popen(
            [*_WAR, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=self._environment
        ) as process:
            loop.add_reader(ours, terminal.read)
            try:
                yield terminal
            finally:
                loop.remove_reader(ours)
                process.kill()
                os.close(ours)
                os.close(theirs)
