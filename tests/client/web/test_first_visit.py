"""Join waits for as little as it can, and what comes later disturbs nothing."""

import asyncio

from playwright.async_api import expect

from tests.support.browser import ME, press
from war_protocol import commands


async def test_the_peek_and_the_join_use_the_socket_that_opened_before_the_scripts_came(
    server, open_page
):
    ann, page = await server.create(), await open_page("about:blank")
    sockets, dialled = [], asyncio.Event()
    page.on("websocket", lambda socket: (sockets.append(socket), dialled.set()))

    async def after_the_dial(route):
        await dialled.wait()
        await route.continue_()

    await page.route("**/*.js", after_the_dial)
    await page.goto(ann.invite)
    await page.get_by_label("Your name").fill("Phone")
    await press(page, "Join")
    await expect(page.locator(ME)).to_have_text("Phone")
    assert len(sockets) == 1


async def test_a_rooms_people_come_late_and_move_nothing_that_is_in_use(server, open_page):
    ann, page = await server.resting_room(), await open_page("about:blank")
    held = asyncio.Queue()

    def hold_answers(socket):
        socket.connect_to_server().on_message(lambda text: held.put_nowait((socket, text)))

    await page.route_web_socket("**/ws", hold_answers)
    await page.goto(ann.invite)
    name, join = page.get_by_label("Your name"), page.get_by_role("button", name="Join")
    await name.fill("Pho")
    place, text = await join.bounding_box(), ""
    while "room_found" not in text:
        socket, text = await held.get()
        socket.send(text)
    await expect(page.locator(".who button")).to_have_count(2)
    assert (await join.bounding_box(), await name.input_value()) == (place, "Pho")
    await expect(name).to_be_focused()


async def test_join_works_before_the_rooms_screens_have_come(server, open_page):
    ann, page = await server.create(), await open_page("about:blank")
    held = asyncio.Queue()
    await page.route("**/in_room.js", lambda route: held.put_nowait(route))
    await page.goto(ann.invite, wait_until="commit")
    await page.get_by_label("Your name").fill("Phone")
    await press(page, "Join")
    await ann.wait_until(lambda: len(ann.view.members) == 2)
    await ann.do(commands.Chat("meanwhile"))
    await (await held.get()).continue_()
    await press(page, "Chat")
    await expect(page.locator(".chat li")).to_have_text(["Ann: meanwhile"])


async def test_no_inline_script_or_style_but_the_pages_own_is_allowed(
    server, open_page, page_errors
):
    page = await open_page(server.url)
    refused = await page.evaluate(
        """() => Promise.all(["script", "style"].map((tag) => new Promise((resolve) => {
            const element = Object.assign(document.createElement(tag), { textContent: "/**/" });
            const note = ({ effectiveDirective }) => resolve(effectiveDirective);
            element.addEventListener("securitypolicyviolation", note);
            document.head.append(element);
        })))"""
    )
    assert refused == ["script-src-elem", "style-src-elem"]
    page_errors.clear()
