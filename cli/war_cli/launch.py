"""Starts the plain or the full-screen client."""

import asyncio
import dataclasses
import gc
import getpass
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from war_cli import prompts, termination
from war_cli.options import WrongCall, wrong_call_unless
from war_cli.reach import Reach
from war_cli.termination import cancel_on_termination
from war_client.failure import Failure, SeveralHosts
from war_client.invite import parse_invite, parse_server
from war_client.language import _, say
from war_client.participant import AutoPlay, LocalServer, Participant
from war_client.plain.game import PlainGame
from war_client.plain.keyboard import Keyboard, is_terminal
from war_client.plain.narrator import NO_RACE_FOR_TWO
from war_client.presenter import people
from war_client.room_connector import NewRoom, RoomConnector, SeatIsAway
from war_client.saved_state import Hosting, SavedSeat, SavedState
from war_protocol.errors import ErrorCode, Refused
from war_protocol.messages import Name, msg
from war_protocol.text import MAX_NAME_LENGTH, clean_name, name_key

if TYPE_CHECKING:
    from war_cli.local_server import ThreadedServer
    from war_client.tui.app import Opening


class Launcher:
    def __init__(
        self,
        display: dict[str, bool],
        data: Path,
        reach: Reach,
        bind: str | None = None,
        port: int | None = None,
        server_settings: dict[str, Any] | None = None,
        auto: bool = False,
        start_at: int | None = None,
        watch: bool = False,
        second_name: str | None = None,
    ) -> None:
        self._look = dict(display)
        self.plain = self._look.pop("plain") or not is_terminal(sys.stdout) or not is_terminal()
        self._server_settings = server_settings or {}
        self._reach = reach
        self._server: ThreadedServer | None = None
        # Auto-flip is paced for someone watching. Into a pipe, there is nobody to wait for.
        self._flip_at_once = auto and not is_terminal(sys.stdout)
        hosting = Hosting(str(data), bind, port)
        auto_play = AutoPlay(auto and not self._flip_at_once, start_at, watch)
        self._connector = RoomConnector(
            SavedState(),
            hosting,
            self._start_server,
            auto_play,
            reach.discovery,
            second_name,
            _kept_in,
        )

    def home(self) -> None:
        if self.plain:
            raise WrongCall(
                _(
                    "The home screen needs a full screen; use `{host}` to play the computer,"
                    " or `{join}`.",
                    host="war host --plain --bots 1",
                    join="war join --plain INVITE",
                )
            )
        self._run_full_screen(None)

    def host(
        self,
        name: str | None,
        room: NewRoom,
        carry_on: bool | None,
        code: str | None,
        flags: list[str],
    ) -> None:
        """`flags` are those given that only a new room takes."""
        if self.plain and self._connector.second_name and room.rules.mode == "speed":
            raise WrongCall(say(NO_RACE_FOR_TWO))
        if room.server:
            wrong_call_unless(parse_server, room.server)
            room = dataclasses.replace(room, server=self._connector.take_login(room.server))
        saved = [] if room.server or carry_on is False else self._connector.hosted_rooms()
        if carry_on:
            self._continue(_room_to_continue(saved, code, name))
            return
        if name and any(name_key(name) != name_key(seat.name) for seat in saved):
            flags = [*flags, "--name"]
        if self.plain and saved and (seat := prompts.room_to_continue(saved, flags)):
            self._continue(seat)
        else:
            self._run(lambda name: self._connector.host(name, room), name, saved, flags=flags)

    def _continue(self, seat: SavedSeat) -> None:
        self._run(lambda _: self._connector.go_back(seat), seat.name)

    def join(self, invite: str, name: str | None, watch: bool, ask_for_seat: bool) -> None:
        invite = self._connector.take_login(invite)
        try:
            invite = asyncio.run(self._connector.whole_invite(invite))
        except SeveralHosts as several:
            if not (is_terminal() and is_terminal(sys.stdout)):
                raise
            invite = prompts.pick_a_host(several)
        wrong_call_unless(parse_invite, invite)

        async def enter(own_name: str) -> Participant:
            try:
                return await self._connector.join(invite, own_name, watch, name is not None)
            except SeatIsAway as away:
                if not self.plain:  # The full screen asks by itself.
                    raise
                if ask_for_seat or await prompts.wants_to_ask(away):
                    return await away.ask(prompts.tell)
                how = msg(
                    "Run this again with {flag}, or with another {other}.",
                    flag="--ask-for-seat",
                    other="--name",
                )
                raise Failure("seat_is_away", *away.said, how) from None

        seat = self._connector.vacant_seat(invite)
        if known := name or (seat.name if seat else None):
            self._run(enter, known)
        elif self.plain:
            self._run(enter, None if watch else self._ask_who(invite))
        else:
            self._run(enter, None, invite=invite)

    def _ask_who(self, invite: str) -> str | None:
        if not (is_terminal() and is_terminal(sys.stdout)):
            return None
        remembered = self._connector.saved_state.settings().name
        there = asyncio.run(self._connector.who_it_could_be(invite, remembered))
        return prompts.who_are_you(there) if there else None

    def _run(
        self,
        enter: Callable[[str], Awaitable[Participant]],
        name: str | None,
        saved: Sequence[SavedSeat] = (),
        invite: str | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        remembered = self._connector.saved_state.settings().name
        if name and not remembered:
            self._connector.saved_state.remember(name=name)
        name = name or remembered
        if self.plain:
            asyncio.run(self._play_plain(enter, name or default_name()))
        else:
            from war_client.tui.app import Opening

            self._run_full_screen(Opening(enter, name, saved, invite, flags))

    async def _play_plain(self, enter: Callable[[str], Awaitable[Participant]], name: str) -> None:
        termination.on_lost_terminal(cancel_on_termination(), self._stop_server)
        try:
            participant = await enter(name)
        except Failure as failure:
            if failure.code != ErrorCode.NAME_TAKEN:
                raise
            how = msg("Give a name with {flag}.", flag="--name")
            raise Failure(failure.code, *failure.said, how) from None
        except asyncio.CancelledError:
            raise Failure("stopped", msg("Stopped before getting into a room.")) from None
        for warning in self._connector.saved_state.warnings:
            print(warning, file=sys.stderr)
        keyboard = Keyboard(_explain_ctrl_z if participant.server else None)
        try:
            with suppress(asyncio.CancelledError):
                await PlainGame(participant, prompts.tell, keyboard, self._flip_at_once).run()
        finally:
            keyboard.release()

    def _run_full_screen(self, opening: "Opening | None") -> None:
        from war_client.tui.app import WarApp
        from war_client.tui.look import Look

        gc.freeze()  # No frame should wait while the collector searches what was imported.
        app = WarApp(self._connector, Look.detect(**self._look), default_name(), opening)

        async def run() -> None:
            termination.on_signal(app.exit)
            termination.on_lost_terminal(app.exit, self._stop_server)
            await app.run_async()

        asyncio.run(run())
        if app.failure:
            raise app.failure
        if app.farewell:
            prompts.tell(app.farewell)
        sys.exit(app.return_code)

    async def _start_server(self, hosting: Hosting) -> LocalServer:
        from war_cli.local_server import ThreadedServer

        asked = self._connector.hosting
        if hosting.data == asked.data:  # Today's flags outrank those of a saved game.
            hosting = replace(
                hosting, bind=asked.bind or hosting.bind, port=asked.port or hosting.port
            )
        # A game with the computer has a folder of its own, and is nobody else's business.
        reach = self._reach if hosting.data == asked.data else Reach()
        seats = self._connector.saved_state.seats()
        earlier = {s.room for s in seats if s.hosting and s.hosting.data == hosting.data}
        self._server = ThreadedServer(hosting, self._server_settings, reach, earlier)
        await self._server.start()
        if self.plain:  # Its input may be a pipe. In the full screen, the key sends no signal.
            termination.refuse_to_suspend(_explain_ctrl_z)
        return self._server

    def _stop_server(self) -> None:
        if self._server:
            self._server.stop_in_haste()


def default_name() -> str:
    with suppress(Refused, OSError, KeyError):
        return clean_name(getpass.getuser().capitalize()[:MAX_NAME_LENGTH])
    # Translators: a name for someone who has given none, of at most 20 characters.
    return _("Player")


def _explain_ctrl_z() -> None:
    why = _(
        "{key} would freeze the game for everyone, so it is off. Type {word} to stop.",
        key="Ctrl+Z",
        word="quit",
    )
    print(f"\n{why}", file=sys.stderr)  # Below the terminal's own ^Z.


def _kept_in(hosting: Hosting) -> list[SavedSeat]:
    from war_cli.own_rooms import seats_in  # Only now, as the server is slow to import.

    return seats_in(hosting)


def _room_to_continue(saved: Sequence[SavedSeat], code: str | None, name: str | None) -> SavedSeat:
    if not saved:
        none = msg("There is no saved game to continue; leave out {flag}.", flag="--continue")
        raise Failure("no_saved_game", none)
    seat = next((seat for seat in saved if code in (None, seat.room)), None)
    if seat is None:
        codes = people.few([seat.room for seat in saved], 10)
        other = msg("No room {code} is saved here, only {codes}.", code=code or "", codes=codes)
        raise Failure("no_saved_game", other)
    if not name or name_key(name) == name_key(seat.name):
        return seat
    if not seat.token and name_key(name) in map(name_key, seat.wins):  # Ours was only a guess.
        return replace(seat, name=name)
    raise WrongCall(
        _(
            "You are {name} in that room; leave out {flag}, or use {other}.",
            name=Name(seat.name),
            flag="--name",
            other="--new",
        )
    )
