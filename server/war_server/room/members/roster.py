"""Who is in a room, who is connected, and who is the host."""

from itertools import chain, count

from war_protocol import view
from war_protocol.bot_names import BOT_NAMES
from war_protocol.events import Event, MemberChanged, MemberJoined
from war_protocol.rules import Pace
from war_protocol.text import MAX_NAME_LENGTH
from war_server.room.members import departures, looks, regaining, tokens
from war_server.room.members.lookalikes import look_alike
from war_server.room.members.shown import as_shown
from war_server.room.snapshot import MemberState, RoomState

AWAY_GRACE_MS = 2 * 60_000  # Long enough for a locked phone.
HOST_GRACE_MS = 20_000


class Roster:
    """Every change to a member goes through here, and returns the events that tell of it."""

    __slots__ = (
        "_reprieves_ms", "_state", "addresses", "away_since_ms", "occupied_since_ms", "silent",
    )  # fmt: skip

    def __init__(self, state: RoomState, empty_since_ms: int) -> None:
        self._state = state
        self._reprieves_ms: dict[str, int] = {}
        self.away_since_ms = {m.id: empty_since_ms for m in state.members if not m.bot}
        self.addresses: dict[str, str] = {}  # The latest of each who has connected and may return.
        self.silent: tuple[str, ...] = ()  # Connected, but their links do not answer.
        self.occupied_since_ms: int | None = None  # None while no person is connected.

    def people(self) -> list[MemberState]:
        return [member for member in self._state.members if member.is_person]

    def present(self) -> list[MemberState]:
        return [member for member in self.people() if member.id not in self.away_since_ms]

    def has_opener(self) -> bool:
        return any(member.id == self._state.opener_with_rights for member in self.present())

    def get(self, player: str) -> MemberState:
        return next(member for member in self._state.everyone if member.id == player)

    def lapsed(self) -> list[view.Member]:
        return [as_shown(member, away=True) for member in self._state.lapsed]

    def with_token(self, token: str) -> MemberState | None:
        return regaining.holder(self._state, tokens.hashed(token))

    def is_taken(self, name: str) -> bool:
        """By anyone who could be mistaken for its bearer."""
        names = (view.OPERATOR_NAME, *(member.name for member in self._state.members))
        return any(look_alike(name, other) for other in names)

    def add(self, member: MemberState) -> MemberState:
        """One with no id yet is given one."""
        if not member.id:
            self._state.members_ever += 1
            member.id = f"p{self._state.members_ever}"
        if not member.watching:
            looks.assign(member, self._state.members)
        if member.is_person:
            self._state.host = self._state.host or member.id
            self._state.opener = self._state.opener or member.id
        self._state.members.append(member)
        self._return_the_role(member)
        return member

    def free_name(self, name: str) -> str:
        """The name, or if that is taken the name with a number."""
        numbered = (f"{name[: MAX_NAME_LENGTH - len(str(n)) - 1].rstrip()} {n}" for n in count(2))
        return next(free for free in chain([name], numbered) if not self.is_taken(free))

    def add_bot(self, pace: Pace) -> MemberState:
        names = (f"{name.id} {n}" if n > 1 else name.id for n in count(1) for name in BOT_NAMES)
        name = next(name for name in names if not self.is_taken(name))
        return self.add(MemberState("", name, bot=pace))

    def add_stand_in(self, tap_percent: int) -> MemberState:
        bot = self.add_bot("medium")
        bot.stand_in, bot.tap_percent = True, tap_percent
        return bot

    def remove(self, member: MemberState, reason: str) -> Event:
        place = self._state.lapsed if member in self._state.lapsed else self._state.members
        place.remove(member)
        self.away_since_ms.pop(member.id, None)
        self.note_link(member.id, answers=True)
        self._reprieves_ms.pop(member.id, None)
        if self._state.host == member.id:
            self.pass_host_among(self.present() or self.people())
        departures.note_departure(self._state, member, reason)
        may_return = {m.id for m in self._state.everyone}
        self._state.returning_hosts = [p for p in self._state.returning_hosts if p in may_return]
        if reason != "timed_out":
            self.addresses.pop(member.id, None)
        self.addresses = {p: address for p, address in self.addresses.items() if p in may_return}
        if self._state.opener not in may_return:
            heirs = (m.id for m in self._state.lapsed if m.is_person)
            self._state.opener = self._state.host or next(heirs, None)
        return departures.member_left(member.id, member.name, reason)

    def update(self, member: MemberState, **changes: object) -> list[Event]:
        if all(getattr(member, field) == value for field, value in changes.items()):
            return []
        before = self.public(member)
        for field, value in changes.items():
            setattr(member, field, value)
        if before.watching and not member.watching:
            looks.assign(member, self._state.members)
        after = self.public(member)
        return [] if after == before else [MemberChanged(after)]

    def update_all(self, **changes: object) -> list[Event]:
        """No event tells of a change to the lapsed: `lapsed` shows it."""
        for member in self._state.lapsed:
            self.update(member, **changes)
        return [event for member in self._state.members for event in self.update(member, **changes)]

    def review_presence(self, now_ms: int) -> None:
        state, present = self._state, [member.id for member in self.present()]
        if not present:
            self.occupied_since_ms = None
        elif self.occupied_since_ms is None:
            self.occupied_since_ms = now_ms
        if state.opener_with_rights in present:
            for member in self.present():
                member.is_stranger = False
            if not state.public and state.host != state.opener:
                state.host, state.returning_hosts = state.opener, []

    def note_link(self, player: str, answers: bool) -> None:
        others = tuple(silent for silent in self.silent if silent != player)
        self.silent = others if answers else (*others, player)

    def mark_away(self, member: MemberState, now_ms: int) -> list[Event]:
        self.away_since_ms[member.id] = now_ms
        self.note_link(member.id, answers=True)
        return [MemberChanged(self.public(member))]

    def mark_present(self, member: MemberState) -> list[Event]:
        self._reprieves_ms.pop(member.id, None)
        self.note_link(member.id, answers=True)
        was_away = self.away_since_ms.pop(member.id, None) is not None
        was_idle, member.idle, member.timeouts = member.idle, False, 0
        self._return_the_role(member)
        return [MemberChanged(self.public(member))] if was_away or was_idle else []

    def reprieve(self, member: MemberState, now_ms: int) -> None:
        """Give an absent player time to come back and see the result, once for each absence."""
        if member.id in self.away_since_ms:
            self._reprieves_ms.setdefault(member.id, now_ms)

    def lapse_deadlines(self, seated: list[str]) -> dict[str, int]:
        """An absent person keeps a seat for the whole game, and any other place for a while."""
        return {
            player: self._reprieves_ms.get(player, since_ms) + AWAY_GRACE_MS
            for player, since_ms in self.away_since_ms.items()
            if player not in seated
        }

    def host_deadline(self) -> int | None:
        """When an absent host loses the role. An outage that everyone shared does not count."""
        since_ms = self.away_since_ms.get(self._state.host or "")
        if since_ms is None or self.occupied_since_ms is None:
            return None
        return max(since_ms, self.occupied_since_ms) + HOST_GRACE_MS

    def public(self, member: MemberState) -> view.Member:
        return as_shown(member, away=member.id in self.away_since_ms)

    def joined(self, member: MemberState) -> Event:
        return MemberJoined(self.public(member))

    def pass_host_among(self, candidates: list[MemberState]) -> None:
        """Whether the role comes back is settled now: strangers in a public room keep it."""
        state = self._state
        if state.host and not state.public:
            state.returning_hosts.append(state.host)
        # The player who has been here longest, or failing that a watcher.
        state.host = min(candidates, key=lambda m: m.watching).id if candidates else None

    def _return_the_role(self, member: MemberState) -> None:
        returning = self._state.returning_hosts
        if member.id in returning:
            self._state.host = member.id
            del returning[returning.index(member.id) :]  # Later ones only stood in for them.
