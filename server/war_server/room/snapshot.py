"""What is saved of a room.

These structs and the engine's are the stored format, and none of them is ever sent. A new field
needs a default, and a place in `progress` if a flip changes it; any other change needs a step in
`migrations`. They hold durations and dates, never readings of the server's clock, and the hashes of
tokens and keys, never those themselves.
"""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from war_protocol.rules import Pace
from war_protocol.view import Phase
from war_server.engine.dice import Dice
from war_server.engine.game import GameState
from war_server.engine.stored_rules import StoredRules
from war_server.room import progress
from war_server.room.migrations import FORMAT, migrate


class FormerToken(Struct, array_like=True):
    """One that had a place until it was regained without it."""

    token_hash: bytes | None  # None if it cannot take the place back.
    since_s: int  # Unix time.


class MemberState(Struct, omit_defaults=True):
    id: str
    name: str
    token_hash: bytes | None = None  # None for a bot.
    bot: Pace | None = None
    stand_in: bool = False  # A bot for one game: it plays on for someone who left, or makes a pair.
    watching: bool = False
    idle: bool = False  # The table flips for them until they flip again.
    auto: bool = False
    timeouts: int = 0  # In a row.
    wins: int = 0
    tap_percent: int = 100
    colour: str | None = None
    symbol: str | None = None
    screen: bool = False  # A shared display. It is never the host, and keeps no room occupied.
    wants_rematch: bool = False
    key_hash: bytes | None = None  # Of a command that named no room, to find this one again.
    former_tokens: tuple[FormerToken, ...] = ()  # The oldest first.
    streak: int = 0  # Wins in a row.
    following: int = 0  # An index into the room's matches.
    is_stranger: bool = False  # Came after the first game, and has yet to meet the opener.

    @property
    def is_person(self) -> bool:
        return not self.bot and not self.screen


class VoidToken(Struct, array_like=True):
    hash_start: bytes
    reason: str


class RacerRecord(Struct, array_like=True):
    taps: int = 0
    tapping_ms: int = 0  # What those took, less any time in which there was nothing to tap for.
    catches: int = 0
    tap_percent: int = 100


class RecordState(Struct, array_like=True, frozen=True):
    kind: str
    value: int
    names: list[str]
    set_at_s: int
    previous: int | None = None


class MatchState(Struct, omit_defaults=True):
    """A game with its players and its clock."""

    game: GameState
    players: list[str]
    names: list[str]
    pace_dice: Dice  # Apart from the game's, so that timing cannot change a shuffle.
    elapsed_ms: int = 0
    step_began_ms: int = 0  # On the game's clock: when this round or war began.
    paused: bool = False
    hurried: bool = False
    racers: list[RacerRecord] = []  # By seat, in a race.
    was_trial: bool = False  # A race that served to even out a series, and so is no part of it.
    broken_records: tuple[RecordState, ...] = ()


class Entrant(Struct, array_like=True):
    """Someone who has been dealt into a tournament."""

    player: str
    name: str
    rivals: list[str | None] = []  # Of their finished games. None is the bot.
    wins: int = 0
    played_to_the_end: bool = False
    was_removed: bool = False


class TournamentState(Struct, omit_defaults=True):
    number: int
    games: int
    lot: bytes
    round: int = 0  # Deals so far. One more than `games` is the final.
    entrants: list[Entrant] = []
    pairs: list[tuple[str, str | None]] = []  # As they were last dealt.
    won_the_final: list[str] = []
    paused: bool = False
    is_over: bool = False

    @property
    def has_had_its_games(self) -> bool:
        """All but a final have been dealt."""
        return self.round >= self.games


class StandingState(Struct, array_like=True):
    player: str
    name: str
    place: int
    wins: int
    played: int
    rivals_wins: int
    left: bool


class FinishedTournament(Struct, array_like=True):
    number: int
    games: int
    champion: str | None
    standings: list[StandingState]


class RoomState(Struct, omit_defaults=True):
    code: str
    owner: str  # The address whose limits this room counts against.
    rules: StoredRules
    public: bool
    members: list[MemberState] = []
    members_ever: int = 0
    host: str | None = None
    locked: bool = False
    matches: list[MatchState] = []  # Those of the latest deal, one for each table.
    lapsed: list[MemberState] = []  # Away for too long to hold a place, but welcome back.
    void_tokens: list[VoidToken] = []
    # Those who lost the role in a private room by being away, the first to do so first.
    returning_hosts: list[str] = []
    quick_match: bool = False
    shuns_seekers: bool = False  # Its host has removed one.
    champion: str | None = None  # Of a series or a tournament that has just ended.
    room_pass: str = ""  # A room from before passes gets one when it is loaded.
    pass_is_due: bool = False  # A stranger has removed someone: it changes when the opener comes.
    opener: str | None = None
    lock_is_openers: bool = True  # Any other is lifted when the room rests.
    games_played: int = 0
    played_at_s: int | None = None  # Unix time.
    played_together: bool = False  # Two people have finished a game.
    records: tuple[RecordState, ...] = ()
    tournament: TournamentState | None = None  # If the latest deal was one's.
    finished_tournaments: tuple[FinishedTournament, ...] = ()

    @property
    def everyone(self) -> list[MemberState]:
        return self.members + self.lapsed

    @property
    def opener_with_rights(self) -> str | None:
        """A place that was regained has none, while a former token's week lasts."""
        return next(
            (m.id for m in self.everyone if m.id == self.opener and not m.former_tokens), None
        )

    @property
    def may_rest(self) -> bool:
        return self.played_together and not self.public

    @property
    def players(self) -> list[MemberState]:
        """Those who have a place in the next game."""
        return [member for member in self.members if not member.watching and not member.stand_in]

    @property
    def free_seats(self) -> int:
        return max(0, int(self.rules["max_players"]) - len(self.players))

    @property
    def stage(self) -> Phase | Literal["between"]:
        if not self.matches:
            return "lobby"
        if not all(match.game.ended for match in self.matches):
            return "playing"
        return "between" if self.tournament and not self.tournament.is_over else "over"

    @property
    def phase(self) -> Phase:
        """As seen from outside, where a tournament is one long game."""
        return "playing" if (stage := self.stage) == "between" else stage


class _Snapshot(Struct):
    format: int
    room: msgspec.Raw  # Decoded once its format is known.


_decode = msgspec.msgpack.Decoder(_Snapshot | tuple[list[list[Any]], _Snapshot]).decode


def encode(state: RoomState) -> bytes:
    return msgspec.msgpack.encode({"format": FORMAT, "room": state})


def decode(data: bytes) -> RoomState:
    """Raises `ValueError`, and nothing else, if it cannot be read."""
    try:
        stored = _decode(data)
        since, snapshot = stored if isinstance(stored, tuple) else (None, stored)
        if snapshot.format == FORMAT and since is None:
            return msgspec.msgpack.decode(snapshot.room, type=RoomState)
        room = msgspec.msgpack.decode(snapshot.room)
        if since is not None and snapshot.format <= FORMAT:
            progress.apply(since, room)
        migrate(room, snapshot.format)
        return msgspec.convert(room, RoomState)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"not shaped like a room: {error!r}") from error
