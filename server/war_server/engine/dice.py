"""Randomness that can be saved, and that continues alike on any Python version."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import shake_256
from math import factorial

from msgspec import Struct

Entropy = Callable[[int], bytes]
SEED_BYTES = 32  # The orders of one deck alone need 226 bits.


class Dice(Struct):
    seed: bytes
    rolls: int = 0

    def below(self, bound: int) -> int:
        """A whole number from 0 up to but not including `bound`, each equally likely."""
        size, fair_below = _roll_for(bound)
        while True:
            self.rolls += 1
            value = int.from_bytes(shake_256(self.seed + self.rolls.to_bytes(8)).digest(size))
            if value < fair_below:
                return value % bound

    def shuffle(self, cards: list[str]) -> None:
        """Fisher-Yates, with all its choices read from one roll."""
        choices = self.below(factorial(len(cards)))
        for last in range(len(cards) - 1, 0, -1):
            choices, other = divmod(choices, last + 1)
            cards[last], cards[other] = cards[other], cards[last]


@lru_cache(256)
def _roll_for(bound: int) -> tuple[int, int]:
    """How many bytes to roll, and the value from which to roll again."""
    size = bound.bit_length() // 8 + 4
    span = 1 << (8 * size)
    # The last, incomplete run of `bound` values would favour the low numbers.
    return size, span - span % bound
