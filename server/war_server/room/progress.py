"""The part of a room that a flip can change, which is all that most rounds have to save.

A store keeps a room's latest progress beside its snapshot, and hands back the one followed by the
other. Together they are a MessagePack array of two, which `snapshot.decode` reads.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import msgspec

# Of a match. The order is part of the stored format, so a new one goes at the end.
FIELDS = (
    "game.dice.rolls", "game.hands", "game.record", "game.contenders", "game.waiting",
    "game.round", "game.depth", "game.tied", "game.time_is_up", "game.is_decider",
    "pace_dice.rolls", "elapsed_ms", "step_began_ms", "hurried", "racers",
)  # fmt: skip
_ARRAY_OF_TWO = b"\x92"
_values_of = attrgetter(*FIELDS)
_encode = msgspec.msgpack.Encoder().encode


def encode(matches_in_play: Iterable[object]) -> bytes:
    return _ARRAY_OF_TWO + _encode(list(map(_values_of, matches_in_play)))


def apply(progress: list[list[Any]], room: dict[str, Any]) -> None:
    """To a snapshot's room, as a plain map."""
    in_play = [match for match in room["matches"] if not match["game"]["ended"]]
    for match, values in zip(in_play, progress, strict=True):
        for path, value in zip(FIELDS[: len(values)], values, strict=True):
            *parents, name = path.split(".")
            holder = match
            for parent in parents:
                holder = holder[parent]
            holder[name] = value
