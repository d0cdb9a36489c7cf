"""The system's Chromium, driven by Playwright."""

import os
import re
import shutil
import time
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
ME = ".screen .members li:has-text('you') .name"  # The page's own name, in a lobby.
# The shell opens a page for a fraction of the CPU, as it has no browser window around it.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = [
    "--disable-quic",
    "--disable-features=MediaRouter",
    "--no-proxy-server",
]
_FROM_SOURCES = """
    import "../main.js";
    import { loadStyles } from "../widgets/dom.js";
    loadStyles("index.css");
"""


async def press(page, *labels):
    for label in labels:
        name = re.compile(f"^{re.escape(label)}( ●)?$")  # With or without the mark for unread chat.
        await page.get_by_role("button", name=name).last.tap()


async def centre_of(locator):
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def tap_the_hand(page):
    """By place, as a finger does: the button may be redrawn at any moment."""
    await page.touchscreen.tap(180, 520)


class Glass:
    """Several touches at once, by the path that a real screen's take."""

    def __init__(self, devtools):
        self._devtools = devtools
        self._resting = []

    @classmethod
    async def of(cls, page):
        return cls(await page.context.new_cdp_session(page))

    async def rest_palm(self, x, y):
        """It lands and slides a little, as would begin a scroll or a pinch."""
        for kind, slid in (("touchStart", 0), ("touchMove", 25)):
            self._resting = [{"id": 0, "x": x + slid, "y": y, "radiusX": 40, "radiusY": 40}]
            await self._send(kind, self._resting)

    async def hold(self, x, y, for_s):
        """The lift is stamped as later, so no time need pass."""
        finger, began_s = [{"id": 1, "x": x, "y": y}], time.time()
        await self._send("touchStart", self._resting + finger, timestamp=began_s)
        await self._send("touchEnd", finger, timestamp=began_s + for_s)

    async def tap(self, *spots):
        fingers = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(spots, 1)]
        await self._send("touchStart", self._resting + fingers)
        await self._send("touchEnd", fingers)

    async def _send(self, kind, points, **more):
        touch = {"type": kind, "touchPoints": points, **more}
        await self._devtools.send("Input.dispatchTouchEvent", touch)


@asynccontextmanager
async def restless_finger(page, x, y):
    """It taps one spot for as long as the block lasts, whatever comes to be there."""
    await page.evaluate(
        """([x, y]) => { window.finger = setInterval(() => {
            const under = document.elementFromPoint(x, y);
            under?.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
            under?.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
            window.taps = (window.taps ?? 0) + 1;
        }, 120) }""",
        [x, y],
    )

    async def more_taps(taps):
        wanted = await page.evaluate("window.taps ?? 0") + taps
        await page.wait_for_function("(wanted) => window.taps >= wanted", arg=wanted)

    yield more_taps
    await page.evaluate("clearInterval(window.finger)")


async def set_hidden(page, hidden):
    """As when a phone switches to another app. Headless Chromium never hides a page by itself."""
    await page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def required(found, what):
    """CI must have every tool. Anywhere else, a missing one skips its tests."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")
    return found


@asynccontextmanager
async def chromium(names="lan.test 127.0.0.1"):
    """A name that is not localhost makes the page an insecure context, as it is on a LAN."""
    only_those = f"--host-resolver-rules=MAP {names}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    required(path, "Chromium: install it, or set CHROMIUM to its path")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=[*_QUIET, only_those])
        try:
            yield browser
        finally:
            await browser.close()


async def use_sources(page_or_context):
    """From the next load on, the page runs from its own modules, so that a test can swap one."""
    await page_or_context.route(
        "**/bundle/page.js",
        lambda route: route.fulfill(body=_FROM_SOURCES, content_type="text/javascript"),
    )
