"""A game's own clock. It stands still in a pause and in a countdown, and so do all deadlines."""


class GameClock:
    __slots__ = ("_banked_ms", "_runs_from_ms")

    def __init__(self, elapsed_ms: int) -> None:
        self._banked_ms = elapsed_ms
        self._runs_from_ms: int | None = None

    @property
    def running(self) -> bool:
        return self._runs_from_ms is not None

    def start(self, at_ms: int) -> None:
        self._runs_from_ms = at_ms

    def stop(self, now_ms: int) -> None:
        self._banked_ms = self.read(now_ms)
        self._runs_from_ms = None

    def skip(self, duration_ms: int) -> None:
        self._banked_ms += duration_ms

    def read(self, now_ms: int) -> int:
        if self._runs_from_ms is None or now_ms < self._runs_from_ms:
            return self._banked_ms
        return self._banked_ms + now_ms - self._runs_from_ms

    def starts_in_ms(self, now_ms: int) -> int:
        return 0 if self._runs_from_ms is None else max(0, self._runs_from_ms - now_ms)

    def when(self, reading_ms: int) -> int:
        """The outside time at which this running clock shows `reading_ms`."""
        assert self._runs_from_ms is not None
        return self._runs_from_ms + max(0, reading_ms - self._banked_ms)

    def real_ms(self, game_ms: int) -> int:
        """How long that much of this clock's time takes outside."""
        return game_ms

    def game_ms(self, real_ms: int) -> int:
        return real_ms


class ScaledClock(GameClock):
    """It runs faster or slower than the time outside. A subclass, so that no other game pays."""

    __slots__ = ("_percent",)

    def __init__(self, elapsed_ms: int, percent: int) -> None:
        super().__init__(elapsed_ms)
        self._percent = percent

    def read(self, now_ms: int) -> int:
        return self._banked_ms + self.game_ms(super().read(now_ms) - self._banked_ms)

    def when(self, reading_ms: int) -> int:
        return super().when(self._banked_ms + self.real_ms(reading_ms - self._banked_ms))

    def real_ms(self, game_ms: int) -> int:
        """Rounded up, so that what is waited for is due by then."""
        return (game_ms * 100 + self._percent - 1) // self._percent

    def game_ms(self, real_ms: int) -> int:
        return real_ms * self._percent // 100
