"""A certificate that is renewed under a running server."""

import asyncio
import logging
import os
import ssl

import pytest
import trustme

from war_server.config import StartError
from war_server.network.certificate import Certificate


class Pair:
    def __init__(self):
        authority = trustme.CA()
        issued = authority.issue_cert("127.0.0.1")
        self.cert, self.key = issued.cert_chain_pems[0].bytes(), issued.private_key_pem.bytes()
        self.trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.configure_trust(self.trust)

    async def is_served_by(self, server):
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", server.port, ssl=self.trust)
        except ssl.SSLCertVerificationError:
            return False
        writer.transport.abort()
        return True


def put(link, content):
    """As certbot does: a new file, and the link is turned to it."""
    file = link.with_name(f"{len(list(link.parent.iterdir()))}.pem")
    file.write_bytes(content)
    link.unlink(missing_ok=True)
    link.symlink_to(file)


async def test_a_renewed_pair_is_served_once_it_is_whole(start_server, tmp_path, caplog):
    old, new, cert, key = Pair(), Pair(), tmp_path / "cert", tmp_path / "key"
    put(cert, old.cert)
    put(key, old.key)
    server = await start_server(cert=cert, key=key)
    ann = await server.wire(url=f"wss://127.0.0.1:{server.port}/ws", ssl=old.trust)
    await ann.ask("create", name="Ann")
    caplog.set_level(logging.INFO, "war")

    cert.unlink()
    assert await old.is_served_by(server)
    put(cert, new.cert[:300])
    assert await old.is_served_by(server)
    cert.write_bytes(new.cert)  # The key is still the old one.
    assert await old.is_served_by(server)
    assert caplog.text.count("Going on with the old certificate") == 1

    put(key, new.key)
    assert await new.is_served_by(server)
    assert not await old.is_served_by(server)
    assert caplog.text.count("Using the renewed certificate") == 1
    assert (await ann.ask("ping"))["type"] == "pong"

    put(key, old.key)
    assert await new.is_served_by(server)
    assert caplog.text.count("Going on with the old certificate") == 2


async def test_at_the_start_a_pair_that_does_not_match_is_refused(start_server, tmp_path):
    (tmp_path / "pem").write_bytes(Pair().cert + Pair().key)
    with pytest.raises(StartError, match="matching pair"):
        await start_server(cert=tmp_path / "pem")


async def test_a_key_from_a_pipe_is_not_read_again(tmp_path):
    pair, cert, key = Pair(), tmp_path / "cert", tmp_path / "key"
    put(cert, pair.cert)
    os.mkfifo(key)
    reading = asyncio.to_thread(Certificate, cert, key)
    certificate, _ = await asyncio.gather(reading, asyncio.to_thread(key.write_bytes, pair.key))
    first = certificate.context()
    put(cert, pair.cert)
    put(key, pair.key)
    assert certificate.context() is first
