"""Who is in a room, who is connected, and who is the host."""

from itertools import count

from war_protocol import events, view
from war_protocol.errors import ErrorCode, Refused
from war_protocol.rules import Pace
from war_protocol.text import name_key
from war_server.room.state import Member, RoomState

AWAY_GRACE_MS = 2 * 60_000  # Long enough for a locked phone.
HOST_GRACE_MS = 20_000
_BOT_NAMES = ("Ace", "Bolt", "Cog", "Dot", "Echo", "Fizz", "Gizmo", "Hex")


class Roster:
    """Every change to a member goes through here, which announces it."""

    __slots__ = ("_events", "_name_keys", "_reprieves_ms", "_state", "away_since_ms")

    def __init__(self, state: RoomState, outgoing: list[events.Event], now_ms: int) -> None:
        self._state = state
        self._events = outgoing
        self._name_keys = {name_key(member.name) for member in state.members}
        self._reprieves_ms: dict[str, int] = {}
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
        return name_key(name) in self._name_keys

    def add_person(self, name: str, token_hash: bytes, watching: bool) -> Member:
        return self._add(Member(self._new_id(), name, token_hash, watching=watching))

    def add_bot(self, pace: Pace, stand_in: bool = False) -> Member:
        names = (
            f"{name} Bot {n if n > 1 else ''}".strip() for n in count(1) for name in _BOT_NAMES
        )
        name = next(name for name in names if not self.has_name(name))
        return self._add(Member(self._new_id(), name, bot=pace, stand_in=stand_in))

    def remove(self, member: Member, reason: str) -> None:
        self._state.members.remove(member)
        self._name_keys.remove(name_key(member.name))
        self.away_since_ms.pop(member.id, None)
        self._reprieves_ms.pop(member.id, None)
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
        self._reprieves_ms.pop(member.id, None)
        if self.away_since_ms.pop(member.id, None) is not None:
            self._events.append(events.MemberChanged(self.public(member)))

    def reprieve(self, member: Member, now_ms: int) -> None:
        """Give an absent player time to come back and see the result, once for each absence."""
        if member.id in self.away_since_ms:
            self._reprieves_ms.setdefault(member.id, now_ms)

    def lapses_at_ms(self, player: str) -> int:
        return self._reprieves_ms.get(player, self.away_since_ms[player]) + AWAY_GRACE_MS

    def host_deadline(self, occupied_since_ms: int) -> int | None:
        """When an absent host loses the role. An outage that everyone shared does not count."""
        since_ms = self.away_since_ms.get(self._state.host or "")
        if since_ms is None or not self.present():
            return None
        return max(since_ms, occupied_since_ms) + HOST_GRACE_MS

    def pass_host(self) -> None:
        self._state.host = self._successor(self.present())

    def public(self, member: Member) -> view.Member:
        away = member.id in self.away_since_ms
        m = member
        return view.Member(m.id, m.name, m.bot, m.watching, away, m.idle, m.auto, m.wins)

    def _add(self, member: Member) -> Member:
        self._state.members.append(member)
        self._name_keys.add(name_key(member.name))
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
