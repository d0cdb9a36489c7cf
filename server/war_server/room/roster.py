"""Who is in a room, who is connected, and who is the host."""

from itertools import count

from war_protocol import events, view
from war_protocol.errors import ErrorCode, Refused
from war_protocol.rules import Pace
from war_protocol.text import name_key
from war_server.room.state import Member, RoomState

HOST_GRACE_MS = 20_000
_BOT_NAMES = ("Ace", "Bolt", "Cog", "Dot", "Echo", "Fizz", "Gizmo", "Hex")


class Roster:
    """Every change to a member goes through here, which announces it."""

    __slots__ = ("_events", "_state", "away_since_ms")

    def __init__(self, state: RoomState, outgoing: list[events.Event], now_ms: int) -> None:
        self._state = state
        self._events = outgoing
        self.away_since_ms = {member.id: now_ms for member in self.people()}

    def people(self) -> list[Member]:
        return [member for member in self._state.members if not member.bot]

    def present(self) -> list[Member]:
        return [member for member in self.people() if member.id not in self.away_since_ms]

    def players(self) -> list[Member]:
        """Those who have a place in the next game."""
        return [m for m in self._state.members if not m.watching and not m.stand_in]

    def get(self, player: str) -> Member:
        for member in self._state.members:
            if member.id == player:
                return member
        raise Refused(ErrorCode.NO_SUCH_PLAYER, "That player is not in the room.")

    def with_token(self, token_hash: bytes) -> Member | None:
        return next((m for m in self._state.members if m.token_hash == token_hash), None)

    def has_name(self, name: str) -> bool:
        key = name_key(name)
        return any(name_key(member.name) == key for member in self._state.members)

    def add_person(self, name: str, token_hash: bytes, watching: bool) -> Member:
        return self._add(Member(self._new_id(), name, token_hash, watching=watching))

    def add_bot(self, pace: Pace, stand_in: bool = False) -> Member:
        taken = {name_key(member.name) for member in self._state.members}
        names = (
            f"{name} Bot {n if n > 1 else ''}".strip() for n in count(1) for name in _BOT_NAMES
        )
        name = next(name for name in names if name_key(name) not in taken)
        return self._add(Member(self._new_id(), name, bot=pace, stand_in=stand_in))

    def remove(self, member: Member, reason: str) -> None:
        self._state.members.remove(member)
        self.away_since_ms.pop(member.id, None)
        self._events.append(events.MemberLeft(member.id, member.name, reason))
        if self._state.host == member.id:
            self._state.host = self._successor(self.present() or self.people())

    def update(self, member: Member, **changes: object) -> None:
        before = self.public(member)
        for field, value in changes.items():
            setattr(member, field, value)
        if (after := self.public(member)) != before:
            self._events.append(events.MemberChanged(after))

    def mark_away(self, member: Member, now_ms: int) -> None:
        self.away_since_ms[member.id] = now_ms
        self._events.append(events.MemberChanged(self.public(member)))

    def mark_present(self, member: Member) -> None:
        if self.away_since_ms.pop(member.id, None) is not None:
            self._events.append(events.MemberChanged(self.public(member)))

    def host_deadline(self) -> int | None:
        """When an absent host loses the role, if anyone is there to take it."""
        since_ms = self.away_since_ms.get(self._state.host or "")
        return since_ms + HOST_GRACE_MS if since_ms is not None and self.present() else None

    def pass_host(self) -> None:
        self._state.host = self._successor(self.present())

    def public(self, member: Member) -> view.Member:
        away = member.id in self.away_since_ms
        m = member
        return view.Member(m.id, m.name, m.bot, m.watching, away, m.idle, m.auto, m.wins)

    def _add(self, member: Member) -> Member:
        self._state.members.append(member)
        self._events.append(events.MemberJoined(self.public(member)))
        if self._state.host is None and not member.bot:
            self._state.host = member.id
        return member

    def _new_id(self) -> str:
        self._state.members_ever += 1
        return f"p{self._state.members_ever}"

    @staticmethod
    def _successor(candidates: list[Member]) -> str | None:
        """The player who has been here longest, or failing that a watcher."""
        return min(candidates, key=lambda member: member.watching).id if candidates else None
