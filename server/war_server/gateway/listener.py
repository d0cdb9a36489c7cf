"""Accepts TCP connections, and bounds those that have yet to say what they want.

It has its own accept loop so that a connection is counted before its TLS handshake, and so that
running out of file descriptors is noticed on every event loop.
"""

import asyncio
import errno
import socket
import ssl
from contextlib import suppress
from http import HTTPStatus

from war_protocol.errors import Refused
from war_server.config import Config, PortBusy, StartError
from war_server.gateway import addresses
from war_server.gateway.handshake import Handshake
from war_server.gateway.pump import Pump
from war_server.gateway.site import Site, reply
from war_server.hub.quotas import Tally
from war_server.logs import log

MAX_HANDSHAKES = 4096
_BACKLOG = 4096
_ACCEPTS_PER_TURN = 32
_ACCEPT_PAUSE_S = 0.1
# Left alone, the kernel would hold megabytes for each peer that floods or does not read.
_KERNEL_BUFFERS = {socket.SO_RCVBUF: 16 * 1024, socket.SO_SNDBUF: 64 * 1024}


def listen(config: Config) -> socket.socket:
    host = config.bind or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    try:
        found = socket.getaddrinfo(host, config.port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        listener = socket.create_server(
            address, family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PortBusy(f"Port {config.port} is in use; choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise StartError(f"Cannot listen on {host} port {config.port}: {cause}.") from None
    for option, size in _KERNEL_BUFFERS.items():
        listener.setsockopt(socket.SOL_SOCKET, option, size)
    listener.setblocking(False)
    return listener


def load_tls(config: Config) -> ssl.SSLContext | None:
    if config.cert is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(config.cert, config.key, password="")
    except OSError as error:
        raise StartError(
            f"--cert and --key must be a matching pair of PEM files, with no password: {error}."
        ) from None
    return context


class Listener:
    def __init__(self, listening: socket.socket, tls: ssl.SSLContext | None, pump: Pump) -> None:
        self._listening, self._tls, self._pump = listening, tls, pump
        self._site = Site()
        # A browser opens several connections at once for a page's files.
        per_address = 2 * pump.config.quotas.max_connections_per_address
        self._handshakes = Tally("new connections", MAX_HANDSHAKES, per_address)
        self._tasks = {asyncio.create_task(self._accept_forever())}

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _accept_forever(self) -> None:
        while True:
            try:
                self._admit(*await self._pump.loop.sock_accept(self._listening))
                with suppress(BlockingIOError):
                    for _ in range(_ACCEPTS_PER_TURN):
                        self._admit(*self._listening.accept())
                await asyncio.sleep(0)
            except ConnectionError:
                continue
            except OSError as error:
                self._pump.monitor.refused("cannot_accept")
                log.error("Cannot accept connections (%s); games in progress go on", error.strerror)
                await asyncio.sleep(_ACCEPT_PAUSE_S)

    def _admit(self, connection: socket.socket, source: tuple[str, ...]) -> None:
        connection.setblocking(False)
        peer = addresses.parse_address(source[0])
        key = addresses.quota_key(peer)
        try:
            if addresses.is_proxy(peer, self._pump.config):
                self._handshakes.check(None)
            else:
                self._handshakes.check(key)
                self._pump.pay_for_request(key)
        except Refused as refusal:
            self._pump.monitor.refused(refusal.code)
            with connection, suppress(OSError):
                if self._tls is None:
                    connection.send(
                        reply(HTTPStatus.TOO_MANY_REQUESTS, refusal.message).serialize()
                    )
            return
        self._handshakes.add(key)
        task = asyncio.create_task(self._greet(connection, peer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: self._handshakes.remove(key))

    async def _greet(self, connection: socket.socket, peer: addresses.Address) -> None:
        handshake = Handshake(self._pump, self._site, peer)
        try:
            async with asyncio.timeout(self._pump.config.handshake_timeout_s):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                await self._pump.loop.connect_accepted_socket(
                    lambda: handshake, connection, ssl=self._tls
                )
                await handshake.done.wait()
        except OSError:  # A timeout, a reset or a failed TLS handshake: all are everyday noise.
            self._pump.monitor.refused("bad_handshake")
        finally:
            if handshake.transport is None:
                connection.close()
            elif not handshake.done.is_set():
                handshake.transport.abort()
