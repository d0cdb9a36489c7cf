"""`war history`, of a room on this computer and of one on a server."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench.harness.servers import War
from bench.waits.command import Computer
from bench.waits.saved import fill
from bench.waits.wait import Wait


def history(scale: int, dice: Random) -> Iterator[Wait]:
    computer, server, games = Computer(), War(), 20 * scale
    (own,), size = fill(computer.data, dice, 1, games), f"{games} games"
    yield Wait("war history, of one's own room", size, computer.median_ms("history", own))
    (room,) = fill(Path(server.folder.name), dice, 1, games)
    with server:
        for flags in ((), ("--json",), ("--csv",)):
            took_ms = Computer().median_ms("history", f"127.0.0.1:{server.port}/{room}", *flags)
            yield Wait(" ".join(("war history", *flags)), size, took_ms)
