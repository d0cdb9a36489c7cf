"""Tables and JSON, in which whatever a player wrote stays text."""

import json
from collections.abc import Iterable, Sequence

import msgspec
from rich.cells import cell_len

from war_protocol.text import printable


def print_json(value: object) -> None:
    # `json` escapes all but ASCII, and is slow only when it indents.
    print(msgspec.json.format(json.dumps(msgspec.to_builtins(value)), indent=2))


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Put users' text last, where it cannot pass for another column."""
    cells = [[printable("-" if c is None else str(c)) for c in row] for row in (heads, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"
