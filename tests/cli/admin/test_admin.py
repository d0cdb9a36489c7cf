"""Each test runs on a server that is alone, and on two nodes with the guests on the second."""

import asyncio
import logging
import re
from ipaddress import ip_network

import pytest

import war_client
from tests.support.admin import Operator
from tests.support.live import flip_to_the_end, until
from war_client.language import say
from war_client.presenter import play
from war_protocol import commands
from war_protocol.rules import Rules
from war_server.storage.interface import Ban, PutBan, ReadPast

PROXY = {"trusted_proxies": (ip_network("127.0.0.1"), ip_network("192.0.2.1"))}


@pytest.fixture(params=["alone", "nodes"])
def url(request):
    return request.getfixturevalue("database") if request.param == "nodes" else None


@pytest.fixture
async def home(start_server, url):
    return await start_server(database=url, **PROXY)


@pytest.fixture
async def door(start_server, home, url):
    return await start_server(database=url, **PROXY) if url else home


@pytest.fixture
def operator(home, door, url, monkeypatch, capsys, caplog):
    caplog.set_level(logging.INFO, "war")
    return Operator(
        ["--database", url] if url else ["--data", home.config.data], monkeypatch, capsys
    )


def wire_from(server, address):
    return server.wire(additional_headers={"X-Forwarded-For": address})


async def restart(*servers):
    for server in set(servers):
        await server.stop()
    for server in set(servers):
        await server.start()


async def test_the_operator_sees_every_room_with_its_addresses_and_chat(operator, home, door):
    await (await home.create("Asleep")).close()
    await restart(home, door)
    code = (await home.create("[b]Ann")).view.room
    bo = await wire_from(door, "203.0.113.7")
    await bo.ask("join", room=code, name="Bo")
    await bo.send("chat", text="[red]$(hello)")
    await bo.expect("said")
    rooms = await operator.reads("rooms")
    assert [(r["host"], r["loaded"], r["public"]) for r in rooms] == [
        ("[b]Ann", True, False),
        ("Asleep", False, False),
    ]
    shown = await operator.does("show", f"https://example.com/war/{code.lower()}")
    assert all(text in shown for text in ("[b]Ann", "203.0.113.7", "[red]$(hello)"))
    status = await operator.reads("status")
    assert (status["players"], status["rooms"], len(status["nodes"])) == (2, 2, len({home, door}))


async def test_a_closed_room_is_gone_for_good_and_its_players_read_why(
    operator, home, door, caplog
):
    asleep = await home.create()
    await asleep.close()
    await restart(home, door)
    ann = await door.create(public=True)
    bo = await home.join(ann.view.room, "Bo")
    assert "told 2 players" in await operator.does("close", ann.view.room, "--reason", "Be kind.")
    for player in (ann, bo):
        await until(lambda player=player: player.status == "ended")
        assert "The operator closed this room. Be kind." in player.session.failure.message
    await operator.does("close", asleep.view.room)
    assert "no room" in await operator.is_refused("close", ann.view.room)
    await restart(home, door)
    assert await operator.reads("rooms") == []
    for line in ("opened, public, from 127.0.0.1", "closed: the operator closed it"):
        assert f"Room {ann.view.room} {line}" in caplog.text


async def test_a_ban_removes_a_member_and_holds_everywhere_through_a_restart(operator, home, door):
    ann = await home.create()
    bo = await wire_from(door, "2001:db8::7")
    await bo.ask("join", room=ann.view.room, name="Big Bo")
    await bo.send("chat", text="rude")
    await ann.wait_until(lambda: ann.view.chat)
    said = await operator.does("ban", ann.view.room, "big", "bo", "--reason", "Manners.")
    assert "Banned 2001:db8::/64 until" in said
    assert (await bo.close_code(), bo.socket.close_reason[-8:]) == (4005, "Manners.")
    await ann.wait_until(lambda: len(ann.view.members) == 1 and not ann.view.chat)
    await operator.does("ban", "203.0.113.99/24", "--for", "ever")
    await restart(home, door)
    for server, address in ((home, "2001:db8::8"), (door, "203.0.113.1")):
        assert await (await wire_from(server, address)).close_code() == 4005
    assert "one on 203.0.113.0/24" in await operator.is_refused("unban", "203.0.113.1")
    await operator.does("unban", "203.0.113.0/24")
    assert (await (await wire_from(door, "203.0.113.1")).ask("ping"))["type"] == "pong"


async def test_a_ban_finds_a_member_who_has_just_gone_and_expires(operator, home, door):
    ann = await home.create()
    bo = await wire_from(door, "203.0.113.7")
    await bo.ask("join", room=ann.view.room, name="Bo")
    await bo.socket.close()
    await ann.wait_until(lambda: ann.view.members[-1].away)
    assert "removed 1 player" in await operator.does("ban", ann.view.room, "p2", "--for", "1s")
    await until(lambda: not door.router.policy.bans.all)
    assert (await (await wire_from(door, "203.0.113.7")).ask("ping"))["type"] == "pong"


