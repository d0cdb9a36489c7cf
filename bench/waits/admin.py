"""Each `war admin` command, and `war migrate`."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench.harness.servers import War
from bench.waits.command import Computer
from bench.waits.saved import a_name, fill
from bench.waits.wait import Wait
from tools.postgres import Postgres

_GAMES = 20


def admin(scale: int, dice: Random) -> Iterator[Wait]:
    computer, server, rooms = Computer(), War(), 1000 * scale
    code = dice.choice(fill(Path(server.folder.name), dice, rooms, _GAMES, resting=False))
    size, address = f"{rooms} rooms of {_GAMES} games", f"203.0.113.{dice.randrange(256)}"
    backup, data = str(computer.data.with_name("backup")), f"--data={server.folder.name}"
    with server:
        for command, *rest in (
            ("status",), ("rooms",), ("rooms", "--json"), ("show", code), ("bans",),
            ("ban", address), ("unban", address), ("say", a_name(dice)), ("drain",),
            ("close", code), ("backup", backup),
        ):  # fmt: skip
            name = " ".join(["war admin", command, *(each for each in rest if each == "--json")])
            yield Wait(name, size, computer.once_ms("admin", command, *rest, data))
    yield Wait("war admin restore", size, computer.once_ms("admin", "restore", backup))
    with Postgres() as postgres:
        database = f"--database={postgres.new_database()}"
        yield Wait("war migrate", size, computer.once_ms("migrate", database))
