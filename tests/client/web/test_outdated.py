"""A player's page that is open while its server is upgraded."""

import re

from playwright.async_api import expect

from tests.support.browser import ME, press


async def test_it_reloads_into_its_seat_once_nothing_is_half_typed(
    server, relay, join_page, monkeypatch
):
    ann = await server.create()
    page = await join_page(f"{relay.url}/{ann.view.room}", "Bo")
    upgraded = re.sub("static/[0-9a-f]+", "static/0123", (await server.http("GET /"))[2].decode())
    front_page = re.compile(r":\d+/$")
    await page.route(front_page, lambda route: route.fulfill(body=upgraded))
    await press(page, "Chat")
    await page.get_by_label("Message").fill("Hel")
    await press(page, "Close")

    monkeypatch.setattr("war_server.connections.seating.VERSION", "99.0.0")
    async with page.expect_event("requestfinished", lambda asked: front_page.search(asked.url)):
        relay.cut()
    await press(page, "Chat")
    await expect(page.get_by_label("Message")).to_have_value("Hel")
    await page.get_by_label("Message").fill("")
    async with page.expect_event("load"):
        await press(page, "Close")
    await expect(page.locator(ME)).to_have_text("Bo")
    assert len(ann.view.members) == 2
