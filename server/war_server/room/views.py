"""The one gate between a room's state and what clients see. No pile or seed passes it."""

from typing import TYPE_CHECKING

from war_protocol import events, view
from war_server.room.state import Match

if TYPE_CHECKING:
    from war_server.room.room import Room

_STOPPED = events.ClockChanged(paused=None, hurried=False, starts_in_ms=0, time_left_ms=None)


def room_view(room: "Room", now_ms: int) -> view.View:
    state, match = room.state, room.state.match
    clock = room.table.clock(now_ms) if room.table else _STOPPED
    return view.View(
        room=state.code,
        phase=room.phase,
        host=state.host,
        public=state.public,
        locked=state.locked,
        rules=state.rules,
        limits=room.limits(),
        members=[room.roster.public(member) for member in state.members],
        game=_game_view(match, clock) if match else None,
        result=_result_view(match.game.result()) if match and match.game.ended else None,
        chat=list(room.chat.lines),
    )


def listing(room: "Room") -> view.Listing:
    state = room.state
    return view.Listing(
        room=state.code,
        host=room.roster.get(state.host).name if state.host else "",
        mode=state.rules.mode,
        phase=room.phase,
        players=len(room.roster.players()),
        max_players=state.rules.max_players,
    )


def started(match: Match, clock: events.ClockChanged) -> events.Started:
    game = _game_view(match, clock)
    return events.Started(**{name: getattr(game, name) for name in events.Started.__match_args__})


def _game_view(match: Match, clock: events.ClockChanged) -> view.Game:
    game = match.game
    return view.Game(
        players=list(match.players),
        names=list(match.names),
        counts=game.counts(),
        scores=game.scores(),
        waiting=game.waiting,
        round=game.round,
        lanes=[game.faces(seat.lane) for seat in game.seats],
        table=[seat.shown for seat in game.seats],
        at_war=game.tied,
        depth=game.depth,
        paused=clock.paused,
        hurried=clock.hurried,
        starts_in_ms=clock.starts_in_ms,
        time_left_ms=clock.time_left_ms,
    )


def _result_view(over: events.GameOver) -> view.Result:
    return view.Result(**{name: getattr(over, name) for name in view.Result.__match_args__})
