"""A client's side of the protocol, across any number of connections. No I/O; time is an argument.

The caller opens a link and calls `opened`, passes each message to `receive`, sends what gathers
in `outgoing`, calls `tick` a few times a second, and calls `closed` when the link ends.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from war_client import consistency, failure
from war_client.backoff import Backoff
from war_client.failure import Failure
from war_client.presenter import failures
from war_client.presenter.refusals import refusal
from war_client.turns import may_flip, may_tap
from war_protocol import commands, events, handicap
from war_protocol.codec import MSGPACK, BadEvents, OlderServer
from war_protocol.errors import ErrorCode, should_retry
from war_protocol.language import ENGLISH
from war_protocol.messages import Message, msg
from war_protocol.reducer import reduce
from war_protocol.text import printable
from war_protocol.view import Online, View

Status: TypeAlias = Literal["connecting", "connected", "reconnecting", "ended"]

QUIET_MS = 2000  # A client that has heard from the server within this long need not ask.
PING_EVERY_MS = 15_000  # Even then, so that the round trip that others see stays fresh.
SILENCE_MS, ANSWER_WITHIN_MS = 5000, 3000  # A link is given up once both have passed.
# In a race even a second costs cards, so a silence is probed and shown at once.
PROBE_AFTER_MS, STALLED_AFTER_MS = 300, 800
ADVICE_AFTER_MS = 15_000
MAX_OUTGOING = 256
ATTEMPTS_TO_ENTER = 3
_HELLO, _FLIP = "hello", "flip"  # Command ids.
_FINAL_ERRORS = (ErrorCode.BAD_TOKEN, ErrorCode.NO_SUCH_ROOM)


class Session:
    """`chance` gives numbers from 0 to 1, which spread the retries of many clients."""

    def __init__(self, hello: commands.Command, chance: Callable[[], float] = lambda: 1) -> None:
        self.status: Status = "connecting"
        self.view: View | None = None
        self.joined: events.Joined | None = None
        self.found: events.RoomFound | None = None  # If `hello` was a `Peek`.
        self.room_pass = ""
        self.invite: str | None = None  # If the server names one.
        self.lan_invite: str | None = None  # On the network of the computer that it runs on.
        self.moved_to: str | None = None  # The invite, if it has changed since joining.
        self.online: Online | None = None
        self.failure: Failure | None = None  # Why it ended, unless by leaving.
        self.last_followed: View | None = None  # At each `Joined`, what was seen before the gap.
        self._frozen_at: View | None = None  # Until the link proves to have outlived a freeze.
        self._thawed_at_ms = 0
        self.has_left = self.room_is_deleted = False
        self.must_leave = False  # Then the caller sends `leave` before it closes the link.
        self.trouble: Sequence[Message] = ()  # Why it is reconnecting.
        self.cause: list[Message] = []  # The same, if the server itself has said why.
        self.outgoing: list[commands.Command] = []
        self._taps_in_flight = 0
        self._fill = 0  # Of the next card, by the taps that have been answered.
        self.pings: dict[str, int] = {}
        self._hello = hello
        self._backoff = Backoff(chance)
        self._attempts_left = ATTEMPTS_TO_ENTER if _can_be_repeated(hello) else 1
        self._link_is_bad = False
        self._rtt_ms: int | None = None
        self._asked_at_ms: int | None = None  # The first ping since anything was heard.
        self._heard_at_ms = self._ticked_at_ms = self._ping_due_ms = 0
        self._clock_at_ms = self._deal_at_ms = 0

    @property
    def player(self) -> str | None:
        return self.joined.player if self.joined else None

    @property
    def seat(self) -> int | None:
        players = self.view.game.players if self.view and self.view.game else []
        return players.index(self.player) if self.player in players else None

    @property
    def tap_percent(self) -> int:
        me = self.view.member(self.player) if self.view and self.is_racing else None
        return me.tap_percent if me else handicap.NONE

    @property
    def flips_in_flight(self) -> int:
        """The cards that unanswered taps will turn."""
        return (self._fill + self._taps_in_flight * self.tap_percent) // 100

    @property
    def fill(self) -> int:
        """How much of the next card is tapped for, in percent. A tap shows in it at once."""
        return (self._fill + self._taps_in_flight * self.tap_percent) % 100

    def opened(self, now_ms: int) -> None:
        self._heard_at_ms = self._ticked_at_ms = self._asked_at_ms = now_ms
        self._ping_due_ms = now_ms + QUIET_MS  # To report the round trip that the first measures.
        self._link_is_bad = False
        self._attempts_left -= 1
        hello = commands.Resume(self.joined.room, self.joined.token) if self.joined else self._hello
        self.outgoing = [replace(hello, id=_HELLO), commands.Ping(self._rtt_ms, id=now_ms)]

    def receive(self, data: bytes, now_ms: int) -> Iterator[events.Event]:
        """Yield each event, with `view` as it stands just after that event."""
        self._notice_a_freeze(now_ms)
        self._heard_at_ms, self._asked_at_ms = now_ms, None
        try:
            for event in MSGPACK.decode_events(data):
                if self.status != "ended" and not self._link_is_bad:
                    self._apply(event, now_ms)
                    yield event
        except OlderServer:
            self.end(failure.older_server())
            # A place with no saved token would hold its name, and be dealt in.
            self.must_leave = self.joined is None and _takes_a_new_place(self._hello)
        except BadEvents:
            self._attempts_left = 0
            nonsense = [msg("The server sent something that makes no sense.")]
            self._lose_link(failure.not_war(), nonsense)

    def tick(self, now_ms: int) -> None:
        self._notice_a_freeze(now_ms)
        silent_ms = now_ms - self._heard_at_ms
        if self._asked_at_ms is None:
            quiet_ms = PROBE_AFTER_MS if self.is_racing else QUIET_MS
            if silent_ms >= quiet_ms or now_ms >= self._ping_due_ms:
                self._ping(now_ms)
        elif silent_ms >= SILENCE_MS and now_ms - self._asked_at_ms >= ANSWER_WITHIN_MS:
            self._lose_link(failure.not_war(), [msg("The server has gone silent.")])

    @property
    def is_racing(self) -> bool:
        return (
            self.view is not None
            and self.view.phase == "playing"
            and self.view.rules.mode == "speed"
        )

    def is_stalled(self, now_ms: int) -> bool:
        silent_ms = now_ms - self._heard_at_ms
        return self.status == "connected" and self.is_racing and silent_ms > STALLED_AFTER_MS

    def needs_advice(self, now_ms: int) -> bool:
        """It has been reconnecting for long, and nothing tells why."""
        is_long = now_ms - self._heard_at_ms > ADVICE_AFTER_MS
        return self.status == "reconnecting" and is_long and not self.cause

    @property
    def wants_link(self) -> bool:
        """When False, the caller should close the link."""
        return self.status != "ended" and not self._link_is_bad

    def closed(self, code: int, reason: str, now_ms: int) -> int | None:
        """Returns how many milliseconds to wait before connecting again, or None to stop."""
        reason = printable(reason)
        if reason and reason != ENGLISH.say(*self.cause):  # A refusal has its values, so it stays.
            self.cause = failures.close_reason(reason)
        if not should_retry(code):
            self.end(failure.closed(code, reason))
        # A close frame can be lost, and the last one's reason is then still the best guess.
        trouble = self.trouble or [msg("The connection dropped.")]
        self._lose_link(failure.closed(code, reason), trouble)
        return None if self.status == "ended" else self._backoff.next_delay_ms(now_ms)

    def end(self, why: Failure | None) -> None:
        if self.status != "ended":
            self.status, self.failure = "ended", why

    def send(self, command: commands.Command) -> bool:
        """Returns False, and drops the command, while the link is down: nothing is replayed."""
        if self.status != "connected" or len(self.outgoing) >= MAX_OUTGOING:
            return False
        self.outgoing.append(command)
        return True

    def can_flip(self, now_ms: int) -> bool:
        if self.status != "connected" or self.view is None:
            return False
        return may_flip(self.view, self.seat, self.flips_in_flight, self.starts_in_ms(now_ms))

    def flip(self, now_ms: int) -> bool:
        return self.can_flip(now_ms) and self._send_flip()

    def tap(self, now_ms: int) -> bool:
        """In a race, a flip that is sent even if it may be refused."""
        view, starts_in_ms = self.view, self.starts_in_ms(now_ms)
        if view is None or not may_tap(view, self.seat, self.flips_in_flight, starts_in_ms):
            return False
        return self._send_flip()

    @property
    def tap_every_s(self) -> float:
        """The least time between taps that a race never refuses as too fast. Otherwise 0."""
        if not (self.view and self.joined and self.is_racing):
            return 0
        return self.tap_percent / self.joined.speed_percent / self.view.rules.max_flip_rate

    def _send_flip(self) -> bool:
        # `Flipped` answers a tap that turns a card. Only under a handicap may one turn none.
        sent = self.send(commands.Flip(id=_FLIP, ack=self.tap_percent < handicap.NONE))
        self._taps_in_flight += sent
        return sent

    def starts_in_ms(self, now_ms: int) -> int:
        game = self.view.game if self.view else None
        return max(0, game.starts_in_ms - (now_ms - self._clock_at_ms)) if game else 0

    def deals_in_ms(self, now_ms: int) -> int | None:
        then_ms = self.view.deals_in_ms if self.view else None
        return None if then_ms is None else max(0, then_ms - (now_ms - self._deal_at_ms))

    def time_left_ms(self, now_ms: int) -> int | None:
        game = self.view.game if self.view else None
        if game is None or game.time_left_ms is None:
            return None
        ran_ms = 0 if game.paused else max(0, now_ms - self._clock_at_ms - game.starts_in_ms)
        return max(0, game.time_left_ms - ran_ms)

    def _notice_a_freeze(self, now_ms: int) -> None:
        """While this process was stopped, events and answers may have piled up unread."""
        if now_ms - self._ticked_at_ms > SILENCE_MS:
            self._asked_at_ms, self._frozen_at = None, self._frozen_at or self.view
            self._thawed_at_ms = self._ping_due_ms = now_ms
        self._ticked_at_ms = now_ms

    def _ping(self, now_ms: int) -> None:
        self._asked_at_ms, self._ping_due_ms = now_ms, now_ms + PING_EVERY_MS
        self.send(commands.Ping(self._rtt_ms, id=now_ms))

    def _apply(self, event: events.Event, now_ms: int) -> None:
        if isinstance(event, events.Joined):
            self.last_followed, self._frozen_at = self._frozen_at or self.view, None
        if view := event.view if isinstance(event, events.Joined) else self.view:
            try:
                view = reduce(view, event)
            except (IndexError, ValueError) as error:
                raise BadEvents from error
            consistency.check(view, event)
            self.view = view
        if isinstance(
            event, events.Joined | events.Started | events.ClockChanged | events.FollowingChanged
        ):
            self._clock_at_ms = now_ms
        if isinstance(event, events.Joined | events.DealChanged):
            self._deal_at_ms = now_ms
        match event:
            case events.Joined():
                self.joined, self.status, self.trouble = event, "connected", ()
                self.invite, self.online, self.cause = event.invite, event.online, []
                self.lan_invite, self.room_pass = event.lan_invite, event.room_pass
                self._backoff.note_joined(now_ms)
            case events.InviteChanged():
                self.invite = self.moved_to = event.invite
                self.online, self.lan_invite, self.room_pass = event.online, None, event.room_pass
            case events.Flipped(seat, by_table=False) if seat == self.seat:
                self._taps_in_flight = max(0, self._taps_in_flight - 1)
                self._fill = max(0, self._fill + self.tap_percent - 100)
            case events.Ok(command_id, int(fill)):
                self._taps_in_flight = max(0, self._taps_in_flight - (command_id == _FLIP))
                self._fill = fill
            case events.Error(id=command_id) if command_id == _FLIP:
                self._taps_in_flight = max(0, self._taps_in_flight - 1)
            case events.RoomDeleted():
                self.room_is_deleted = True
            case events.RoomFound():
                self.found = event
                self.end(None)
            case events.Error(ErrorCode.BAD_MESSAGE) if isinstance(self._hello, commands.Peek):
                self.end(failure.older_server())
            case events.Started() | events.GameOver():
                self._fill = 0
            case events.Error(code) if self.status != "connected":
                if code in _FINAL_ERRORS or self.joined is None:
                    self.end(failure.refused(event))
                self.cause = [refusal(event)]
                self._lose_link(failure.refused(event), self.cause)
            case events.Pong(pings, int(sent_at_ms)):
                self.pings = pings
                self._rtt_ms = min(60_000, max(0, now_ms - sent_at_ms))
                if sent_at_ms >= self._thawed_at_ms:
                    self._frozen_at = None
            case events.MemberLeft(player, reason="left") if player == self.player:
                self.has_left = True
                self.end(None)

    def _lose_link(self, if_never_joined: Failure, trouble: Sequence[Message]) -> None:
        self.outgoing.clear()
        self._taps_in_flight = 0
        if self.joined is None:
            if self._attempts_left <= 0:
                self.end(if_never_joined)
        elif self.wants_link:
            self.status, self.trouble = "reconnecting", self.cause or trouble
        self._link_is_bad = True


def _can_be_repeated(hello: commands.Command) -> bool:
    """Whether sending it again, when its answer is lost, gets the same place."""
    if isinstance(hello, commands.Create | commands.Join | commands.QuickMatch):
        return hello.key is not None
    return isinstance(hello, commands.Resume | commands.Peek)


def _takes_a_new_place(hello: commands.Command) -> bool:
    if isinstance(hello, commands.Join):
        return hello.if_away != "ask"
    return isinstance(hello, commands.Create | commands.QuickMatch)
