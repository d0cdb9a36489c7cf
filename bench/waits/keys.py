"""How far the terminal is behind the keyboard and the server, in a race at 12 flips a second."""

import asyncio
import re
from collections.abc import AsyncIterator
from itertools import cycle
from random import Random
from statistics import median, quantiles
from time import perf_counter

import war_client
from bench.harness.servers import War
from bench.waits.command import Computer, group, ms_since
from bench.waits.saved import a_name
from bench.waits.wait import Wait
from war_protocol import Rules, commands, events

_RATE, _WINDOW_S = 12, 12


class Stopwatch:
    def __init__(self) -> None:
        self.round_lags_ms: list[float] = []
        self.key_lags_ms: list[float] = []
        self._settled_at_s: dict[int, float] = {}
        self._pressed: tuple[str, float] | None = None
        self._tail = ""

    def on_event(self, event: events.Event | None) -> None:
        """A client with no screen hears of a round within a millisecond or so of the server."""
        if isinstance(event, events.RoundOver) and event.waiting:
            self._settled_at_s[event.round] = perf_counter()
        elif isinstance(event, events.GameOver):
            self._settled_at_s.clear()

    def on_key(self, other_key: str, in_play: bool) -> None:
        self._pressed = (f"NEXT: {other_key.upper()}", perf_counter()) if in_play else None

    def on_output(self, drawn: str) -> None:
        text = self._tail + drawn
        self._tail = text[-24:]
        if self._pressed and self._pressed[0] in text:
            self.key_lags_ms.append(ms_since(self._pressed[1]))
            self._pressed = None
        for shown in re.findall(r"Round (\d+) of", text):
            for settled in [number for number in self._settled_at_s if number < int(shown)]:
                self.round_lags_ms.append(ms_since(self._settled_at_s.pop(settled)))


@group
async def keys(scale: int, dice: Random) -> AsyncIterator[Wait]:
    players, (columns, rows) = 3 * scale, (80, 24) if scale == 1 else (120, 40)
    rules, watch = Rules(mode="speed", decks=4, round_limit=100, comeback=True), Stopwatch()
    with War() as server:
        host = await war_client.create(f"127.0.0.1:{server.port}", a_name(dice), rules)
        others = [host] + [
            await war_client.join(host.invite, a_name(dice)) for _ in range(players - 2)
        ]
        join = ("join", host.invite, f"--name={a_name(dice)}")
        with Computer().terminal(*join, size=(columns, rows)) as terminal:
            await terminal.shows(host.view.room)
            host.listeners.append(watch.on_event)
            terminal.listeners[:] = [watch.on_output]
            began_s, hands = perf_counter(), cycle([("f", "j"), ("j", "f")])
            for turn in range(_WINDOW_S * _RATE * players):
                await asyncio.sleep(began_s + turn / _RATE / players - perf_counter())
                if (seat := turn % players) < len(others):
                    others[seat].flip()
                elif (game := host.view.game) and not host.view.result:
                    key, other_key = next(hands)
                    watch.on_key(other_key, in_play=not game.at_war and game.counts[seat] > 0)
                    terminal.type(key)
                else:
                    host.send(commands.Start())
        await asyncio.gather(*(client.leave() for client in others))
    size = f"{players} players, {columns}×{rows}"
    for what, lags_ms in (("a key press", watch.key_lags_ms), ("a round", watch.round_lags_ms)):
        yield Wait(f"{what}, until it is drawn", size, median(lags_ms))
        yield Wait(f"{what}, 95th percentile", size, quantiles(lags_ms, n=20)[-1])
