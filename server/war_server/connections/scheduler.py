"""Runs the commands that have to wait, and keeps what their connections send meanwhile in order."""

from collections.abc import Callable
from functools import partial
from typing import Any

from war_protocol import closings, refusals
from war_protocol.commands import Command
from war_protocol.errors import CloseCode
from war_protocol.events import Error, error_of
from war_server.connections.policy import Policy
from war_server.connections.waits import Steps, TryLater, Wait
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.rooms import Registry
from war_server.storage.interface import Request

MAX_WAITING_COMMANDS = 1000  # From one connection, those whose answers a gate holds included.


class Scheduler:
    def __init__(self, rooms: Registry, policy: Policy) -> None:
        self.now_ms = 0  # Of the step that is running.
        self._rooms, self._policy = rooms, policy
        self._asked: dict[Connection, Request] = {}
        self._ready: list[tuple[Connection, Any]] = []

    def start(self, connection: Connection, steps: Steps[None]) -> None:
        connection.steps, connection.waits_since_ms = steps, self.now_ms
        self._step(connection, None)

    def must_wait(self, connection: Connection) -> bool:
        """Backpressure: a room whose gate is full takes no commands."""
        if connection.steps is None and connection.live and connection.live.gate.is_full:
            self.start(connection, _until_saved(connection.live))
        return connection.steps is not None

    def queue(self, connection: Connection, item: Command | Error) -> None:
        live = connection.live
        held = live.gate.commands_held.get(connection.link, 0) if live else 1
        if held + len(connection.backlog) < MAX_WAITING_COMMANDS:
            connection.backlog += (item,)
        else:
            refusal = refusals.TOO_MANY_WAIT()
            self._rooms.monitor.turned_away(refusal, connection.address)
            connection.tell_at_once(error_of(refusal, item.id))

    def after_commands(self, connection: Connection, action: Callable[[], None]) -> None:
        """Once all that it has sent is carried out, unless it is closed by then."""
        if connection.steps:
            connection.backlog += (action,)
        elif not connection.closed:
            action()

    def cancel(self, connection: Connection) -> None:
        if request := self._asked.pop(connection, None):
            request.is_dropped = True
        if connection.steps:
            connection.steps.close()
        connection.steps, connection.backlog = None, ()

    def run_ready(self) -> bool:
        """Go on with each command whose wait is over. Returns whether there were any."""
        ready, self._ready = self._ready, []
        for connection, answer in ready:
            self._asked.pop(connection, None)
            if not connection.closed:
                self._step(connection, answer)
                self._work_off_backlog(connection)
        return bool(ready)

    def _step(self, connection: Connection, answer: object) -> None:
        assert connection.steps
        try:
            if not self._policy.turns_away(connection):  # A ban may have come during the wait.
                self._wait_for(connection, connection.steps.send(answer))
                return
        except StopIteration:
            pass
        except TryLater as later:
            connection.close(CloseCode.TRY_LATER, later.reason)
        except Exception as error:
            if connection.live:
                self._rooms.set_aside(connection.live, error, self.now_ms)
            else:
                self._rooms.monitor.room_failed("-", error)
            connection.close(CloseCode.TRY_LATER, closings.FAULT.id)
        connection.steps = None

    def _wait_for(self, connection: Connection, wait: Wait) -> None:
        go_on = partial(self._note_ready, connection)
        if isinstance(wait, Request):
            self._asked[connection] = wait
            self._rooms.residency.ask(wait, go_on)
        elif isinstance(wait, LiveRoom):
            wait.once_saved(connection, go_on)
        else:
            wait(go_on)

    def _note_ready(self, connection: Connection, answer: object = None, _now_ms: int = 0) -> None:
        self._ready.append((connection, answer))

    def _work_off_backlog(self, connection: Connection) -> None:
        while connection.backlog and not connection.closed and not self.must_wait(connection):
            item, connection.backlog = connection.backlog[0], connection.backlog[1:]
            if isinstance(item, Error):
                connection.endpoint.tell_error(connection, item)
            elif isinstance(item, Command):
                connection.endpoint.receive(connection, item, self.now_ms)
            else:
                item()


def _until_saved(live: LiveRoom) -> Steps[None]:
    yield live
