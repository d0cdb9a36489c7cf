"""What a server may send. Each event carries its outcome, so that clients need no rules."""

from typing import Annotated

from msgspec import Meta, Struct, field

from war_protocol.cards import Card
from war_protocol.commands import CommandId
from war_protocol.errors import Refused, Values
from war_protocol.handicap import TapPercent
from war_protocol.past import Overview, PastGame, PastTournament
from war_protocol.rules import Limits, Mode, Rules
from war_protocol.view import (
    BiggestWar,
    Count,
    Game,
    Listing,
    Member,
    Number,
    Online,
    Phase,
    Result,
    RoomRecord,
    Seat,
    SeatRequest,
    Stacks,
    Tournament,
    UnixTime,
    View,
)

__all__ = [
    "Caught", "ChatCleared", "ClockChanged", "Comeback", "DealChanged", "DrainChanged", "Error",
    "Event", "Flipped", "FollowingChanged", "GameOver", "History", "InviteChanged", "Joined",
    "KeepingChanged", "LapsedChanged", "MemberChanged", "MemberJoined", "MemberLeft", "Ok", "Pong",
    "RecordsBroken", "Replaced", "RequestsChanged", "RoomChanged", "RoomDeleted", "RoomFound",
    "Rooms", "RoundOver", "Said", "ScoresChanged", "SeriesChanged", "Started", "TournamentChanged",
    "War",
]  # fmt: skip


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Joined(Event, frozen=True, tag="joined"):
    room: str
    player: str
    token: str
    view: View
    features: list[str]
    room_pass: str = field(name="pass")
    invite: str | None = None
    online: Online | None = None
    switched_off: list[str] = []
    lan_invite: str | None = None
    version: str | None = None
    speed_percent: Annotated[int, Meta(ge=1, le=2**31)] = 100  # Only a test's server has another.


class InviteChanged(Event, frozen=True, tag="invite_changed"):
    invite: str | None
    online: Online | None
    room_pass: str = field(name="pass")
    qr: list[str] = []


class Error(Event, frozen=True, tag="error"):
    code: str
    message: str
    id: CommandId | None = None
    reason: str | None = None
    fill: Count | None = None
    values: Values | None = None


def error_of(
    refusal: Refused, command_id: CommandId | None = None, fill: int | None = None
) -> Error:
    return Error(refusal.code, refusal.message, command_id, refusal.reason, fill, refusal.values)


class Ok(Event, frozen=True, tag="ok"):
    id: CommandId
    fill: Count | None = None


class Pong(Event, frozen=True, tag="pong"):
    pings: dict[str, Number]
    id: CommandId | None = None


class RoomFound(Event, frozen=True, tag="room_found"):
    room: str
    host: str | None
    mode: Mode
    phase: Phase
    players: Count
    max_players: Count
    locked: bool
    people: list[Member] = []  # These two are for whoever has the pass.
    played_at: UnixTime | None = None


class History(Event, frozen=True, tag="history"):
    room: str
    games: list[PastGame]
    page: Number
    pages: Number
    overview: Overview | None = None  # These two come with the first page.
    tournaments: list[PastTournament] = []


class Rooms(Event, frozen=True, tag="rooms"):
    rooms: list[Listing]
    page: Number
    pages: Number


class MemberJoined(Event, frozen=True, tag="member_joined"):
    member: Member


class MemberChanged(Event, frozen=True, tag="member_changed"):
    member: Member


class MemberLeft(Event, frozen=True, tag="member_left"):
    player: str
    name: str
    reason: str
    banned: bool = False  # With `kicked`: by the server's operator, and not by the host.


class LapsedChanged(Event, frozen=True, tag="lapsed_changed"):
    lapsed: list[Member]


class RoomChanged(Event, frozen=True, tag="room_changed"):
    host: str | None
    public: bool
    locked: bool
    rules: Rules
    limits: Limits


class KeepingChanged(Event, frozen=True, tag="keeping_changed"):
    opener: str | None
    not_kept: str | None
    kept_days: Number | None


class RoomDeleted(Event, frozen=True, tag="room_deleted"):
    pass


class SeriesChanged(Event, frozen=True, tag="series_changed"):
    champion: str | None


class TournamentChanged(Event, frozen=True, tag="tournament_changed"):
    stage: str
    tournament: Tournament | None


class ScoresChanged(Event, frozen=True, tag="scores_changed"):
    scores: list[list[Number]]  # By table, and then by seat.


class FollowingChanged(Event, frozen=True, tag="following_changed"):
    following: Count
    phase: Phase
    game: Game
    result: Result | None


class RequestsChanged(Event, frozen=True, tag="requests_changed"):
    seat_requests: list[SeatRequest]


class DealChanged(Event, frozen=True, tag="deal_changed"):
    deals_in_ms: Number | None


class DrainChanged(Event, frozen=True, tag="drain_changed"):
    draining: bool


class Said(Event, frozen=True, tag="said"):
    player: str
    name: str
    text: str


class ChatCleared(Event, frozen=True, tag="chat_cleared"):
    pass


class Started(Event, frozen=True, tag="started"):
    players: list[str]
    names: list[str]
    counts: list[Count]
    scores: list[Number]
    waiting: list[Seat]
    starts_in_ms: Number
    time_left_ms: Number | None
    following: Count = 0


class Flipped(Event, frozen=True, tag="flipped"):
    seat: Seat
    cards: list[Card | None]
    waiting: list[Seat]
    by_table: bool


class Caught(Event, frozen=True, tag="caught"):
    seat: Seat
    by: Seat
    counts: list[Count]
    scores: list[Number]
    waiting: list[Seat]
    took: bool
    scored: bool = False  # Under `catch_points`.


class War(Event, frozen=True, tag="war"):
    seats: list[Seat]
    depth: Count
    table: Stacks
    counts: list[Count]
    scores: list[Number]
    waiting: list[Seat]


class RoundOver(Event, frozen=True, tag="round_over"):
    round: Number
    winners: list[Seat]
    pot: list[Card]
    table: Stacks
    face_down: list[list[Card]]
    depth: Count
    counts: list[Count]
    scores: list[Number]
    waiting: list[Seat]


class Comeback(Event, frozen=True, tag="comeback"):
    """The `RoundOver` before it has already counted these cards."""

    seat: Seat
    giver: Seat
    given: Count


class Replaced(Event, frozen=True, tag="replaced"):
    seat: Seat
    player: str
    name: str


class ClockChanged(Event, frozen=True, tag="clock_changed"):
    paused: str | None
    hurried: bool
    starts_in_ms: Number
    time_left_ms: Number | None


class GameOver(Event, frozen=True, tag="game_over"):
    winners: list[Seat]
    reason: str
    counts: list[Count]
    scores: list[Number]
    places: list[Count]
    wars: Number
    biggest_war: BiggestWar | None
    history: list[list[Count]]
    taps_per_minute: list[Number | None] = []
    catches: list[Number] = []
    tap_percents: list[TapPercent] = []
    rules: Rules = Rules()


class RecordsBroken(Event, frozen=True, tag="records_broken"):
    records: list[RoomRecord]


EVENTS: dict[str, type[Event]] = {
    str(kind.__struct_config__.tag): kind for kind in Event.__subclasses__()
}
