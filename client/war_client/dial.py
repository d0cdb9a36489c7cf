"""Opens a websocket to a server, or says plainly why it could not."""

import asyncio
import logging
import random
import ssl
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from war_client import failure
from war_client.failure import Failure
from war_client.invite import is_local
from war_protocol.codec import MSGPACK

OPEN_TIMEOUT_S = 6
REDIAL_EVERY_S = 1
_MAX_MESSAGE_BYTES = 1024 * 1024
# Every fault is reported as a `Failure`; the library's own tracebacks would garble the screen.
_UNHEARD = logging.Logger("war_client", logging.CRITICAL)
_UNHEARD.addHandler(logging.NullHandler())


async def dial(server: str) -> ClientConnection:
    try:
        return await connect(
            f"ws{server.removeprefix('http')}/ws",
            subprotocols=[Subprotocol(MSGPACK.subprotocol)],
            proxy=None if is_local(urlsplit(server).hostname or "") else True,
            compression=None,
            open_timeout=OPEN_TIMEOUT_S,
            ping_interval=None,  # The session has its own pings.
            close_timeout=0.5,
            max_size=_MAX_MESSAGE_BYTES,
            logger=_UNHEARD,
        )
    except InvalidStatus as error:
        raise _explain_status(error.response.status_code) from error
    except ssl.SSLCertVerificationError as error:
        raise _explain_distrust(server) from error
    except ssl.SSLError as error:
        message = f"{server} does not answer over TLS; try the invite with http:// in front."
        raise Failure("bad_certificate", message) from error
    except (OSError, ImportError, ValueError) as error:  # A SOCKS proxy needs another package.
        raise failure.unreachable(server) from error
    except WebSocketException as error:
        raise failure.not_war() from error


async def dial_first(servers: Sequence[str]) -> tuple[str, ClientConnection]:
    """Try each reading of an address in turn. If all fail, the likeliest one explains why."""
    failures = []
    for server in servers:
        try:
            return server, await dial(server)
        except Failure as error:
            failures.append(error)
    raise failures[0]


async def redial(servers: Sequence[str]) -> tuple[str, ClientConnection]:
    """Dial until it works. Attempts overlap, so one that hangs does not delay the next."""
    answered: asyncio.Future[tuple[str, ClientConnection]] = (
        asyncio.get_running_loop().create_future()
    )

    async def attempt(server: str) -> None:
        try:
            link = await dial(server)
        except Failure:
            return
        if answered.done():
            await link.close()
        else:
            answered.set_result((server, link))

    attempts: set[asyncio.Task[None]] = set()
    try:
        while not answered.done():
            attempts = {task for task in attempts if not task.done()}
            attempts |= {asyncio.create_task(attempt(server)) for server in servers}
            await asyncio.wait([answered], timeout=REDIAL_EVERY_S * random.uniform(0.5, 1))
        return answered.result()
    finally:
        for task in attempts:
            task.cancel()


def _explain_distrust(server: str) -> Failure:
    if _has_authorities():
        message = f"The certificate of {server} cannot be trusted; tell whoever runs the server."
    else:
        message = (
            f"This Python has no CA certificates, so it cannot check {server}; on macOS run"
            ' "Install Certificates.command" in its folder under Applications, or set'
            " SSL_CERT_FILE to a file of them."
        )
    return Failure("bad_certificate", message)


def _has_authorities() -> bool:
    if ssl.create_default_context().cert_store_stats()["x509"]:
        return True
    # Those in a folder are loaded only when they are needed, so they are not counted above.
    folder = ssl.get_default_verify_paths().capath
    return folder is not None and any(Path(folder).glob("*"))


def _explain_status(status: int) -> Failure:
    if status == HTTPStatus.UPGRADE_REQUIRED:
        return failure.too_old()
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.BAD_GATEWAY:
        return Failure(
            "restarting", "The server is busy or restarting; try again in a few seconds."
        )
    return failure.not_war()
