"""The commands that change something."""

import math
import time
from ipaddress import ip_network
from typing import TYPE_CHECKING, Annotated

import typer

from war_cli.commands.admin import target as typed
from war_cli.commands.admin.output import counted
from war_cli.commands.admin.see import Code, find_room, no_such_room, statuses
from war_cli.commands.admin.target import Target, target_flags
from war_cli.options import WrongCall, with_flags
from war_protocol.errors import Refused
from war_protocol.text import clean_chat, name_key
from war_server.admin import messages
from war_server.admin.messages import AdminError, Reply, until
from war_server.storage.interface import Ban

if TYPE_CHECKING:
    from war_cli.commands.admin.client import AdminClient
    from war_server.storage.interface import Node

_MAX_REASON_BYTES = 80  # With the sentence before it, all that a websocket's close can carry.

Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="What the players read.")]


@with_flags(target=target_flags)
def close(target: Target, code: Code, reason: Reason = "") -> None:
    """Delete a room and its past, resting or not, and tell its players why."""
    request = messages.Close(typed.room_code(code), _reason(reason))

    async def ask_its_node(server: "AdminClient") -> int:
        for node in server.nodes:
            if (told := (await server.ask(node, request)).count) is not None:
                return told
        if server.silent and await server.snapshots(request.code, None):
            raise AdminError(f"The node that has {request.code} does not answer; try again.")
        raise no_such_room(request.code)

    told = target.run(ask_its_node)
    print(f"Closed {request.code}, and told {counted(told, 'player')}.")


@with_flags(target=target_flags)
def ban(
    target: Target,
    who: Annotated[
        str, typer.Argument(metavar="WHO", help="An address, a network or a room's code.")
    ],
    member: Annotated[
        list[str] | None, typer.Argument(metavar="[MEMBER]", help="With a code: an id or a name.")
    ] = None,
    lasts: Annotated[
        str, typer.Option("--for", metavar="TIME", help="Such as 30m, 12h, 7d or ever.")
    ] = "24h",
    reason: Reason = "",
) -> None:
    """Remove and keep out an address, a network, or the address of a room's member."""
    lasts_s, reason = typed.duration_s(lasts), _reason(reason)
    code = typed.room_code(who) if member else typed.as_code(who)
    if code and not member:
        raise WrongCall(f"Say which member, as in: war admin ban {code} p2")
    network = "" if code else typed.network(who)

    async def put(server: "AdminClient") -> tuple[Ban, list[Reply]]:
        banned = await _address_of(server, code, " ".join(member or ())) if code else network
        new = Ban(banned, lasts_s and math.ceil(time.time()) + lasts_s, reason)
        return new, await server.ask_all(messages.PutBan(new))

    new, replies = target.run(put)
    print(f"Banned {new.network} {until(new.until_s)}, and removed {_players(replies)}.")


@with_flags(target=target_flags)
def unban(
    target: Target,
    network: Annotated[
        str, typer.Argument(metavar="NETWORK", help="As `war admin bans` lists it.")
    ],
) -> None:
    """Lift a ban."""
    network = typed.network(network)

    async def lift(server: "AdminClient") -> list[str]:
        banned = [ban.network for ban in (await statuses(server))[0].bans]
        near = [n for n in banned if n != network and ip_network(n).overlaps(ip_network(network))]
        if network not in banned:
            hint = f"there is one on {near[0]}" if near else "`war admin bans` lists them"
            raise AdminError(f"There is no ban on {network}; {hint}.")
        await server.ask_all(messages.LiftBan(network))
        return near

    near = target.run(lift)
    print(f"Lifted the ban on {network}." + (f" There is still one on {near[0]}." if near else ""))


@with_flags(target=target_flags)
def say(target: Target, text: Annotated[list[str], typer.Argument(metavar="TEXT")]) -> None:
    """Show a line to everyone who is in a room."""
    request = messages.Say(_text(" ".join(text)))
    print(f"Told {_players(target.run(lambda server: server.ask_all(request)))}.")


