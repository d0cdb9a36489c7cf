"""What each group of waits reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Wait:
    name: str
    size: str  # Of the job, such as "20 games".
    ms: float
    most_ms: float | None = None  # The benchmark fails above this.


# Takes 1 for the usual size or 10 for ten times it, and the source of its inputs.
Group = Callable[[int, Random], Iterable[Wait]]
