"""A tunnel through real OpenSSH and a stand-in service, from a host that accepts no connection."""

import asyncio
import json
import re

import psutil
import pytest
from playwright.async_api import expect

import war_client
from tests.support.browser import PHONE, chromium, tap_the_hand
from tests.support.live import code_of, until
from tests.support.network import Network
from tests.support.ssh_service import DENIED, NAMES, SHAPES, THROTTLED, registered, ssh_service
from tests.support.tunnel_edge import certificate_file
from tests.support.tunnels import guess_until_refused, hurry, tunnel_to
from war_cli.reach.tunnel import MAX_LINE_BYTES

NEW_INVITE = r"New invite: (https://\S+)"


def laptop_behind_a_router(folder):
    laptop = Network(folder, ["localhost.run", "other.test", *NAMES]).computer("ann", "10.9.0.2")
    laptop.accept_no_connections()
    laptop.settings["SSL_CERT_FILE"] = str(certificate_file(folder))
    return laptop


def tunnels():
    running = psutil.process_iter(["name", "status"])
    return [p for p in running if p.info["name"] == "ssh" and p.info["status"] != "zombie"]


async def play_until(page, shown):
    while not await shown.count():
        await tap_the_hand(page)
        await page.wait_for_timeout(50)


async def test_a_whole_game_from_far_away_with_a_change_of_name(tmp_path, monkeypatch):
    laptop = laptop_behind_a_router(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", laptop.settings["SSL_CERT_FILE"])
    flags = "--online", "--name", "Ann", "--auto", "--round-limit", 8, "--decks", 4
    async with (
        ssh_service(tmp_path) as service,
        laptop.war("host", *flags, "--face-down", 0) as host,
        chromium(names="*.lhr.life 10.9.0.1") as browser,
    ):
        nearby = (await host.read_until(r"Invite: (http://10.9.0.2:\S+)"))[1]
        invite = (await host.read_until(NEW_INVITE))[1]
        await host.read_until("The link works. localhost.run's relay carries the game")
        assert (invite, service.commands) == (
            f"https://{NAMES[0]}{nearby[nearby.rindex('/') :]}",
            ["--output json"],
        )
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.open_connection("10.9.0.2", 8765), 0.3)
        for way_in in (war_client.list_rooms(invite), war_client.create(invite, "Eve")):
            with pytest.raises(war_client.Failure, match="need a room's code"):
                await way_in

        page = await (await browser.new_context(**PHONE, ignore_https_errors=True)).new_page()
        failures = []
        page.on("requestfailed", lambda request: failures.append(request.failure))
        await page.goto(invite.rpartition("/")[0])
        if failures:  # A new Chromium drops its requests if it sees the network change.
            assert all("_CHANGED" in why or "TOO_MANY_RETRIES" in why for why in failures), failures
            await page.reload()
        await expect(page.get_by_role("alert")).to_contain_text("need a room's code")
        await expect(page.get_by_role("button")).to_have_text(["Join"])
        await page.get_by_label("Your name").fill("Bo")
        await page.get_by_label("Room code").fill(code_of(invite))
        await page.get_by_role("button", name="Join").tap()
        await page.wait_for_selector(".room")
        cy = await war_client.join(invite, "Cy", watch=True)
        host.type("start\n")
        await play_until(page, page.locator(".status", has_text=re.compile(r"Round.[3-6]")))

        service.rename()
        renamed = (await host.read_until(NEW_INVITE))[1]
        await expect(page.locator(".room > .news")).to_have_text(f"New invite: {renamed}")
        service.cut_guests_off()
        await cy.wait_until(lambda: cy.server == f"https://{NAMES[1]}" and cy.status == "connected")
        await page.get_by_role("link", name="Open it").tap()
        await page.get_by_label("Your name").fill("Bo")
        await page.get_by_role("button", name="Join").tap()
        await page.get_by_role("button", name="Ask the host for my seat").tap()
        number = (await host.read_until(r"asks for the seat of Bo: request (\d+)"))[1]
        await expect(page.get_by_role("status").first).to_contain_text(f"number {number}")
        host.type("yes\n")
        await page.wait_for_selector(".hand")
        await play_until(page, page.locator(".outcome"))
        await host.read_until("That was the last round. 8 rounds")
        assert cy.view.game.names == ["Ann", "Bo"]

        service.cut_as_idle()
        await host.read_until("The link through localhost.run broke")
        assert (await host.read_until(NEW_INVITE))[1] == invite.replace(NAMES[0], NAMES[2])
        await cy.close()
        assert tunnels()
        host.process.kill()
        await until(lambda: not tunnels())


