"""Carries out the operator's requests on one node, and logs each that acts."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from ipaddress import ip_network

import msgspec

from war_protocol import closings
from war_protocol.errors import Refused
from war_protocol.text import clean_chat
from war_protocol.version import VERSION
from war_server.admin import messages, reports
from war_server.admin.messages import Reply
from war_server.connections.policy import MAX_BANS
from war_server.logs import UNLIMITED, log
from war_server.network.private import PrivateConnection
from war_server.parts import Core
from war_server.storage.errors import StorageError
from war_server.storage.interface import Ban, CountRooms, LiftBan, ListBans, PutBan

BACKUP_MARK = "last-backup"  # An empty file in the data folder. Its time outlasts a restart.
_LOAD_MEASURED_FOR_S = 0.25
_ROOMS_BETWEEN_TURNS = 40
_LOOPBACK = ip_network("127.0.0.0/8"), ip_network("::1")

_decode = msgspec.msgpack.Decoder(messages.AnyRequest).decode


class AdminServer:
    def __init__(self, core: Core) -> None:
        self._core, self._parts = core, core.parts
        self._began_s = time.monotonic()

    async def serve(self, caller: PrivateConnection) -> None:
        """Until the caller hangs up."""
        while True:
            request = _decode(await caller.receive())
            try:
                reply = await self._answer(request)
            except (StorageError, Refused) as error:
                reply = Reply(problem=str(error))
            self._core.driver.end_turn_soon()
            caller.send(msgspec.msgpack.encode(reply))

    async def _answer(self, request: messages.AnyRequest) -> Reply:
        rooms = self._core.router.rooms
        match request:
            case messages.Status(with_load):
                return Reply(status=await self._status(with_load))
            case messages.Rooms(only):
                return Reply(rooms=await self._rooms(only))
            case messages.Close(code, reason):
                return await self._close(code, reason)
            case messages.PutBan(ban):
                return await self._ban(ban)
            case messages.LiftBan(network):
                await self._core.ask(LiftBan(network))
                self._core.enforce(await self._core.ask(ListBans()))
                _record("lifted the ban on %s", network)
            case messages.Say(text):
                say = partial(rooms.announce, clean_chat(text), self._parts.now_ms())
                heard = await self._core.answer_to(say)
                _record("said %r to %d players", text, heard)
                return Reply(count=heard)
            case messages.Drain(on, by_moving):
                if not by_moving:
                    drain = partial(self._parts.policy.drain, on, rooms, self._parts.now_ms())
                    await self._core.answer_to(drain)
                if by_moving or not on:
                    self._core.stand_aside(on)
                _record("began a drain" if on else "cancelled the drain")
            case messages.NoteBackup(path):
                with suppress(OSError):  # The backup is good all the same.
                    (self._parts.config.data / BACKUP_MARK).touch(0o600)
                _record("took a backup, to %s", path)
        return Reply()

    async def _status(self, with_load: bool) -> messages.NodeStatus:
        monitor, policy = self._parts.monitor, self._parts.policy
        resting: list[object] = []  # A status is wanted most when storage does not answer.
        self._core.router.rooms.residency.ask(CountRooms(True), lambda n, _: resting.append(n))
        began_s, cpu_s, flips = time.perf_counter(), time.process_time(), monitor.flips
        await asyncio.sleep(_LOAD_MEASURED_FOR_S if with_load else 0)
        took_s, router = time.perf_counter() - began_s, self._core.router
        return messages.NodeStatus(
            id=self._core.node_id,
            address=self._parts.address,
            state=self._core.trouble() or ("draining" if policy.is_draining else "serving"),
            version=VERSION,
            up_s=int(time.monotonic() - self._began_s),
            connections=router.connections.total,
            forwarded=self._core.forwarded(),
            players=router.rooms.players(),
            loaded_rooms=len(router.rooms.in_memory()),
            games=router.rooms.games(),
            flips_per_s=round((monitor.flips - flips) / took_s),
            cpu_percent=round(100 * (time.process_time() - cpu_s) / took_s),
            saved_rooms=self._core.count_rooms(),
            resting_rooms=next((n for n in resting if isinstance(n, int)), None),
            bans=policy.bans.all,
        )

    async def _rooms(self, only: str | None) -> list[messages.RoomReport]:
        found = []
        for live in self._core.router.rooms.in_memory():
            if only in (None, live.code):
                now_ms = self._parts.now_ms()
                found.append(reports.of_live_room(live, self._core.node_id, bool(only), now_ms))
                if len(found) % _ROOMS_BETWEEN_TURNS == 0:
                    await asyncio.sleep(0)
        return found

    async def _close(self, code: str, reason: str) -> Reply:
        """Its players are told once it is deleted."""
        farewell = f"{closings.CLOSED_BY_OPERATOR.id} {reason}".strip()
        residency = self._core.router.rooms.residency
        delete = partial(residency.delete, code, "the operator closed it", farewell)
        if (told := await self._core.answer_to(delete)) is not None:
            _record("closed room %s%s", code, _because(reason))
        return Reply(count=told)

    async def _ban(self, ban: Ban) -> Reply:
        network = ip_network(ban.network)
        if any(network.overlaps(proxy) for proxy in self._parts.config.trusted_proxies):
            return Reply(problem=f"{network} takes in a trusted proxy, which speaks for everyone.")
        if any(network.overlaps(loopback) for loopback in _LOOPBACK):
            return Reply(
                problem=f"{network} takes in this machine. If players come through a proxy on it,"
                " set --trusted-proxy, so that each has their own address."
            )
        others = [each for each in await self._core.ask(ListBans()) if each.network != ban.network]
        if len(others) >= MAX_BANS:
            return Reply(problem=f"There are {MAX_BANS} bans already; lift one, or ban a network.")
        await self._core.ask(PutBan(ban))
        removed = await self._core.answer_to(partial(self._core.enforce, [*others, ban]))
        _record("banned %s %s%s", ban.network, messages.until(ban.until_s), _because(ban.reason))
        return Reply(count=removed)


def _because(reason: str) -> str:
    return reason and f", saying {reason!r}"


def _record(action: str, *values: object) -> None:
    log.info(f"The operator {action}", *values, extra=UNLIMITED)
