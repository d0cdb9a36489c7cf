import asyncio
import re

import pytest

import war_client
import war_server
from war_protocol import Rules, commands, events


@pytest.fixture
async def url():
    async with war_server.serve() as server:
        yield server.url


@pytest.fixture
async def ann(url):
    async with war_client.create(url, "Ann") as client:
        yield client


def says(advice, error=TypeError):
    return pytest.raises(error, match=re.escape(advice))


async def test_what_is_no_command_is_answered_with_the_one_to_write(ann):
    for slip, advice in (
        (commands.Start, "write commands.Start()."),
        (commands.Chat, "write commands.Chat(text=...)."),
        ("start", "Write commands.Start(), not"),
        ("AddBot", "Write commands.AddBot(), not"),
        ({"type": "auto_flip", "on": True}, "Write commands.AutoFlip(on=...), not"),
        ("deal", "a command such as commands.Start()"),
        (None, "a command such as commands.Start()"),
        (Rules(), "a command such as commands.Start()"),
        (events.ChatCleared(), "events.ChatCleared is something that the server sends"),
        (events.Started, "events.Started is something that the server sends"),
        (commands.ChangeRules(Rules()), 'Write commands.ChangeRules({"jokers": True})'),
        (commands.Kick(ann), "commands.Kick(player=...) takes only plain values"),
    ):
        with says(advice):
            await ann.do(slip)
        with says(advice):
            ann.send(slip)
    await ann.do(commands.AddBot())


async def test_a_refused_field_has_a_note_on_what_it_takes(ann):
    for slip, advice in (
        (commands.AddBot("quick"), "Write one of 'slow', 'medium', 'fast'."),
        (commands.Kick(ann.view.members[0]), "A player is an id"),
        (commands.Lock("yes"), "Write True or False."),
    ):
        with says(advice, war_client.Failure):
            await ann.do(slip)


async def test_a_wrong_argument_is_named(ann, url):
    for call, advice in (
        (lambda: war_client.create(8765, "Bo"), "The server must be a string, such as server.url"),
        (lambda: war_client.create(url, Rules()), "The name must be a string"),
        (lambda: war_client.create(url, "Bo", "party"), 'Rules.preset("party")'),
        (lambda: war_client.create(url, "Bo", Rules), "not the class Rules"),
        (lambda: war_client.join(ann, "Bo"), "such as client.invite"),
        (lambda: war_client.history(ann), "such as client.invite"),
        (lambda: war_client.resume(ann.invite, None), "such as client.token"),
        (lambda: ann.wait_until(ann.view.game), "wait_until(lambda: ...)"),
    ):
        with says(advice):
            await call()


async def test_a_forgotten_async_or_await_is_named(ann):
    joining = war_client.join(ann.invite, "Bo")
    with says("async with war_client.join(...) as client:", AttributeError):
        joining.flip()
    with says("async with war_client.join(...) as client:"), joining:
        pass
    with says("Write `async with`"), ann:
        pass
    with says("async for event in client"):
        list(ann)
    with says("await client.wait_for_turn()"):
        while ann.wait_for_turn():
            break


async def test_a_way_in_is_still_a_coroutine(ann):
    joining = asyncio.create_task(war_client.join(ann.invite, "Bo"))
    assert "join" in repr(joining)
    bo, cy = await asyncio.gather(joining, war_client.join(ann.invite, "Cy"))
    async with bo, cy, await war_client.join(ann.invite, "Di") as di:
        assert len(di.view.members) == 4
    waiting = asyncio.create_task(ann.wait_for_turn())
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting


async def test_async_with_closes_the_client_and_keeps_the_seat(ann):
    async with war_client.join(ann.invite, "Bo") as bo:
        pass
    assert bo.status == "ended"
    await ann.wait_until(lambda: ann.view.members[1:] and ann.view.members[1].away)
