"""Everything that an operator can set. `docs/hosting.md` and `docs/limits.md` list it all."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from war_protocol import closings
from war_server.quotas import Quotas


class StartError(Exception):
    """The server cannot start, or go on. Its text is a sentence for the person who runs it."""


class PortBusy(StartError):
    pass


@dataclass(frozen=True, kw_only=True)
class Config:
    data: Path
    database: str | None = field(default=None, repr=False)  # A URL, in place of `data`.
    advertise: str = "127.0.0.1"  # Where other nodes reach this one.
    link_port: int = 0
    bind: str | None = "127.0.0.1"  # None means every interface, IPv4 and IPv6.
    port: int = 8765
    url_file: Path | None = None  # Where a dedicated server leaves its own address.
    cert: Path | None = None
    key: Path | None = None
    public_url: str | None = None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    is_tunnel: bool = False  # For the port that a tunnel forwards to.
    is_home: bool = False  # Under `war host`, where a proxy in front is taken for a tunnel.
    metrics_bind: str = "127.0.0.1"
    metrics_port: int | None = None
    quotas: Quotas = field(default_factory=Quotas)
    public_rooms: bool = True
    public_chat: bool = True
    max_message_rate: int = 200
    max_message_rate_per_address: int = 4000
    max_queued_bytes: int = 256 * 1024
    handshake_timeout_s: int = 10
    join_timeout_s: int = 120
    farewell: str = closings.RESTARTING.id  # What clients are told when it stops.
