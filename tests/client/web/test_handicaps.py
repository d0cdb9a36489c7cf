"""Handicaps, comebacks, Party and a series, on the page."""

import pytest
from playwright.async_api import expect

from tests.client.web.test_legibility import NAMES, problems_on
from tests.support.live import until
from war_protocol import Rules, commands


async def hosted_by_the_page(ann, join_page):
    page = await join_page(ann.invite, NAMES[1], reduced_motion="reduce")
    await ann.do(commands.MakeHost(ann.view.members[-1].id))
    return page


async def test_little_kids_from_a_handicap_by_hand_to_evening_it_out(server, join_page):
    server.clock.freeze()
    ann = await server.create(NAMES[0], Rules.preset("little kids"))
    page = await hosted_by_the_page(ann, join_page)
    screen = page.locator("main")
    await expect(screen).to_contain_text("give the others a handicap")
    await expect(screen).to_contain_text("likely to take about 3 minutes")
    await screen.get_by_text("Set them one by one").tap()
    await screen.get_by_role("combobox", name=NAMES[1], exact=True).select_option("2 taps a card")
    await expect(screen.locator(".members")).to_contain_text("2 taps a card")
    problems = await problems_on(page, "handicaps")
    await page.get_by_role("button", name="Deal").tap()
    await expect(page.locator(".countdown")).to_contain_text("You have a handicap: 2 taps a card")
    problems += await problems_on(page, "handicapped countdown")
    server.stack(ann.view.room, ["AS"] * 20, ["2S"] * 20)
    server.skip(3000)
    racer = server.room(ann.view.room).games.tables[0].match.racers[1]
    for tap in range(16):
        await page.locator(".pad.left.next:not(.stuck)").click(delay=130)
        await expect(page.locator(".speed")).to_have_css("--tapped", "0%" if tap % 2 else "50%")
        await until(lambda taps=tap: racer.taps == taps)
        if tap % 3 == 0:
            await ann.do(commands.Flip())
        server.skip(250)
    problems += await problems_on(page, "handicapped race")
    await page.get_by_role("button", name="Menu").tap()
    await page.get_by_role("button", name="End this game").tap()
    await page.get_by_role("button", name="End it").tap()
    await expect(screen.locator(".standings .mine")).to_contain_text("4 taps a second, 0 catches")
    await screen.get_by_role("button", name="Even it out").tap()
    own = screen.get_by_role("combobox", name=NAMES[1], exact=True)
    await expect(own).to_be_visible()
    await expect(own.locator("option:checked")).to_have_text("3 taps a card")
    assert problems + await problems_on(page, "evened out") == []


async def test_a_crowds_host_is_offered_party_once_even_over_a_reload(server, join_page):
    ann = await server.create()
    for _ in range(3):
        await ann.do(commands.AddBot())
    page = await hosted_by_the_page(ann, join_page)
    await page.get_by_role("button", name="Deal").tap()
    await expect(page.get_by_role("button", name="Deal Classic")).to_be_enabled()
    assert await problems_on(page, "party offer") == []
    await page.get_by_role("button", name="Deal Party").tap()
    await ann.wait_until(lambda: ann.view.game)
    assert ann.view.rules == Rules.preset("party")
    await page.reload()
    await page.get_by_role("button", name="Menu").tap()
    await page.get_by_role("button", name="End this game").tap()
    await page.get_by_role("button", name="End it").tap()
    await page.get_by_role("button", name="Menu").tap()
    await page.get_by_role("button", name="Classic", exact=True).tap()
    await ann.wait_until(lambda: ann.view.rules == Rules())
    await page.get_by_role("button", name="Close").tap()
    await page.get_by_role("button", name="Deal").tap()
    await ann.wait_until(lambda: ann.view.phase == "playing")


async def test_a_comeback_and_a_series_won_are_shown(server, join_page):
    ann = await server.create(NAMES[0], Rules(comeback=True, round_limit=2, first_to=1))
    page = await join_page(ann.invite, reduced_motion="reduce")
    server.dealer.piles = [["AS"] + ["3S"] * 5 + ["KS"] * 45, ["2S"]]
    await server.deal(ann)
    for shown in ("You come back with 5 cards from Grandma", "takes the series!"):
        await page.locator(".hand.ready").tap()
        await ann.do(commands.Flip())
        await expect(page.locator("main")).to_contain_text(shown)
        assert await problems_on(page, shown[:13]) == []


@pytest.mark.parametrize("players", [8, 32])
async def test_a_speed_party_with_handicaps_can_be_read(server, join_page, players):
    server.clock.freeze()
    ann = await server.create(NAMES[0], Rules.preset("speed party"))
    page = await join_page(ann.invite, reduced_motion="reduce")
    for _ in range(players - 2):
        await ann.do(commands.AddBot())
    for member in ann.view.members[1::2]:
        await ann.do(commands.SetHandicap(member.id, 25))
    await ann.do(commands.Start())
    await page.locator(".pad.next:not(.stuck)").wait_for()
    for _ in range(60):
        server.skip(100)
    await ann.do(commands.Pause(True))
    await expect(page.locator(".banner")).to_contain_text("paused")
    await expect(page.locator(".meter", has_text="Back in!")).to_have_count(0)
    # In a crowd the only lane is your own.
    await expect(page.locator(".lane .tag")).to_contain_text(["25%"])
    assert await problems_on(page, f"speed party of {players}") == []
