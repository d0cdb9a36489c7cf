"""Takes each connection's commands to the right room, in the order sent."""

from collections.abc import Callable
from functools import partial

from war_protocol import actions, closings, commands, refusals
from war_protocol.commands import Command, Flip, Ping
from war_protocol.errors import CloseCode, Refused
from war_protocol.events import Error, Ok, Pong, RoomDeleted, Rooms, error_of
from war_server.connections.joining import Joining
from war_server.connections.looking import Looking
from war_server.connections.policy import Policy
from war_server.connections.scheduler import Scheduler
from war_server.connections.seating import Seating
from war_server.connections.waits import Steps, in_turn
from war_server.quotas import Tally
from war_server.registry.link import Link
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.rooms import Registry
from war_server.registry.work_queue import ENTRY_WORK, QR_CODE_WORK
from war_server.room import handlers
from war_server.storage.interface import CountBots, Elsewhere, Failed

STALLED_AFTER_MS = 250  # Longer than a healthy save takes.


class Router:
    """No method waits, so nothing can come between a check and the act that follows from it.

    Nothing is loaded or saved until `flush`.
    """

    # Set by whoever shares its storage with other servers.
    hand_on: Callable[[Connection, Command, Elsewhere], Steps[None]]

    def __init__(
        self, rooms: Registry, public_url: str | None = None, policy: Policy | None = None
    ) -> None:
        self.rooms, self.policy, self.invites = rooms, policy or Policy(), rooms.invites
        self.invites.public_url = public_url
        self.turning_away: str | None = None  # The reason, while it takes no connection.
        self.connections = Tally(rooms.quotas)
        self.scheduler, self._monitor = Scheduler(rooms, self.policy), rooms.monitor
        seating = Seating(rooms, self.policy, self._now_ms)
        self.joining = Joining(rooms, seating, self._now_ms)
        self._looking = Looking(self.joining.guesses, rooms.commands, rooms.unix_s, self._now_ms)

    def connect(self, link: Link, address: str, by_tunnel: bool = False) -> Connection:
        connection = Connection(link, address, self, by_tunnel)
        if self.policy.turns_away(connection):
            self._monitor.refused("banned")
        elif self.turning_away:
            connection.close(CloseCode.TRY_LATER, self.turning_away)
        elif refusal := self.connections.refusal(address):
            self.refuse(connection, refusal, None)
            connection.close(CloseCode.TRY_LATER, refusal.message)
        self.connections.add(address)
        return connection

    def disconnect(self, connection: Connection, now_ms: int) -> None:
        if connection.is_queued and not connection.closed:  # Its last words still count.
            self.rooms.commands.add(1, partial(self.disconnect, connection))
            return
        if connection.is_counted:
            self.connections.remove(connection.address)
        self.rooms.public_list.unsubscribe(connection)
        self.scheduler.cancel(connection)
        connection.closed = True
        if live := connection.live:
            self.rooms.arrivals.do(live.work, partial(self._note_gone, connection), now_ms)

    def hear(self, connection: Connection, now_ms: int) -> None:
        """For any sign of life. `receive` implies it."""
        connection.heard_at_ms, connection.probed_at_ms = now_ms, None
        if connection.is_silent:
            connection.is_silent = False
            if live := connection.live:
                try:
                    outcome = live.room.note_link(connection.player, True, now_ms)
                    self.rooms.publish(live, outcome, now_ms)
                except Exception as error:
                    self.rooms.set_aside(live, error, now_ms)

    def receive(self, connection: Connection, command: Command, now_ms: int) -> None:
        self.hear(connection, now_ms)
        if connection.closed:
            return
        live, scheduler = connection.live, self.scheduler
        scheduler.now_ms = now_ms
        if type(command) is Flip and live and not connection.steps and not live.gate.is_full:
            self._flip(connection, live, command, now_ms)
        elif type(command) is Ping and not command.in_order and _is_stalled(connection, now_ms):
            # A client that heard nothing would take slow storage for a dead link.
            connection.tell_at_once(_pong(connection, command))
            if command.ack and command.id is not None:
                connection.tell_at_once(Ok(command.id))
        elif scheduler.must_wait(connection):
            scheduler.queue(connection, command)
        elif type(command) is Ping and live and not command.ack:  # Next to a flip, the commonest.
            connection.tell(_pong(connection, command))
        else:
            scheduler.start(connection, self._carry_out(connection, command))
        if live and not live.gate.is_open and not connection.backlog:
            held = live.gate.commands_held
            held[connection.link] = held.get(connection.link, 0) + 1

    def refuse(
        self, connection: Connection, refusal: Refused, command_id: commands.CommandId | None
    ) -> None:
        """For what was turned down before it became a command."""
        connection.endpoint.tell_error(connection, self._error(connection, refusal, command_id))

    def tell_error(self, connection: Connection, error: Error) -> None:
        if self.scheduler.must_wait(connection):
            self.scheduler.queue(connection, error)
        else:
            connection.tell(error)

    def why_not_ready(self) -> str | None:
        cannot_save = self.rooms.residency.cannot_save
        return self.turning_away or (refusals.CANNOT_SAVE.text if cannot_save else None)

    def announce_invites(self) -> None:
        """Call after a change to `invites`."""

        def tell(live: LiveRoom, _now_ms: int) -> None:
            self.rooms.broadcasts.charge(QR_CODE_WORK)
            live.tell_all([self.invites.on_change(live.room.state)])

        self.rooms.for_each(tell, self._now_ms())

    def flush(self, now_ms: int) -> None:
        """Act on storage's answers, go on with all that waited for them, and save what changed.

        It ends a turn. Queued work for which the turn had no room is due at once.
        """
        self.scheduler.now_ms = now_ms
        while True:
            for queue in self.rooms.queues:
                while queue.run(now_ms):
                    self.scheduler.run_ready()
            self.rooms.saver.submit(now_ms)
            had_answers = self.rooms.residency.queue_answers(now_ms)
            if not self.scheduler.run_ready() and not had_answers:
                break
        for queue in self.rooms.queues:
            queue.end_turn(now_ms)

    def _note_gone(self, connection: Connection, now_ms: int) -> None:
        if live := connection.live:  # While it queued, its player may have come back.
            connection.step_out()
            try:
                self.rooms.publish(live, live.room.disconnect(connection.player, now_ms), now_ms)
                self.rooms.note_presence(live, now_ms)
            except Exception as error:
                self.rooms.set_aside(live, error, now_ms)

    def _flip(self, connection: Connection, live: LiveRoom, flip: Flip, now_ms: int) -> None:
        try:
            outcome = live.room.flip(connection.player, now_ms)
            self._monitor.flips += 1
            if outcome.must_save:
                self.rooms.publish(live, outcome, now_ms)
            elif outcome.events:  # It only turned a card, which moves no deadline.
                live.tell_all(outcome.events)
            if flip.ack and flip.id is not None:
                connection.tell(Ok(flip.id, outcome.fill))
            elif outcome.fill is not None:  # Every flip is answered, so that clients can count.
                connection.tell(error_of(refusals.TAP_COUNTED(), flip.id, outcome.fill))
        except Refused as refusal:
            connection.tell(self._error(connection, refusal, flip.id))
        except Exception as error:
            self.rooms.set_aside(live, error, now_ms)

    def _carry_out(self, connection: Connection, command: Command) -> Steps[None]:
        """Any command but a flip in a room."""
        if connection.live and not isinstance(command, Ping):
            yield from self._wait_in_room(connection, connection.live)
        elif not isinstance(command, Ping):
            yield from in_turn(self.rooms.arrivals, ENTRY_WORK)
        try:
            self.policy.check(command, connection)
            if isinstance(command, Ping):
                connection.tell(_pong(connection, command))
            elif isinstance(command, commands.History):
                yield from self._looking.history(connection, command)
            elif connection.live:
                yield from self._in_room(connection, connection.live, command)
            elif elsewhere := (yield from self._outside(connection, command)):
                return (yield from self.hand_on(connection, command, elsewhere))
        except Refused as refusal:
            connection.tell(self._error(connection, refusal, command.id))
        else:
            if command.ack and command.id is not None and not connection.closed:
                connection.tell(Ok(command.id))

    def _wait_in_room(self, connection: Connection, live: LiveRoom) -> Steps[None]:
        connection.is_queued = True
        yield from in_turn(self.rooms.commands, live.work)
        connection.is_queued = False
        while live.gate.is_full:
            yield live

    def _outside(self, connection: Connection, command: Command) -> Steps[Elsewhere | None]:
        match command:
            case commands.Create() | commands.QuickMatch():
                return (yield from self.joining.open(connection, command))
            case commands.Join():
                return (yield from self.joining.join(connection, command))
            case commands.Resume():
                return (yield from self.joining.resume(connection, command))
            case commands.Peek():
                yield from self._looking.peek(connection, command)
            case commands.ListRooms(page) if self.policy.public_rooms:
                self.rooms.public_list.subscribe(connection, page)
            case commands.ListRooms():
                connection.tell(Rooms([], 0, 1))
            case _:
                raise refusals.NOT_IN_ROOM()
        return None

    def _in_room(self, connection: Connection, live: LiveRoom, command: Command) -> Steps[None]:
        if isinstance(command, commands.AddBot) and live.room.state.host == connection.player:
            yield from self._check_bots(live.address)
        if isinstance(command, commands.DeleteRoom):
            yield live  # What is held for its members would go with it.
            return self._delete(connection, live, command)
        rooms, player, now_ms = self.rooms, connection.player, self._now_ms()
        if isinstance(command, commands.GoOnline):
            actions.check(command, live.room.view(now_ms), player)
            return self.invites.go_online(live.code, command.on)
        bots = [member.id for member in live.room.state.members if member.bot]
        outcome = handlers.apply(live.room, player, command, rooms.entropy, now_ms)
        rooms.publish(live, outcome, now_ms)
        if isinstance(command, commands.Kick):
            self._monitor.member_removed(live.code, command.player, "the host")
            kicked = CloseCode.KICKED, "The host removed you."
            rooms.close_when_saved(live, command.player, *kicked, now_ms)
            if command.player not in bots:
                live.room.state.pass_is_due = True
                if live.room.keeping.trusts_with_pass(live.room.roster.get(player)):
                    rooms.change_pass(live, now_ms)
        elif isinstance(command, commands.Leave):
            connection.step_out()
            rooms.note_presence(live, now_ms)
            yield live  # Its next room's news must not overtake the last of this one's.

    def _delete(self, connection: Connection, live: LiveRoom, command: Command) -> None:
        actions.check(command, live.room.view(self._now_ms()), connection.player)
        members = list(live.connections.values())

        def tell(answer: object, _now_ms: int) -> None:
            if isinstance(answer, Failed):
                return connection.tell(self._error(connection, refusals.CANNOT_SAVE(), command.id))
            for member in members:
                member.tell(RoomDeleted())
            if command.ack and command.id is not None:
                connection.tell(Ok(command.id))
            return None

        self.rooms.residency.delete(
            live.code, "its opener deleted it", closings.ROOM_DELETED.id, tell
        )

    def _check_bots(self, address: str) -> Steps[None]:
        most = self.rooms.quotas.max_bots_per_address
        stored = yield CountBots(address, most)
        if isinstance(stored, Failed):
            raise refusals.CANNOT_COUNT_BOTS()
        own = (
            live
            for live in self.rooms.in_memory()
            if live.address == address and not live.is_resting
        )
        bots = stored.by_room | {live.code: live.room.summary().bots for live in own}
        if sum(bots.values()) >= most:
            raise refusals.ADDRESS_BOTS(most=most)

    def _error(
        self, connection: Connection, refusal: Refused, command_id: commands.CommandId | None
    ) -> Error:
        self._monitor.turned_away(refusal, connection.address)
        return error_of(refusal, command_id)

    def _now_ms(self) -> int:
        return self.scheduler.now_ms


def _is_stalled(connection: Connection, now_ms: int) -> bool:
    if connection.steps and now_ms - connection.waits_since_ms >= STALLED_AFTER_MS:
        return True
    gate = connection.live and connection.live.gate
    return bool(gate and not gate.is_open and now_ms - gate.closed_at_ms >= STALLED_AFTER_MS)


def _pong(connection: Connection, ping: Ping) -> Pong:
    if ping.rtt_ms is not None:
        connection.rtt_ms = ping.rtt_ms
    company = connection.live.connections if connection.live else {}
    return Pong({p: c.rtt_ms for p, c in company.items() if c.rtt_ms is not None}, ping.id)
