"""The ways into a room, and what a refusal says and leads to."""

from playwright.async_api import expect

from tests.client.web.test_legibility import problems_on
from tests.support.browser import press
from war_protocol import commands
from war_protocol.version import VERSION


async def knock(server, open_page, room, name):
    page = await open_page(server.url)
    await page.get_by_label("Your name").fill(name)
    await page.get_by_label("Room code").fill(room)
    await press(page, "Join")
    return page


async def test_a_name_in_use_says_what_to_do_and_back_leads_home(server, open_page):
    page = await knock(server, open_page, (await server.create()).view.room, "Ann")
    await expect(page.get_by_role("alert")).to_contain_text("close War on your other device")
    assert await problems_on(page, "name in use") == []
    await page.go_back()
    await expect(page.get_by_role("button", name="Host a game")).to_be_visible()


async def test_a_request_for_a_seat_outlasts_a_reload_and_ends_when_given_up(server, open_page):
    server.clock.freeze()
    ann = await server.create()
    bo = await server.join(ann.view.room, "Bo")
    await bo.close()
    await ann.wait_until(lambda: ann.view.member(bo.player).away)
    page = await knock(server, open_page, ann.view.room, "Bo")
    await press(page, "Ask the host for my seat")
    await expect(page.get_by_role("status")).to_contain_text("The host is being asked")
    await page.reload()
    await ann.do(commands.Ping())
    (request,) = ann.view.seat_requests
    await expect(page.get_by_role("status")).to_contain_text(f"number {request.number}")
    await press(page, "Give up")
    await ann.wait_until(lambda: not ann.view.seat_requests)
    await expect(page.get_by_role("button", name="Ask the host for my seat")).to_be_visible()


async def test_each_way_back_says_with_whom_and_when(server, open_page):
    ann = await server.create()
    page = await knock(server, open_page, ann.view.room, "Bo")
    await page.wait_for_selector(".room")
    await page.go_back()
    await press(page, "Play the computer")
    await page.wait_for_selector(".hand")
    await page.go_back()
    await expect(page.locator(".choice .small")).to_contain_text(["with Ace Bot", "with Ann"])
    assert await problems_on(page, "ways back") == []


async def test_the_front_page_ends_with_the_version(server, open_page):
    page = await open_page(server.url)
    await expect(page.locator(".door > :last-child")).to_have_text(f"War {VERSION}")
