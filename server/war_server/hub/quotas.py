"""How much one address, and everyone together, may have."""

from collections import Counter
from dataclasses import dataclass

from war_protocol.errors import ErrorCode, Refused
from war_server.bucket import Bucket

_GUESSERS_REMEMBERED = 10_000


@dataclass(frozen=True)
class Quotas:
    """The defaults let a school behind one router play."""

    max_connections: int = 10_000
    max_connections_per_address: int = 256
    max_rooms: int = 5000
    max_rooms_per_address: int = 64
    max_bots_per_address: int = 256
    max_watchers: int = 64
    max_guesses_per_minute: int = 30
    # For a server that runs too briefly for rooms to expire: at the limit, the oldest one goes.
    empty_rooms_give_way: bool = False


class Tally:
    """Counts one kind of thing, in all and by address."""

    def __init__(self, things: str, most: int, most_per_address: int) -> None:
        self._things, self._most, self._most_per_address = things, most, most_per_address
        self._by_address: Counter[str] = Counter()
        self.total = 0

    def check(self, address: str | None) -> None:
        """With no address, only the total is checked."""
        if address is not None and self._by_address[address] >= self._most_per_address:
            message = (
                f"This server allows {self._most_per_address} {self._things} from one address."
            )
            raise Refused(ErrorCode.SERVER_FULL, message)
        if self.total >= self._most:
            message = f"This server has all the {self._things} it can take."
            raise Refused(ErrorCode.SERVER_FULL, message)

    def add(self, address: str) -> None:
        self.total += 1
        self._by_address[address] += 1

    def remove(self, address: str) -> None:
        self.total -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]


class Guesses:
    """Wrong room codes and tokens. A code is only five letters, so guessing has to be slow."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._left: dict[str, Bucket] = {}

    def check(self, address: str, now_ms: int) -> None:
        if address in self._left and self._left[address].available(now_ms) < 1:
            message = "Too many wrong room codes came from your address. Wait a few seconds."
            raise Refused(ErrorCode.TOO_MANY_GUESSES, message)

    def note_wrong(self, address: str, now_ms: int) -> None:
        fresh = Bucket(self._per_minute / 60, 2 * self._per_minute, now_ms)
        self._left[address] = self._left.pop(address, fresh)
        self._left[address].take(now_ms)
        if len(self._left) > _GUESSERS_REMEMBERED:
            del self._left[next(iter(self._left))]
