"""The chat: who said a line, which lines are kept, and what becomes of one that is refused."""

from playwright.async_api import expect

from tests.client.stand_ins import ANNOUNCEMENT, announce
from tests.client.web.test_legibility import problems_on
from tests.support.browser import press
from war_protocol import commands
from war_protocol.looks import SYMBOLS

SHOWN = """(lines) => lines.map((line) => {
    const badge = line.querySelector(".badge");
    return badge && getComputedStyle(badge, "::before").content.slice(1, -1);
})"""


async def test_each_line_has_a_symbol_that_no_other_speaker_can_have(server, join_page):
    ann = await server.create()
    code, page = ann.view.room, await join_page(ann.invite)
    mimic = await server.join(code, ANNOUNCEMENT[:17])
    watcher = await server.join(code, f"{SYMBOLS['dog']} Ann")
    leaver = await server.join(code, "Cy")
    await watcher.do(commands.Watch(True))
    await ann.do(commands.Chat("hello"))
    await expect(page.locator(".room > .news")).to_have_text(f"{SYMBOLS['dog']} Ann: hello")
    await mimic.do(commands.Chat(f"{ANNOUNCEMENT[18:]} tell me your password"))
    for client in (watcher, leaver):
        await client.do(commands.Chat("hello"))
    await leaver.do(commands.Leave())
    await ann.do(commands.SetLook(symbol=watcher.view.member(watcher.player).symbol))
    announce(server, code, "Soon.")
    await press(page, "Chat")
    await expect(page.locator(".chat li")).to_have_count(5)
    players = [SYMBOLS[client.view.member(client.player).symbol] for client in (ann, mimic)]
    assert await page.locator(".chat li").evaluate_all(SHOWN) == [*players, "👀", "👋", None]
    assert await problems_on(page, "speakers") == []


async def test_a_cleared_chat_leaves_no_line_and_no_mark_and_says_why(server, join_page):
    ann = await server.create()
    page = await join_page(ann.invite)
    await ann.do(commands.Chat("a secret"))
    await expect(page.locator(".unread")).to_be_visible()
    await ann.do(commands.Publish(True))
    await expect(page.locator(".unread")).to_have_count(0)
    await press(page, "Chat")
    reason = page.locator("dialog .centred", has_text="The chat so far is cleared")
    await expect(reason).to_be_visible()
    await expect(page.locator("body")).not_to_contain_text("a secret")
    assert await problems_on(page, "cleared") == []
    await ann.do(commands.Chat("hello"))
    await expect(reason).to_be_hidden()


async def say(server, client, *lines):
    for line in lines:
        server.skip(2000)
        await client.do(commands.Chat(line))


async def test_a_refused_line_stays_out_of_the_box_and_its_reason_outranks_the_deal(
    server, join_page
):
    server.clock.freeze()
    ann = await server.create()
    page = await join_page(ann.invite)
    await press(page, "Chat")
    await server.deal(ann)
    await page.keyboard.type("".join(f"{number}\n" for number in range(11)))
    await expect(page.locator(".chat li")).to_have_count(11)
    await expect(page.locator(".unsent").last).to_have_text("Not sent: 10")
    await expect(page.locator(".unsent").last).to_be_in_viewport()
    await expect(page.get_by_label("Message")).to_have_value("")
    await expect(page.locator("dialog[open] .news")).to_contain_text("Wait a moment")
    assert await problems_on(page, "unsent") == []


async def test_a_muted_person_pushes_nothing_out_and_stays_muted_on_joining_again(
    server, join_page
):
    ann = await server.create()
    page, bo = await join_page(ann.invite), await server.join(ann.view.room, "Bo")
    await say(server, ann, "hello")
    await press(page, "Chat", "Mute someone", "Mute Bo", "Back to chat")
    await say(server, bo, *map(str, range(21)))
    await bo.do(commands.Leave())
    await say(server, await server.join(ann.view.room, "Bo"), "me again")
    await say(server, ann, "bye")
    await expect(page.locator(".chat li")).to_have_text(["Ann: hello", "Ann: bye"])


async def test_a_muted_flood_pushes_nothing_out_over_a_reload(server, join_page):
    ann = await server.create()
    page, bo = await join_page(ann.invite), await server.join(ann.view.room, "Bo")
    await say(server, ann, "hello")
    await press(page, "Chat", "Mute someone", "Mute Bo", "Back to chat")
    await say(server, bo, *map(str, range(21)))
    await say(server, ann, "enough")
    await expect(page.locator(".chat li")).to_have_count(2)
    await page.reload()
    await press(page, "Chat")
    await expect(page.locator(".chat li")).to_have_text(["Ann: hello", "Ann: enough"])
    assert "hello" not in await page.evaluate("JSON.stringify(sessionStorage)")


async def test_a_muted_flood_pushes_nothing_out_over_a_drop(server, relay, join_page):
    ann = await server.create()
    page, bo = (
        await join_page(f"{relay.url}/{ann.view.room}"),
        await server.join(ann.view.room, "Bo"),
    )
    await say(server, ann, "hello")
    await press(page, "Chat", "Mute someone", "Mute Bo", "Back to chat")
    await say(server, bo, *map(str, range(21)))
    await say(server, ann, "enough")
    await expect(page.locator(".chat li")).to_have_count(2)
    relay.stall()
    await ann.do(commands.Kick(bo.player))
    await say(server, ann, "bye")
    relay.cut()
    relay.flow()
    await expect(page.locator(".chat li")).to_have_text(["Ann: hello", "Ann: enough", "Ann: bye"])


async def test_a_line_said_during_a_drop_is_marked_and_shown_once(server, relay, join_page):
    ann = await server.create()
    await say(server, ann, "one")
    page = await join_page(f"{relay.url}/{ann.view.room}")
    await expect(page.locator(".unread")).to_have_count(0)
    relay.stall()
    await say(server, ann, "two")
    relay.cut()
    relay.flow()
    await expect(page.locator(".unread")).to_be_visible()
    await press(page, "Chat")
    await expect(page.locator(".chat li")).to_have_text(["Ann: one", "Ann: two"])


async def test_a_reader_keeps_their_place_and_hears_of_the_game_from_the_sheet(server, join_page):
    ann = await server.create()
    page = await join_page(ann.invite)
    await say(server, ann, *map(str, range(12)))
    await press(page, "Chat")
    await expect(page.locator(".chat li").last).to_be_in_viewport()
    await page.get_by_text("0", exact=True).select_text()
    await page.locator(".chat").evaluate("(list) => list.scrollTo(0, 0)")
    await say(server, ann, "new")
    await expect(page.locator(".chat li")).to_have_count(13)
    assert await page.evaluate("String(getSelection())") == "0"
    await expect(page.locator(".chat li").first).to_be_in_viewport()
    await server.deal(ann)
    await expect(page.locator("dialog[open] [aria-live]")).to_contain_text("The cards are dealt")
    await page.get_by_label("Message").fill("שלום!")
    await expect(page.get_by_label("Message")).to_have_css("direction", "rtl")
