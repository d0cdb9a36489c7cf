"""What can be seen of a room without entering it: a peek, and its past. Neither loads the room."""

from collections.abc import Callable
from math import ceil

from war_protocol import closings, commands, events, refusals
from war_protocol.past import GAMES_KEPT
from war_protocol.text import is_room_code
from war_server.bucket import buckets
from war_server.connections.guesses import Guesses
from war_server.connections.waits import Steps, TryLater, in_turn
from war_server.registry.live_room import Connection
from war_server.registry.work_queue import WorkQueue
from war_server.room import passes
from war_server.room.keeping import note_rest
from war_server.room.members import regaining, tokens
from war_server.room.past import entries, records
from war_server.room.past.overview import overview
from war_server.room.snapshot import RoomState, decode
from war_server.room.summary import from_outside, to_pass_holder
from war_server.room.tournament import standings
from war_server.storage.interface import Failed, Read, ReadPast

GAMES_A_PAGE = 20
# What an address may read of the past, in players' results. Each request costs a few by itself.
RESULTS_A_SECOND, RESULTS_AT_ONCE, RESULTS_A_REQUEST = 4000, 80_000, 40
_BYTES_A_WORK = 100  # Of stored games, to read and add up.


class Looking:
    """Each method raises `Refused`."""

    def __init__(
        self,
        guesses: Guesses,
        queue: WorkQueue,
        unix_s: Callable[[], int],
        now_ms: Callable[[], int],
    ) -> None:
        self._guesses, self._unix_s, self._now_ms = guesses, unix_s, now_ms
        self._queue = queue
        self._budget_of = buckets(RESULTS_A_SECOND, RESULTS_AT_ONCE)

    def peek(self, connection: Connection, command: commands.Peek) -> Steps[None]:
        code, given = command.room.strip().upper(), command.room_pass or None
        if not given:  # Nothing can excuse it, so spare storage.
            self._guesses.check(connection, self._now_ms())
        state, is_hidden = yield from _read(code)
        if state and passes.opens(state, given):
            return connection.tell(to_pass_holder(state))
        self._guesses.by_code(connection, code, given, is_hidden, self._now_ms())
        assert state
        return connection.tell(from_outside(state))

    def history(self, connection: Connection, command: commands.History) -> Steps[None]:
        budget, live = self._budget_of(connection.address), connection.live
        if budget.available(self._now_ms()) < RESULTS_A_REQUEST:
            raise refusals.HISTORY_TOO_FAST()
        budget.spend(RESULTS_A_REQUEST, self._now_ms())
        code = (command.room or "").strip().upper()
        if live and code in ("", live.code):
            state = live.room.state
        elif live:
            raise refusals.ALREADY_IN_ROOM()
        elif command.room is None:
            raise refusals.NOT_IN_ROOM()
        else:
            state = yield from self._opened_by(connection, code, command)
        kept, best = range(1, state.games_played + 1)[-GAMES_KEPT:], records.public(state.records)
        tournaments = standings.of_the_past(state)
        if live:
            yield live  # Now storage has each of those games.
        pages = max(1, ceil(len(kept) / GAMES_A_PAGE))
        page = min(command.page, pages - 1)
        shown = kept[::-1][page * GAMES_A_PAGE :][:GAMES_A_PAGE]
        stored = yield ReadPast(state.code, shown[::-1] if page else kept)
        if isinstance(stored, Failed):
            raise TryLater
        yield from in_turn(self._queue, sum(len(entry.data) for entry in stored) // _BYTES_A_WORK)
        if budget.available(self._now_ms()) < 0:  # Those that waited together are charged in turn.
            raise refusals.HISTORY_TOO_FAST()
        games = entries.read(stored)
        budget.spend(sum(len(game.players) for game in games), self._now_ms())
        newest_first = [game for game in reversed(games) if game.number in shown]
        totals = (None, []) if page else (overview(games, best), tournaments)
        connection.tell(events.History(state.code, newest_first, page, pages, *totals))

    def _opened_by(
        self, connection: Connection, code: str, command: commands.History
    ) -> Steps[RoomState]:
        state, _ = yield from _read(code)
        if state:
            regaining.expire(state, self._unix_s())
            is_member = command.token and regaining.holder(state, tokens.hashed(command.token))
            if is_member or passes.opens(state, command.room_pass):
                return state
        self._guesses.check(connection, self._now_ms())
        self._guesses.note_wrong(
            connection, f"{code} {command.room_pass} {command.token}", self._now_ms()
        )
        raise refusals.NO_SUCH_ROOM()


def _read(code: str) -> Steps[tuple[RoomState | None, bool]]:
    """The room as it is stored, and whether its code alone finds nothing."""
    stored = (yield Read(code)) if is_room_code(code) else None
    if isinstance(stored, Failed):
        raise TryLater
    if stored is None:
        return None, True
    try:
        state = decode(stored.snapshot)
    except ValueError:
        raise TryLater(closings.UNAVAILABLE.id) from None
    if stored.is_resting:
        note_rest(state)
    return state, stored.is_resting
