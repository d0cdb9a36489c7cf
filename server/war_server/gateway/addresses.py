"""Who a connection comes from, and whether the page that opened it is welcome."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from war_server.config import Config

Address = IPv4Address | IPv6Address


def parse_address(text: str) -> Address:
    address = ip_address(text.strip().partition("%")[0])
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def quota_key(address: Address) -> str:
    """One IPv6 customer holds a whole /64, so that counts as one address."""
    return str(IPv6Network((address, 64), strict=False) if address.version == 6 else address)


def is_proxy(address: Address, config: Config) -> bool:
    return any(address in network for network in config.trusted_proxies)


def client_address(peer: Address, headers: Headers, config: Config) -> Address:
    """Walk `X-Forwarded-For` from the right, for as long as a trusted proxy vouches for it."""
    hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
    while hops and is_proxy(peer, config):
        try:
            peer = parse_address(hops.pop())
        except ValueError:
            break
    return peer


def origin_of(url: str) -> str:
    """The scheme and host as a browser would send them."""
    parts = urlsplit(url.lower())
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


def foreign_origin(headers: Headers, config: Config) -> str | None:
    """The origin, if it is neither absent (a terminal), this server's own, nor configured."""
    welcome = {
        f"{s}://{host}".lower() for host in headers.get_all("Host") for s in ("http", "https")
    }
    welcome.update(map(origin_of, filter(None, (*config.allowed_origins, config.public_url))))
    if "*" in config.allowed_origins:
        return None
    return next((o for o in headers.get_all("Origin") if o.lower() not in welcome), None)
