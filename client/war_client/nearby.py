"""Finds hosts on this network, and announces one, by multicast DNS.

A room's code is its only secret, so a host announces its server and its own name, never a code.
Where multicast does not work, nothing is found and nothing fails.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from war_client import interfaces
from war_client.connection import answers
from war_protocol.text import MAX_NAME_LENGTH, printable

LOOK_FOR_S = 4
MAX_HOSTS = 32
_WAIT_FOR_OTHERS_S = 2  # The question is repeated after a second, in case it was lost.
_SERVICE = "_war._tcp.local."
_ADDRESSES_TRIED = 4
_RESOLVE_WITHIN_MS = 3000
# An answer by unicast could be about another of the host's networks.
_ANSWER_BY_MULTICAST = zeroconf.DNSQuestionType.QM
# The port may be taken, or no interface be up.
_NO_MULTICAST = (OSError, RuntimeError, zeroconf.Error)


@dataclass(frozen=True)
class Host:
    name: str
    server: str


async def announce(name: str, addresses: list[interfaces.Address], port: int) -> None:
    """Until it is cancelled. Each network is told only of the addresses that are on it."""
    properties = {"host": name, "id": secrets.token_hex(4)}

    async def announce_on(ips: list[str]) -> None:
        label = secrets.token_hex(4)
        service = zeroconf.ServiceInfo(
            _SERVICE,
            f"{label}.{_SERVICE}",
            port=port,
            properties=properties,
            server=f"war-{label}.local.",
            parsed_addresses=ips,
        )
        with suppress(*_NO_MULTICAST):
            async with AsyncZeroconf(interfaces=ips[:1]) as responder:
                await responder.async_register_service(service)
                await asyncio.Event().wait()

    async with asyncio.TaskGroup() as group:
        for ips in interfaces.for_multicast(addresses):
            group.create_task(announce_on(ips))


async def look(found: Callable[[Host], object]) -> None:
    """Until it is cancelled. A killed host's record lives on, so each must also answer.

    A host is reported once, even if it can be reached at several addresses.
    """
    looked_up: dict[str, asyncio.Task[None]] = {}
    reported: set[str] = set()

    async def try_address(identity: str, host: Host) -> None:
        if await answers(host.server) and identity not in reported:
            reported.add(identity)
            found(host)

    async def look_up(browser: zeroconf.Zeroconf, record: str) -> None:
        with suppress(*_NO_MULTICAST):
            service = AsyncServiceInfo(_SERVICE, record)
            if await service.async_request(browser, _RESOLVE_WITHIN_MS, _ANSWER_BY_MULTICAST):
                name = printable(service.decoded_properties.get("host") or "")[:MAX_NAME_LENGTH]
                identity = service.decoded_properties.get("id") or record
                addresses = service.parsed_addresses(zeroconf.IPVersion.V4Only)[:_ADDRESSES_TRIED]
                hosts = (Host(name, f"http://{address}:{service.port}") for address in addresses)
                await asyncio.gather(*(try_address(identity, host) for host in hosts))

    def on_record(name: str, **_: object) -> None:
        if name not in looked_up and len(looked_up) < MAX_HOSTS:
            looked_up[name] = asyncio.create_task(look_up(client.zeroconf, name))

    networks = interfaces.for_multicast(interfaces.served_by("0.0.0.0"))
    try:
        with suppress(*_NO_MULTICAST):
            async with (
                AsyncZeroconf(interfaces=[ips[0] for ips in networks]) as client,
                AsyncServiceBrowser(
                    client.zeroconf, _SERVICE, [on_record], question_type=_ANSWER_BY_MULTICAST
                ),
            ):
                await asyncio.Event().wait()
    finally:
        for task in looked_up.values():
            task.cancel()


async def hosts_nearby(is_enough: Callable[[Host], Awaitable[bool]] | None = None) -> list[Host]:
    """In order of name. The first may be only the quickest, so it goes on unless `is_enough`."""
    hosts: list[Host] = []
    loop = asyncio.get_running_loop()

    async def stop_if_enough(host: Host) -> None:
        if is_enough and await is_enough(host) and not deadline.expired():
            deadline.reschedule(loop.time())

    def found(host: Host) -> None:
        if not deadline.expired():
            if not hosts:
                deadline.reschedule(loop.time() + _WAIT_FOR_OTHERS_S)
            checks.create_task(stop_if_enough(host))
        hosts.append(host)

    with suppress(TimeoutError):
        async with asyncio.timeout(LOOK_FOR_S) as deadline, asyncio.TaskGroup() as checks:
            await look(found)
    return sorted(hosts, key=lambda host: (host.name, host.server))
