"""A connection as the hub sees it, and a room with the connections that are in it."""

from dataclasses import dataclass, field

from war_server.hub.ports import Link
from war_server.room.room import Room
from war_server.room.state import Member


@dataclass(slots=True, eq=False)
class Venue:
    code: str
    room: Room
    peers: dict[str, "Peer"] = field(default_factory=dict)  # By member id.


@dataclass(slots=True, eq=False)
class Peer:
    link: Link
    address: str
    place: tuple[Venue, Member] | None = None
    rtt_ms: int | None = None
    closing: bool = False  # Whatever else it sends is ignored.

    def enter(self, venue: Venue, member: Member) -> None:
        self.place = venue, member
        venue.peers[member.id] = self

    def step_out(self) -> None:
        if self.place:
            venue, member = self.place
            del venue.peers[member.id]
            self.place = None
