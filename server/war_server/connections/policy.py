"""What the operator has decided: who is banned, and what is switched off."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from ipaddress import ip_network

from war_protocol import closings, refusals
from war_protocol.commands import Chat, Command, Create, ListRooms, Publish, QuickMatch, Start
from war_protocol.errors import CloseCode
from war_protocol.features import PUBLIC_CHAT, PUBLIC_ROOMS
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.residency import Then
from war_server.registry.rooms import Registry
from war_server.storage.interface import Ban

MAX_BANS = 1000


def _sentence_on(ban: Ban) -> str:
    return f"{closings.BANNED.id} {ban.reason}".strip()


@lru_cache(2 * MAX_BANS)
def _bits(network: str) -> str:
    """Its version and its leading bits, so that a wider network is a prefix of it."""
    parsed = ip_network(network, strict=False)
    bits = f"{int(parsed.network_address):0{parsed.max_prefixlen}b}"
    return f"{parsed.version}{bits[: parsed.prefixlen]}"


class Bans:
    """Those in force. Whoever owns it replaces them as they expire."""

    def __init__(self, bans: Iterable[Ban] = ()) -> None:
        self.all = list(bans)
        self._by_bits = {_bits(ban.network): ban for ban in self.all}
        self._lengths = sorted({len(bits) for bits in self._by_bits}, reverse=True)

    def on(self, address: str) -> Ban | None:
        """The address is an IPv4 one, or an IPv6 /64. The narrowest ban on it is found."""
        bits = _bits(address) if self.all else ""
        for length in self._lengths:
            if ban := self._by_bits.get(bits[:length]):
                return ban
        return None


@dataclass
class Policy:
    public_rooms: bool = True
    public_chat: bool = True
    is_draining: bool = False
    bans: Bans = field(default_factory=Bans)

    def switched_off(self) -> list[str]:
        features = {PUBLIC_CHAT: self.public_chat, PUBLIC_ROOMS: self.public_rooms}
        return [name for name, is_on in features.items() if not is_on]

    def drain(self, on: bool, rooms: Registry, now_ms: int, then: Then | None = None) -> None:
        self.is_draining = on

        def tell(live: LiveRoom, now_ms: int) -> None:
            rooms.publish(live, live.room.note_drain(self.is_draining, now_ms), now_ms)
            rooms.broadcasts.charge(live.work)

        rooms.for_each(tell, now_ms, then)

    def enforce(
        self, bans: list[Ban], rooms: Registry, now_ms: int, then: Then | None = None
    ) -> None:
        """Put these bans in force, in place of the others. `then` gets how many were removed."""
        before, after = set(self.bans.all), set(bans)
        if after != before:
            self.bans = Bans(bans)
        if after - before:
            for reader in rooms.public_list.readers():
                rooms.broadcasts.do(2, partial(self._check_reader, reader), now_ms)
            rooms.for_each(partial(self._remove_banned, rooms), now_ms, then)
        elif then:
            rooms.broadcasts.do(0, partial(then, 0), now_ms)

    def _check_reader(self, reader: Connection, _now_ms: int) -> None:
        self.turns_away(reader)

    def _remove_banned(self, rooms: Registry, live: LiveRoom, now_ms: int) -> int:
        removed = 0
        for player, address in live.room.addresses().items():
            ban = self.bans.on(address)
            if ban and (outcome := live.room.remove(player, now_ms)).events:
                # They go before the others are told, so that all they read is the ban's reason.
                rooms.close_when_saved(live, player, CloseCode.BANNED, _sentence_on(ban), now_ms)
                rooms.publish(live, outcome, now_ms)
                rooms.change_pass(live, now_ms)
                rooms.monitor.member_removed(live.code, player, "a ban")
                rooms.broadcasts.charge(live.work)
                removed += 1
        return removed

    def turns_away(self, connection: Connection) -> bool:
        """Closes it if it is banned. Those in rooms are removed when the ban is made."""
        if not connection.live and (ban := self.bans.on(connection.address)):
            connection.close(CloseCode.BANNED, _sentence_on(ban))
            return True
        return False

    def check(self, command: Command, connection: Connection) -> None:
        live = connection.live
        match command:
            case Create() | QuickMatch() | ListRooms() if connection.by_tunnel and not live:
                raise refusals.INVITE_ONLY()
            case Create() | QuickMatch() | Start() if self.is_draining:
                raise refusals.DRAINING()
            case Create(public=True) | QuickMatch() | Publish(True) if not self.public_rooms:
                raise refusals.NO_PUBLIC_ROOMS()
            case Chat() if not self.public_chat and live and live.room.state.public:
                raise refusals.NO_PUBLIC_CHAT()
