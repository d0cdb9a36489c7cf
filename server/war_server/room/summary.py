"""The little that a store knows of a room: enough to count it, find it and expire it."""

from msgspec import Struct
from msgspec.structs import replace

from war_protocol.events import RoomFound
from war_protocol.rules import Mode
from war_protocol.view import Listing
from war_server.room.members.shown import as_shown
from war_server.room.snapshot import RoomState, decode

EMPTY_LOBBY_MS = 10 * 60_000
UNFINISHED_GAME_MS = 24 * 3_600_000
# For so long, a room that someone may return to does not give way to a new one.
LOBBY_IS_SAFE_MS = 2 * 60_000
GAME_IS_SAFE_MS = 10 * 60_000


class Summary(Struct):
    address: str  # The one that opened it, and whose limits it counts against.
    people: int  # With a place in it, or the right to come back to one.
    bots: int
    lasts_ms: int  # Once nobody is connected.
    safe_ms: int  # Likewise.
    key_hashes: list[str]
    may_rest: bool = False
    is_occupied: bool = False
    listing: Listing | None = None
    seeks: Mode | None = None  # If a quick match may be sent here.
    seek_rank: int = 0  # The highest gets the next seeker.


def summarize(state: RoomState, is_kept: bool = False) -> Summary:
    """As if nobody were connected."""
    people = [member for member in state.everyone if member.is_person]
    bots = sum(member.bot is not None for member in state.members)
    has_game = state.host and state.phase == "playing"
    has_tally = len(people) > 1 and any(member.wins for member in people)
    lasts_ms, safe_ms = EMPTY_LOBBY_MS, LOBBY_IS_SAFE_MS if people else 0
    if has_game or (has_tally and not is_kept):
        lasts_ms, safe_ms = UNFINISHED_GAME_MS, GAME_IS_SAFE_MS
    keys = [member.key_hash.hex() for member in state.members if member.key_hash]
    return Summary(state.owner, len(people), bots, lasts_ms, safe_ms, keys, state.may_rest)


def from_outside(state: RoomState) -> RoomFound:
    host = next((member.name for member in state.members if member.id == state.host), None)
    seats = len(state.players), state.rules["max_players"]
    return RoomFound(state.code, host, state.rules["mode"], state.phase, *seats, state.locked)


def to_pass_holder(state: RoomState) -> RoomFound:
    people = [as_shown(member, away=True) for member in state.everyone if member.is_person]
    return replace(from_outside(state), people=people, played_at=state.played_at_s)


def listing_of(state: RoomState) -> Listing | None:
    """Only a room that a stranger could enter has one."""
    if not state.public or state.locked or (room := from_outside(state)).host is None:
        return None
    return Listing(room.room, room.host, room.mode, room.phase, room.players, room.max_players)


def summarize_snapshot(snapshot: bytes) -> Summary:
    """One that cannot be read is kept as long as any game, since a later version may read it."""
    try:
        state = decode(snapshot)
        return summarize(state, is_kept=state.may_rest)
    except ValueError:
        return Summary("", 2, 0, UNFINISHED_GAME_MS, GAME_IS_SAFE_MS, [])