@pytest.mark.parametrize("going", ["leaves", "is kicked", "has the chat cleared"])
async def test_someone_rude_who_has_gone_can_be_seen_and_banned(operator, home, door, going):
    ann = await home.create()
    code, bo = ann.view.room, await wire_from(door, "203.0.113.7")
    await bo.ask("join", room=code, name="Bo")
    await bo.answer("chat", text="Rude words")
    await (ann.do(commands.Kick("p2")) if going == "is kicked" else bo.answer("leave"))
    if going == "has the chat cleared":
        await ann.do(commands.Publish(True))
    await ann.wait_until(lambda: len(ann.view.members) == 1)
    assert bool(ann.view.chat) == (going == "leaves")
    shown = await operator.does("show", code)
    assert re.search(r"p2 +gone +no +203.0.113.7 +Bo\n.*Rude words", shown, re.S)
    assert "Banned 203.0.113.7/32" in await operator.does("ban", code, "bo")
    await ann.wait_until(lambda: not ann.view.chat)
    assert await (await wire_from(door, "203.0.113.7")).close_code() == 4005
    assert "removed 0 players" in await operator.does("ban", "203.0.113.8")


async def test_a_ban_that_could_hit_the_wrong_people_is_refused(operator, home, door):
    host, guest = await wire_from(door, "203.0.113.1"), await wire_from(door, "203.0.113.2")
    code = (await host.ask("create", name="Ann"))["room"]
    await guest.ask("join", room=code, name="P1")
    await (await door.wire()).ask("join", room=code, name="Local")
    refusal = await operator.is_refused("ban", code, "p1")
    assert "p1 ('Ann', at 203.0.113.1) or p2 ('P1', at 203.0.113.2)" in refusal
    for who in ([code, "Local"], ["192.0.2.0/24"], ["0.0.0.0/0"]):
        assert "trusted proxy" in await operator.is_refused("ban", *who)
    for who in ("127.0.0.2", "::1"):
        assert "this machine" in await operator.is_refused("ban", who)
    assert await operator.reads("bans") == []


async def test_a_drain_is_announced_and_lets_only_the_running_game_finish(
    operator, home, door, caplog
):
    ann, bo = await home.table(2, Rules(round_limit=3))
    cy = await door.create("Cy")
    assert "Told 3 players" in await operator.does("say", "Restart", "at 100%s")
    for player in (ann, bo, cy):
        await player.wait_until(lambda player=player: player.view.chat)
        assert player.view.chat[0].text == "Restart at 100%s"
    assert "Still being played: 1" in await operator.does("drain")
    with pytest.raises(war_client.Failure, match="no new games"):
        await door.create()
    await asyncio.gather(operator.does("drain", "--wait"), *map(flip_to_the_end, (ann, bo)))
    with pytest.raises(war_client.Failure, match="no new games"):
        await ann.do(commands.Start())
    await operator.does("drain", "--cancel")
    await ann.do(commands.Start())
    assert all(action in caplog.text for action in ("said 'Restart", "began a drain", "cancelled"))


async def test_a_drain_waits_only_until_its_deadline_and_promises_a_newcomer_nothing(
    operator, home, door
):
    ann, _ = await home.table(2)
    assert "after a stop: 1 game." in await operator.does("drain", "--wait", "--deadline", "1s")
    cy = await door.join(ann.view.room, "Cy")
    assert "about to stop" in say(play.why_not_playing(cy.view, [cy.player]))
    await operator.does("drain", "--cancel")
    await cy.wait_until(lambda: not cy.view.draining)
    assert say(play.why_not_playing(cy.view, [cy.player])) == "You are in the next game."


@pytest.mark.limit("Bans")
async def test_only_the_status_waits_for_the_load_to_be_measured(operator, monkeypatch):
    monkeypatch.setattr("war_server.admin.server._LOAD_MEASURED_FOR_S", 3600)
    await operator.does("ban", "203.0.113.7")
    assert len(await operator.reads("bans")) == 1
    assert "Lifted" in await operator.does("unban", "203.0.113.7")
    assert "Still being played: 0" in await operator.does("drain")


async def test_there_can_be_only_so_many_bans(operator, home):
    bans = [Ban(f"10.0.{n // 256}.{n % 256}/32", None, "") for n in range(999)]
    await asyncio.gather(*(home.core.ask(PutBan(ban)) for ban in bans))
    for _ in ("the last", "the same again"):
        await operator.does("ban", "203.0.113.1")
    assert "1000 bans already" in await operator.is_refused("ban", "203.0.113.2")


async def test_the_operator_sees_a_resting_room_and_deletes_it_with_its_past(operator, home, door):
    ann = await home.resting_room()
    code, room_pass = ann.view.room, ann.session.joined.room_pass
    status = await operator.reads("status")
    assert (status["resting_rooms"], await operator.reads("rooms")) == (1, [])
    assert "and 1 resting" in await operator.does("status")
    assert re.search(
        rf"{code} +1 +20\S+ +127.0.0.1 +Ann", await operator.does("rooms", "--resting")
    )
    shown = await operator.does("show", f"{home.url}/{code}#{room_pass}")
    assert re.search(r"resting\n.*\n1 game played", shown)
    assert room_pass not in await operator.does("show", code, "--json")
    guest = await door.wire()
    assert await guest.answer("history", room=code, token=ann.token) == "ok"
    await operator.does("close", code)
    assert await guest.answer("history", room=code, token=ann.token) == "no_such_room"
    assert await home.core.ask(ReadPast(code, range(10))) == []
    assert await operator.does("rooms", "--resting") == "No room rests.\n"
