"""Finds the server of a room from its code alone.

The code is the room's only secret, and every server that is asked learns it. So only a server that
this computer has played on is asked, or the only host nearby. Otherwise the guest must pick.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress

from war_client import nearby
from war_client.connection import answers, check_room
from war_client.failure import Failure, SeveralHosts
from war_client.invite import link_to
from war_client.logins import Logins
from war_client.saved_state import SavedSeat
from war_protocol.errors import ErrorCode
from war_protocol.messages import Name, msg


async def find_room(
    code: str, seats: Sequence[SavedSeat], look_nearby: bool, logins: Logins
) -> str:
    """Returns its invite, or raises `SeveralHosts`."""
    held = [seat for seat in seats if seat.room == code]
    if invite := await _ask({link_to(s.server, code, s.room_pass) for s in held}, logins):
        return invite
    for seat in held:  # Its pass may have changed, and then only the token opens a resting room.
        if seat.is_kept and not seat.hosting and await answers(seat.server):
            return link_to(seat.server, code)
    used = {seat.server for seat in seats}

    async def is_used_and_has_it(host: nearby.Host) -> bool:
        with suppress(Failure):
            if host.server in used:
                await check_room(link_to(host.server, code), logins)
                return True
        return False

    hosts = await nearby.hosts_nearby(is_used_and_has_it) if look_nearby else []
    trusted = [host for host in hosts if host.server in used or len(hosts) == 1]
    if invite := await _ask((link_to(host.server, code) for host in trusted), logins):
        return invite
    if strangers := [host for host in hosts if host not in trusted]:
        raise SeveralHosts(code, [(host.name, f"{host.server}/{code}") for host in strangers])
    if hosts:
        not_theirs = msg(
            "No host nearby has a room {code} (found: {names});"
            " check its five letters, or ask for the whole link.",
            code=code,
            names=[Name(host.name) for host in hosts],
        )
        raise Failure(ErrorCode.NO_SUCH_ROOM, not_theirs)
    nobody = msg(
        "No host of room {code} was found on this network, so ask for the whole link; a host on"
        " another network needs `{command}`, and guest Wi-Fi or a firewall can hide one.",
        code=code,
        command="war host --online",
    )
    raise Failure("unreachable", nobody)


async def _ask(invites: Iterable[str], logins: Logins) -> str | None:
    """The first of them whose server says that it has the room."""

    async def ask(invite: str) -> str:
        await check_room(invite, logins)
        return invite

    asking = [asyncio.create_task(ask(invite)) for invite in invites]
    older: Failure | None = None
    try:
        for answer in asyncio.as_completed(asking, timeout=nearby.LOOK_FOR_S):
            try:
                return await answer
            except (Failure, TimeoutError) as problem:
                if isinstance(problem, Failure) and problem.code == "older_server":
                    older = problem
        if older:  # It may have the room, and cannot say.
            raise older
        return None
    finally:
        for task in asking:
            task.cancel()
        await asyncio.gather(*asking, return_exceptions=True)
