"""What a command can wait for. It is written as a generator, which yields one of these."""

from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

from war_protocol import closings
from war_server.registry.live_room import LiveRoom
from war_server.registry.work_queue import WorkQueue
from war_server.storage.interface import Request

# An answer from storage; the saving of all of a room's changes so far; or anything else, as a
# function that is given the way to go on.
Wait: TypeAlias = Request | LiveRoom | Callable[[Callable[[Any], None]], None]
Result = TypeVar("Result")
Steps: TypeAlias = Generator[Wait, Any, Result]


def in_turn(queue: WorkQueue, work: int) -> Steps[None]:
    """Waits only if the queue has had its share of this turn."""
    if queue.has_room:
        queue.charge(work)
    else:
        yield lambda go_on: queue.add(work, go_on)


class TryLater(Exception):
    """The connection is closed with this reason. The client keeps its token, and comes back."""

    def __init__(self, reason: str = closings.NO_STORAGE.id) -> None:
        self.reason = reason
