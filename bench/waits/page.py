"""The page's waits, in Chromium as a phone, at 1.6 Mb/s with a 150 ms round trip."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from random import Random
from statistics import median, quantiles
from string import ascii_lowercase

from playwright.async_api import Browser, Page, async_playwright

import war_client
from bench.harness.servers import War
from bench.harness.slow_link import SlowLink
from bench.waits.wait import Wait
from war_protocol import Rules, commands, locales

BITS_PER_SECOND, ROUND_TRIP_S = 1.6e6, 0.15
FIRST_VISIT_MOST_MS = 1000
PEOPLE, GAMES = 3, 20
RELOADS, TAPS, TAPS_PER_SECOND, CPU_SLOWED = 3, 60, 7, 4
_STOPWATCH = Path(__file__).with_name("page_stopwatch.js")


def waits(scale: int, dice: Random) -> list[Wait]:
    with War() as server:
        return asyncio.run(_waits(server.port, PEOPLE * scale, GAMES * scale, dice))


async def _waits(port: int, people: int, games: int, dice: Random) -> list[Wait]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            args=["--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND"],
        )
        guest = _Guest(browser, port, dice)
        async with _room_with_a_past(port, people, games, dice) as host:
            found = await _visits(guest, host, f"{people} people, {games} games")
        return found + await _race(guest, port, people, dice)


class _Guest:
    def __init__(self, browser: Browser, port: int, dice: Random) -> None:
        self._browser, self._port, self._dice = browser, port, dice

    @asynccontextmanager
    async def phone(self, language: str = "en") -> AsyncIterator[Page]:
        """With nothing in its cache."""
        async with await self._browser.new_context(
            viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True, locale=language
        ) as context:
            await context.add_init_script(path=_STOPWATCH)
            async with SlowLink(self._port, BITS_PER_SECOND, ROUND_TRIP_S) as self._link:
                yield await context.new_page()

    async def join(self, page: Page, host: war_client.Client) -> tuple[float, float]:
        """The times until Join works, and until the room is drawn."""
        await page.goto("about:blank")
        self._link.cut()
        invite = f"http://lan.test:{self._link.port}/{host.view.room}#{host.room_pass}"
        await page.goto(invite, wait_until="commit")
        works, is_in = await page.evaluate("(name) => joinAtOnce(name)", _name(self._dice))
        return works, is_in

    async def reload(self, page: Page, until: str) -> float:
        self._link.cut()
        await page.reload(wait_until="commit")
        return float(await page.evaluate("(selector) => drawn(selector)", until))


async def _visits(guest: _Guest, host: war_client.Client, size: str) -> list[Wait]:
    """Each wait is that of its worst language."""
    first, in_the_room, second, past = [], [], [], []
    people = len(host.view.members)

    async def leave(page: Page) -> None:
        await page.evaluate("leave()")
        await page.wait_for_selector(".door")
        await host.wait_until(lambda: len(host.view.members) == people)

    for language in ("en", *locales.files()):
        async with guest.phone(language) as page:
            works, is_in = await guest.join(page, host)
            first.append(works)
            in_the_room.append(is_in)
            past.append(await page.evaluate("openPastGames()"))
            await leave(page)
            works, _ = await guest.join(page, host)
            second.append(works)
            await leave(page)
    return [
        Wait("page: first visit, until Join works", size, max(first), FIRST_VISIT_MOST_MS),
        Wait("page: first visit, until in the room", size, max(in_the_room)),
        Wait("page: second visit, until Join works", size, max(second)),
        Wait("page: opening Past games", size, max(past)),
    ]


async def _race(guest: _Guest, port: int, players: int, dice: Random) -> list[Wait]:
    rules = Rules.preset("speed party", time_limit_s=600)
    async with (
        await war_client.create(f"127.0.0.1:{port}", _name(dice), rules) as host,
        guest.phone() as page,
    ):
        await host.do(commands.Watch(True))
        for _ in range(players - 1):
            await host.do(commands.AddBot("fast"))
        await guest.join(page, host)
        await host.do(commands.Start())
        await page.wait_for_selector(".countdown", state="visible")
        await page.wait_for_selector(".countdown", state="hidden")
        reloads = [await guest.reload(page, until=".pad") for _ in range(RELOADS)]
        lags = await _tap(page, dice)
    size = f"a race of {players}"
    return [
        Wait("page: a reload, until the table is back", size, median(reloads)),
        Wait(f"page: a tap, p95, at 1/{CPU_SLOWED} of the CPU", size, quantiles(lags, n=20)[-1]),
    ]


async def _tap(page: Page, dice: Random) -> list[float]:
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWED})
    await page.evaluate("timeTaps()")
    for tap in range(TAPS):
        pause = asyncio.sleep(dice.uniform(0.75, 1.25) / TAPS_PER_SECOND)
        await asyncio.gather(page.touchscreen.tap(270 if tap % 2 else 90, 580), pause)
    lags: list[float] = await page.evaluate("lags")
    return lags + [16] * (TAPS - len(lags))


@asynccontextmanager
async def _room_with_a_past(
    port: int, people: int, games: int, dice: Random
) -> AsyncIterator[war_client.Client]:
    """Yields its host."""
    async with AsyncExitStack() as stack:
        host = await war_client.create(f"127.0.0.1:{port}", _name(dice), Rules(round_limit=1))
        others = [await war_client.join(host.invite, _name(dice)) for _ in range(people - 1)]
        everyone = [await stack.enter_async_context(each) for each in (host, *others)]
        for _ in range(games):
            await host.do(commands.Start())
            await asyncio.gather(*map(_play, everyone))
        yield host


async def _play(player: war_client.Client) -> None:
    while await player.wait_for_turn():
        player.flip()


def _name(dice: Random) -> str:
    return "".join(dice.choices(ascii_lowercase, k=dice.randint(6, 16))).title()
