"""Data folders full of rooms that two people have played in."""

from contextlib import closing
from itertools import product
from pathlib import Path
from random import Random

from msgspec.structs import replace

from war_protocol import Rules, commands
from war_protocol.text import CODE_LENGTH, CODE_LETTERS, PASS_LENGTH, PASS_LETTERS
from war_server.engine.stored_rules import store_rules
from war_server.room import handlers
from war_server.room.room import Room
from war_server.room.snapshot import RoomState, encode
from war_server.storage.sqlite.file import SqliteFile

_INSERT = """
    INSERT INTO rooms (
        code, address, people, bots, empty_since_ms, lasts_ms, safe_ms, may_rest, resting,
        snapshot
    ) VALUES (?, ?, 2, 0, 0, 86400000, 120000, true, ?, ?)
"""


def a_name(dice: Random) -> str:
    return "".join(dice.choices("abcdefghkpqstuxyz", k=9)).capitalize()


def fill(folder: Path, dice: Random, rooms: int, games: int, resting: bool = True) -> list[str]:
    """Copies of one room, each from its own address. Returns each one's code and pass."""
    room = _played(dice, games)
    letters = product(dice.sample(CODE_LETTERS, len(CODE_LETTERS)), repeat=CODE_LENGTH)
    codes = ["".join(next(letters)) for _ in range(rooms)]
    with closing(SqliteFile(folder)) as file, (db := file.store.db):
        db.execute("BEGIN")
        for number, code in enumerate(codes):
            state = replace(room.state, code=code, owner=f"2001:db8:{number:x}::/64")
            db.execute(_INSERT, (code, state.owner, resting, encode(state)))
            past = ((code, *game) for game in room.games.unsaved)
            db.executemany("INSERT INTO past VALUES (?, ?, ?)", past)
        db.execute("UPDATE rooms SET has_slot = true")
    return [f"{code}#{room.state.room_pass}" for code in codes]


def _played(dice: Random, games: int) -> Room:
    room_pass = "".join(dice.choices(PASS_LETTERS, k=PASS_LENGTH))
    state = RoomState("", "", store_rules(Rules(round_limit=26)), False, room_pass=room_pass)
    room = Room(state, 0, 0, 0, unix_s=lambda: 1_700_000_000)
    for _ in range(2):
        room.join(commands.Join("", a_name(dice)), dice.randbytes, 0)
    for _ in range(games):
        handlers.apply(room, "p1", commands.Start(), dice.randbytes, 0)
        while room.games.tables:
            (table,) = room.games.tables
            room.flip(table.match.players[table.game.waiting[0]], 0)
    return room
