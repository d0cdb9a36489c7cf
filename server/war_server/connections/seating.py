"""Puts a connection into a room that has been found, in a new place or its old one."""

from collections.abc import Callable
from functools import partial

from war_protocol import refusals
from war_protocol.commands import Join, QuickMatch
from war_protocol.errors import CloseCode, Refused
from war_protocol.events import Joined
from war_protocol.features import FEATURES
from war_protocol.text import clean_name
from war_protocol.version import VERSION
from war_server.connections.policy import Policy
from war_server.connections.waits import Steps, TryLater
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.residency import UNAVAILABLE
from war_server.registry.rooms import Registry
from war_server.room import passes
from war_server.room.outcome import Outcome
from war_server.room.snapshot import MemberState

Newcomer = Join | QuickMatch
Entry = tuple[str, str, Outcome]  # The player's id, their token, and what the others are told.


class Seating:
    def __init__(self, rooms: Registry, policy: Policy, now_ms: Callable[[], int]) -> None:
        self._rooms, self._invites, self._policy, self._now_ms = (
            rooms,
            rooms.invites,
            policy,
            now_ms,
        )

    def seat(self, connection: Connection, live: LiveRoom, command: Newcomer) -> Steps[None]:
        return self._enter(connection, live, partial(self._new_place, live, command))

    def take_up(self, connection: Connection, live: LiveRoom, token: str) -> Steps[None]:
        return self._enter(connection, live, partial(self._old_place, live, token))

    def _enter(
        self, connection: Connection, live: LiveRoom, take_place: Callable[[int], Entry]
    ) -> Steps[None]:
        if live.gate.is_full:
            raise TryLater
        rooms, now_ms = self._rooms, self._now_ms()
        try:
            rooms.publish(live, live.room.note_drain(self._policy.is_draining, now_ms), now_ms)
            player, token, outcome = take_place(now_ms)
            rooms.publish(live, outcome, now_ms)
            rooms.public_list.unsubscribe(connection)
            connection.enter(live, player)
            live.room.note_address(player, connection.address, now_ms)
            rooms.note_presence(live, now_ms)
            connection.tell(self._welcome(connection, live, token, now_ms))
            rooms.arrivals.charge(live.work)
        except Refused:
            yield live  # The refusal may rest on a change that is not saved yet.
            raise
        except Exception as error:
            rooms.set_aside(live, error, now_ms)
            raise TryLater(UNAVAILABLE) from None

    def _old_place(self, live: LiveRoom, token: str, now_ms: int) -> Entry:
        player, outcome = live.room.resume(token, now_ms)
        if old := live.connections.get(player):
            old.close(CloseCode.REPLACED, "You joined from somewhere else.")
        return player, token, outcome

    def _new_place(self, live: LiveRoom, command: Newcomer, now_ms: int) -> Entry:
        room, entropy = live.room, self._rooms.entropy
        is_person = isinstance(command, Join) and not command.screen
        member = room.entrance.absentee(clean_name(command.name)) if is_person else None
        if isinstance(command, Join) and member:
            has_pass = passes.opens(room.state, command.room_pass)
            if has_pass and not room.is_occupied() and not room.state.locked:
                token = room.entrance.regain(member, command.key, entropy, room.unix_s())
                return self._old_place(live, token, now_ms)
            if command.if_away == "ask" and command.key:
                raise self._ask_for_seat(live, member, command.key, now_ms)
            if command.if_away and command.key:
                self._rooms.publish(
                    live, room.withdraw_request(member, command.key, now_ms), now_ms
                )
            if command.if_away:
                raise refusals.NAME_IS_AWAY()
        return room.join(command, entropy, now_ms)

    def _ask_for_seat(self, live: LiveRoom, member: MemberState, key: str, now_ms: int) -> Refused:
        """Once the host has agreed, the same command finds the place by its key."""
        if not live.room.is_occupied():
            is_locked = live.room.state.locked
            return refusals.NOBODY_TO_ASK_LOCKED() if is_locked else refusals.NOBODY_TO_ASK()
        number, outcome = live.room.ask_for_seat(member, key, now_ms)
        self._rooms.publish(live, outcome, now_ms)
        view = live.room.view(now_ms, live.room.state.host)
        if (host := view.member(view.host)) is None or host.away:
            return refusals.SEAT_ASKED_HOST_AWAY(number=number)
        if view.is_race_running:
            return refusals.SEAT_ASKED_IN_RACE(number=number)
        return refusals.SEAT_ASKED(number=number)

    def _welcome(self, connection: Connection, live: LiveRoom, token: str, now_ms: int) -> Joined:
        state = live.room.state
        return Joined(
            room=live.code,
            player=connection.player,
            token=token,
            view=live.room.view(now_ms, connection.player),
            invite=self._invites.public(state),
            features=FEATURES,
            room_pass=state.room_pass,
            online=self._invites.online_in(live.code),
            switched_off=self._policy.switched_off(),
            lan_invite=None if connection.by_tunnel else self._invites.on_lan(state),
            version=VERSION,
            speed_percent=self._rooms.dealer.speed_percent,
        )