@with_flags(target=target_flags)
def drain(
    target: Target,
    node: Annotated[
        str | None,
        typer.Option(
            "--node",
            metavar="NODE",
            help="Move this node's games to the others: its id or address.",
        ),
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Return when no game is left, or at the deadline.")
    ] = False,
    deadline: Annotated[
        str | None,
        typer.Option("--deadline", metavar="TIME", help="For --wait: 10m unless given, or ever."),
    ] = None,
    cancel: Annotated[bool, typer.Option("--cancel", help="Take new games again.")] = False,
) -> None:
    """Take no new games, and let those that are running finish or move."""
    if node and not target.database:
        raise WrongCall("--node is for a server of several nodes, with --database.")
    if deadline is not None and not wait:
        raise WrongCall("--deadline says how long --wait waits; give both.")
    within_s = typed.duration_s("10m" if deadline is None else deadline, "--deadline")

    async def work(server: "AdminClient") -> None:
        if node:
            chosen, address = await _node_named(server, node, must_leave_one=not cancel)
            await server.ask(chosen, messages.Drain(not cancel, by_moving=True))
            news = (
                "takes players again in a few seconds"
                if cancel
                else "has handed on its games, and takes no more"
            )
            print(f"The node at {address} {news}.")
            return
        await server.ask_all(messages.Drain(not cancel, by_moving=False))
        if cancel:
            print("The server takes new games again.")
            return
        games = await _games(server)
        print(f"The server takes no new games. Still being played: {games}.", flush=True)
        if wait and games:
            print(await _wait_for_games(server, within_s))

    target.run(work)


async def _address_of(server: "AdminClient", code: str, who: str) -> str:
    room = await find_room(server, code)
    members = room.members + room.gone
    found = [m for m in members if m.id == who or name_key(m.name) == name_key(who)]
    if len({m.address for m in found}) > 1:
        meanings = " or ".join(
            f"{m.id} ({m.name!r}, at {m.address or 'no address'})" for m in found
        )
        raise AdminError(f"{who!r} could be {meanings}; ban the address that you mean.")
    if not found:
        raise AdminError(f"Room {code} has no member {who!r}; `war admin show {code}` lists them.")
    if found[0].address is None:
        raise AdminError(f"The server knows no address for {who!r}, who is a bot or long gone.")
    return typed.network(found[0].address)


async def _node_named(server: "AdminClient", name: str, must_leave_one: bool) -> tuple["Node", str]:
    nodes = dict(zip(server.nodes, await statuses(server), strict=True))
    for node, status in nodes.items():
        if name.strip() in (str(status.id), status.address):
            others = [
                s for s in nodes.values() if s is not status and s.state in ("serving", "draining")
            ]
            if must_leave_one and not others:
                raise AdminError(
                    "No other node could take its games; drain with no --node instead."
                )
            return node, status.address
    raise AdminError(f"There is no node {name!r}; `war admin status` lists them.")


async def _wait_for_games(server: "AdminClient", within_s: int | None) -> str:
    """A game that is left at the deadline is no failure, since it survives a stop."""
    import asyncio

    ends_at_s = time.monotonic() + (within_s or math.inf)
    while games := await _games(server):
        if time.monotonic() >= ends_at_s:
            return f"The deadline has come. Saved, to go on after a stop: {counted(games, 'game')}."
        await asyncio.sleep(min(1, ends_at_s - time.monotonic()))
    return "No game is being played now."


async def _games(server: "AdminClient") -> int:
    return sum(status.games for status in await statuses(server))


def _players(replies: list[Reply]) -> str:
    return counted(sum(reply.count or 0 for reply in replies), "player")


def _text(text: str) -> str:
    try:
        return clean_chat(text)
    except Refused as refusal:
        raise WrongCall(refusal.message) from None


def _reason(text: str) -> str:
    reason = text.strip() and _text(text)
    if len(reason.encode()) > _MAX_REASON_BYTES:
        raise WrongCall(f"--reason has room for {_MAX_REASON_BYTES} bytes; shorten it.")
    return reason
