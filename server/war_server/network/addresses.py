"""Who a connection comes from, and whether the page that opened it is welcome."""

from collections.abc import Mapping
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from war_server.config import Config
from war_server.logs import log

Address = IPv4Address | IPv6Address
# A tunnel calls from loopback. Under this address, its guests share no limit with the host.
TUNNEL = IPv4Address("0.0.0.0")
_FORWARDING_HEADERS = {"x-forwarded-for", "x-real-ip", "forwarded"}


def parse_address(text: str) -> Address:
    address = ip_address(text.strip().partition("%")[0])
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def quota_key(address: Address) -> str:
    """One IPv6 customer holds a whole /64, so that counts as one address."""
    return str(IPv6Network((address, 64), strict=False) if address.version == 6 else address)


def is_proxy(address: Address, config: Config) -> bool:
    return any(address in network for network in config.trusted_proxies)


def client_address(peer: Address, headers: Mapping[str, str], config: Config) -> Address:
    """Walk `X-Forwarded-For` from the right, for as long as a trusted proxy vouches for it."""
    hops = headers.get("x-forwarded-for", "").replace(",", " ").split()
    hops = hops[-1:] if config.is_tunnel else hops  # A relay adds one, and a guest wrote the rest.
    while hops and is_proxy(peer, config):
        try:
            peer = _hop(hops.pop())
        except ValueError:
            break
    return peer


def is_by_tunnel(headers: Mapping[str, str], config: Config) -> bool:
    """The headers need no trust, as whoever forges them only loses by it."""
    if not config.is_home or config.is_tunnel:
        return config.is_tunnel
    # `war host` has no TLS, so an https name is a proxy's. An http one may be the LAN's or a VPN's.
    asked_for = origin_of(f"https://{headers.get('host', '')}")
    is_forwarded = not _FORWARDING_HEADERS.isdisjoint(headers)
    return is_forwarded or asked_for == origin_of(config.public_url or "")


class ProxyNotices:
    """Says once that a proxy's players all count as one address, and what to do about it."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._said: set[tuple[str, bool]] = set()

    def check(self, peer: Address, headers: Mapping[str, str]) -> None:
        if self._config.is_tunnel or _FORWARDING_HEADERS.isdisjoint(headers):
            return
        if not is_proxy(peer, self._config):
            advice = "If that is your proxy, name it in --trusted-proxy"
        elif "x-forwarded-for" not in headers:
            advice = "Have it send X-Forwarded-For"
        else:
            return
        # Anyone can send such a header, and a stranger must not use up a nearby proxy's notice.
        if (notice := (advice, peer.is_global)) not in self._said:
            self._said.add(notice)
            log.warning(
                "Forwarded headers from %s are ignored, so all behind it share its limits. %s",
                peer,
                advice,
            )


def _hop(text: str) -> Address:
    """Some proxies add the port, and then brackets around an IPv6 address."""
    has_port = text.startswith("[") or text.count(":") == 1
    return parse_address((urlsplit(f"//{text}").hostname or "") if has_port else text)


def origin_of(url: str) -> str:
    """The scheme and host as a browser would send them."""
    scheme, _, rest = url.lower().partition("://")
    default_port = ":443" if scheme == "https" else ":80"
    return f"{scheme}://{rest.partition('/')[0].removesuffix(default_port)}"


def foreign_origin(
    peer: Address, headers: Mapping[str, str], config: Config, public_url: str | None
) -> str | None:
    """The origin, if it is neither absent (a terminal), this server's own, nor configured."""
    origin = headers.get("origin")
    if origin is None or "*" in config.allowed_origins:
        return None
    hosts = [headers.get("host", "")]
    if is_proxy(peer, config):
        hosts += headers.get("x-forwarded-host", "").replace(",", " ").split()
    welcome = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
    welcome += filter(None, (*config.allowed_origins, public_url))
    return None if origin_of(origin) in map(origin_of, welcome) else origin
