"""The page works with whatever a browser has stored for it."""

import json
import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.browser import ME, press
from war_protocol import Rules, commands

RELEASED = Path(__file__).parents[2] / "fixtures" / "page-1"
SOURCE = files("war_web").joinpath("core/storage.js")
KEYS = set(re.findall(r"(\w+): \{ read", SOURCE.read_text()))
STORE = """(stored) => {
    for (const [area, items] of Object.entries(stored)) Object.assign(window[area], items);
}"""
# As Chromium does when it is set to block all site data.
BLOCKED = """for (const area of ["localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("Access is denied.", "SecurityError"); };
    Object.defineProperty(window, area, { get });
}"""
FULL = """for (const area of [localStorage, sessionStorage]) {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { area.setItem("filler", (area.getItem("filler") ?? "") + "x".repeat(size)); } catch {}
    }
}"""


async def test_sound_and_chat_mutes_are_kept_apart(server, join_page):
    page = await join_page((await server.create()).invite)
    await press(page, "Chat", "Mute someone", "Mute Ann")
    await page.reload()
    await press(page, "Menu", "Turn sound off")
    await page.reload()
    await press(page, "Chat", "Muted: 1", "Close", "Menu", "Turn sound on")


@pytest.mark.parametrize(
    ("name", "menu", "chat"),
    [
        ("Bo", ["Turn sound on", "Hide rates and pings"], "Mute someone"),
        ("Cy", ["Turn sound off", "Show rates and pings"], "Muted: 1"),
    ],
)
async def test_what_a_released_page_stored_opens_whole(
    start_server, open_page, tmp_path, name, menu, chat
):
    shutil.copytree(RELEASED / "server", tmp_path / "server")
    server, stored = await start_server(), json.loads((RELEASED / "browsers.json").read_text())
    page = await open_page(server.url)
    await page.evaluate(STORE, stored[name])
    await page.reload()
    await expect(page.get_by_label("Your name")).to_have_value(name)
    await page.goto(page.url + stored["room"])
    await expect(page.locator(ME)).to_have_text(name)
    await press(page, "Menu", *menu, "Close")
    await page.reload()
    await press(page, "Menu", "Turn sound off" if name == "Bo" else "Turn sound on", "Close")
    await press(page, "Chat", chat)


async def test_two_who_shared_a_device_come_back_together(start_server, open_page, tmp_path):
    """The fixture is what the page stored once Cy's seat had been added to Bo's browser."""
    shutil.copytree(RELEASED / "server", tmp_path / "server")
    server = await start_server()
    stored = json.loads((RELEASED.with_name("page-1-pair") / "browser.json").read_text())
    page = await open_page(f"{server.url}/healthz")
    await page.evaluate(STORE, stored["storage"])
    await page.goto(page.url.replace("healthz", stored["room"]))
    names = page.locator(".screen .members li:has-text('at this device') .name")
    await expect(names).to_have_text(["Bo", "Cy"])
    await press(page, "Menu", "Sit face to face")


async def test_every_key_is_in_a_fixture_and_reads_as_it_was_stored(server, open_page):
    browsers = json.loads((RELEASED.with_name("page-1-all") / "storage.json").read_text())
    page, in_use = await open_page(f"{server.url}/healthz"), set()
    await page.route("**/storage.js", lambda route: route.fulfill(path=SOURCE))
    recall = "async (key) => (await import('/storage.js')).recall(key)"
    for stored in browsers.values():
        await page.evaluate(STORE, stored)
        for name, text in (stored["localStorage"] | stored["sessionStorage"]).items():
            key = name.removeprefix("war.1./")
            assert await page.evaluate(recall, key) == json.loads(text)
            if json.loads(text):
                in_use.add(key)
    assert in_use == KEYS


async def test_a_value_of_any_type_under_any_key_does_no_harm(server, open_page):
    keys = {*KEYS, *re.findall(r'formerly: "(\w+)"', SOURCE.read_text())}
    assert {"seats", "attempt", "muted"} < keys
    ann = await server.create(rules=Rules(mode="speed"))
    page = await open_page(server.url)
    home = page.url
    for number, value in enumerate(["true", "7", '"x"', "[null, 1, {}]", '{"room": 1}', "{"]):
        await page.goto(f"{home}healthz")
        items = {f"war.1./{key}": value for key in keys}
        await page.evaluate(STORE, {"localStorage": items, "sessionStorage": items})
        await page.goto(home)
        await page.get_by_label("Your name").fill(f"Guest {number}")
        await page.get_by_label("Room code").fill(ann.view.room)
        await press(page, "Join")
        await expect(page.locator(ME)).to_have_text(f"Guest {number}")


@pytest.mark.parametrize("trouble", [BLOCKED, FULL], ids=["blocked", "full"])
async def test_with_no_storage_a_seat_outlasts_back_and_can_be_asked_for(
    server, open_page, trouble
):
    ann = await server.create()
    page = await open_page(ann.invite)
    await page.add_init_script(trouble)
    await page.reload()
    await page.get_by_label("Your name").fill("Bo")
    await press(page, "Join")
    await server.deal(ann)
    await page.wait_for_selector(".hand")
    await page.go_back()
    await press(page, f"Go back to room {ann.view.room} as Bo")
    await page.wait_for_selector(".hand")

    await page.reload()
    await ann.wait_until(lambda: ann.view.member("p2").away)
    await page.get_by_label("Your name").fill("Bo")
    await press(page, "Join", "Ask the host for my seat")
    await ann.wait_until(lambda: ann.view.seat_requests)
    (request,) = ann.view.seat_requests
    await expect(page.get_by_role("status")).to_contain_text(str(request.number))
    await ann.do(commands.AnswerRequest(request.player, request.number, True))
    await page.wait_for_selector(".hand")
    assert [(m.name, m.away) for m in ann.view.members] == [("Ann", False), ("Bo", False)]