async def test_each_failure_gets_a_sentence_and_the_game_goes_on(tmp_path):
    laptop = laptop_behind_a_router(tmp_path)
    async with laptop.war("host", "--ssh-service", "me@nowhere.test", "--bots", 1) as host:
        host.type("online\n")
        await host.read_until("nowhere.test cannot be reached. Check that this computer is online")
    async with (
        ssh_service(tmp_path) as service,
        laptop.war("host", "--new", "--ssh-service", "me@other.test:22", "--bots", 1) as host,
    ):
        await host.read_until("Ace Bot")
        assert not tunnels()
        refused = "other.test refused to open a link. Try later. You could install cloudflared"
        for behaviour, sentence in (
            ({"wants_a_key": True}, refused),
            ({"says_instead": [DENIED], "hangs_up": False}, refused),
            ({"says_instead": [DENIED]}, refused),
            ({"says_instead": [THROTTLED]}, "too many requests from here"),
            ({"says_instead": ["Too many connections"]}, "too many requests from here"),
            ({"says_instead": []}, "no link that War can read"),  # The greeting is no refusal.
            ({"says_instead": [registered("a.test/$(x)")]}, "no link that War can read"),
        ):
            vars(service).update({"wants_a_key": False, "hangs_up": True} | behaviour)
            host.type("online\n")
            await host.read_until(sentence)
            host.type("offline\n")
            await host.read_until("is closed")
        host.type("start\n")
        await host.read_until("The cards are dealt")
        assert "New invite" not in host.output


async def test_every_shape_of_the_event_gives_a_link_and_what_is_skipped_is_logged(
    start_server, tmp_path, monkeypatch, caplog
):
    Network(tmp_path, ["localhost.run", *NAMES])
    hurry(monkeypatch)
    server = await start_server()
    caplog.set_level("INFO", "war")
    async with (
        ssh_service(tmp_path) as service,
        tunnel_to(server.port, tmp_path, monkeypatch, "nokey@localhost.run") as reports,
    ):
        for shape, name in zip(SHAPES, NAMES, strict=False):
            assert len(json.dumps(shape(name))) > 16_000
            assert await reports.url_with("The link works") == f"https://{name}"
            assert "lasts only minutes; install cloudflared" in reports.heard[-1][1]
            service.rename()
        await reports.url_with("The link works")
        assert len({news for url, news in reports.heard if url}) == 1  # Only the link is new.

        service.say(padded(registered("too-long.test"), MAX_LINE_BYTES + 1))
        service.say(padded(registered("longest.test"), MAX_LINE_BYTES))
        assert await reports.url_with("Checking the link") == "https://longest.test"
        assert f"Skipped a line of over {MAX_LINE_BYTES} bytes" in caplog.text
        assert "authenticated as anonymous user" in caplog.text


def padded(event, size):
    line = json.dumps(event)
    return line[:-1] + " " * (size - len(line)) + "}"


async def test_a_throttled_link_is_kept_and_a_dead_one_is_replaced(
    start_server, tmp_path, monkeypatch
):
    Network(tmp_path, ["localhost.run", *NAMES])
    hurry(monkeypatch)
    server = await start_server()
    async with (
        ssh_service(tmp_path) as service,
        tunnel_to(server.port, tmp_path, monkeypatch, "nokey@localhost.run") as reports,
    ):
        url = await reports.url_with("The link works")
        service.say(THROTTLED)
        assert await reports.url_with("has limited this link") == url
        service.forget()
        assert await reports.url_with("The link is not answering") == url
        assert await reports.url_with("The link works") == f"https://{NAMES[1]}"
        assert "limited" not in reports.heard[-1][1]


async def test_a_guest_cannot_name_their_own_address_or_lock_out_the_hosts_computer(
    tmp_path, monkeypatch
):
    laptop = laptop_behind_a_router(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", laptop.settings["SSL_CERT_FILE"])
    async with ssh_service(tmp_path), laptop.war("host", "--online", "--name", "Ann") as host:
        url, _, code = (await host.read_until(NEW_INVITE))[1].rpartition("/")
        await guess_until_refused(url)
        async with laptop.war("join", f"127.0.0.1/{code}", "--name", "Bo"):
            await host.read_until("Bo joined")


async def test_a_new_network_gets_a_new_link_even_when_the_game_listens_on_loopback(tmp_path):
    laptop = laptop_behind_a_router(tmp_path)
    async with (
        ssh_service(tmp_path) as service,
        laptop.war("host", "--online", "--bind", "127.0.0.1") as host,
    ):
        await host.read_until("The link works")
        service.forget()
        laptop.ip("address add 192.168.43.2/24 dev eth0")
        assert NAMES[1] in (await host.read_until(NEW_INVITE))[1]
