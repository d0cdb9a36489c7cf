"""Accepts TCP connections, and bounds those that are not websockets.

It has its own accept loop so that a connection is counted before its TLS handshake, and so that
running out of file descriptors is noticed on every event loop.
"""

import asyncio
import errno
import socket
import sys
from contextlib import suppress
from functools import partial

from war_protocol.errors import Refused
from war_server.config import Config, PortBusy, StartError
from war_server.logs import log
from war_server.network import addresses
from war_server.network.certificate import Certificate
from war_server.network.http.connection import HttpConnection
from war_server.network.http.limits import HttpLimits, Slot
from war_server.network.http.routes import Routes
from war_server.network.pacing import Kind
from war_server.network.turnstile import Turnstile

# A browser keeps six connections for a page's files, and opens more for its websockets.
_HTTP_CONNECTIONS_PER_PERSON = 8
_BACKLOG = 4096
_ACCEPTS_PER_TURN = 9
_HANDSHAKE_WORK = 75
_ACCEPT_PAUSE_S = 0.1
# Left alone, the kernel would hold megabytes for each peer that floods or does not read.
_KERNEL_BUFFERS = {socket.SO_RCVBUF: 16 * 1024, socket.SO_SNDBUF: 64 * 1024}
# Elsewhere a wildcard listener may share a port, and the other program gets this computer's calls.
_SHARES_PORTS = sys.platform != "linux"
_LOOPBACK_ANSWERS_WITHIN_S = 0.1  # Windows takes seconds to refuse.


def bind(host: str, port: int, flags: tuple[str, str]) -> socket.socket:
    """`flags` are the options that gave the host and the port. Raises `StartError`."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        if _SHARES_PORTS and address[0] in ("::", "0.0.0.0") and _answers_here(port):
            raise OSError(errno.EADDRINUSE, "In use on loopback")
        return socket.create_server(
            address, family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PortBusy(f"Port {port} is in use; choose another with {flags[1]}.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise StartError(f"Cannot listen on {host} port {port}: {cause}; see {flags[0]}.") from None


def listen(config: Config) -> socket.socket:
    host = config.bind or "::"
    if host == "::" and not socket.has_dualstack_ipv6():  # A kernel may have IPv6 switched off.
        host = "0.0.0.0"
    listener = bind(host, config.port, ("--bind", "--port"))
    for option, size in _KERNEL_BUFFERS.items():
        listener.setsockopt(socket.SOL_SOCKET, option, size)
    listener.setblocking(False)
    return listener


def _answers_here(port: int) -> bool:
    with socket.socket() as caller:
        caller.settimeout(_LOOPBACK_ANSWERS_WITHIN_S)
        return port != 0 and caller.connect_ex(("127.0.0.1", port)) == 0


class Listener:
    def __init__(self, listening: socket.socket, tls: Certificate | None, routes: Routes) -> None:
        self._listening, self._tls, self._routes = listening, tls, routes
        self._config, self._monitor = routes.config, routes.monitor
        self._loop = asyncio.get_running_loop()
        per_address = _HTTP_CONNECTIONS_PER_PERSON * self._config.quotas.max_connections_per_address
        self._limits = HttpLimits(per_address, self._give_way)
        # A task that referred to itself would keep its buffers until the collector's rare pass.
        self._tasks: dict[Slot, asyncio.Task[None]] = {}
        self._handshakes = Turnstile(_HANDSHAKE_WORK)
        self._accepting = asyncio.create_task(self._accept_forever())

    async def aclose(self) -> None:
        for task in (tasks := [self._accepting, *self._tasks.values()]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _accept_forever(self) -> None:
        while True:
            try:
                self._admit(*await self._loop.sock_accept(self._listening))
                with suppress(BlockingIOError):
                    for _ in range(_ACCEPTS_PER_TURN):
                        self._admit(*self._listening.accept())
                await asyncio.sleep(0)
            except ConnectionError:
                continue
            except OSError as error:
                self._monitor.refused("cannot_accept")
                log.error("Cannot accept connections (%s); games in progress go on", error.strerror)
                await asyncio.sleep(_ACCEPT_PAUSE_S)

    def _admit(self, connection: socket.socket, source: tuple[str, ...]) -> None:
        peer = addresses.TUNNEL if self._config.is_tunnel else addresses.parse_address(source[0])
        slot = Slot(addresses.quota_key(peer))
        self._tasks[slot] = asyncio.create_task(self._serve(connection, peer, slot))

    async def _serve(self, connection: socket.socket, peer: addresses.Address, slot: Slot) -> None:
        is_proxy = addresses.is_proxy(peer, self._config)
        http = HttpConnection(partial(self._limits.note_held, slot))
        transport, refusal, is_websocket = None, None, False
        self._limits.add(slot, is_proxy)
        try:
            if not is_proxy:
                try:
                    await self._routes.pacing.wait_for_turn(slot.address, Kind.CONNECTION)
                except Refused as too_fast:
                    refusal = too_fast
            connection.setblocking(False)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            async with asyncio.timeout(self._config.handshake_timeout_s):
                if self._tls:
                    await self._wait_for_handshake(connection)
                transport, _ = await self._loop.connect_accepted_socket(
                    lambda: http, connection, ssl=self._tls.context() if self._tls else None
                )
            if refusal:
                await self._routes.refuse(http, refusal, slot.address)
            else:
                is_websocket = await self._routes.serve(http, peer)
            if not is_websocket:
                await http.close()
        except OSError as error:  # A timeout, a reset or a failed TLS handshake.
            if transport is None or not http.is_between_requests:
                self._monitor.refused("bad_handshake")
                if isinstance(error, TimeoutError):
                    limit = "--handshake-timeout"
                    self._monitor.limit_met(limit, slot.address, "dropped", is_everyday=True)
        finally:
            self._limits.remove(slot)
            del self._tasks[slot]
            if transport is None:
                connection.close()
            elif not is_websocket:
                transport.abort()

    async def _wait_for_handshake(self, connection: socket.socket) -> None:
        """Its turn counts from the client's hello, as that is what costs a signature."""
        if sys.platform != "win32":  # Its event loop cannot watch a socket without reading it.
            has_hello = asyncio.Event()
            self._loop.add_reader(connection.fileno(), has_hello.set)
            try:
                await has_hello.wait()
            finally:
                self._loop.remove_reader(connection.fileno())
        await self._handshakes.wait()

    def _give_way(self, slot: Slot) -> None:
        self._monitor.refused("http_gave_way")
        self._monitor.limit_met("HTTP connections, or their bytes", slot.address, "http_gave_way")
        self._tasks[slot].cancel()
