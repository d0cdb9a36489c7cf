"""The real router and rooms, with no sockets and a clock that tests turn by hand."""

import logging
import random

import msgpack
from msgspec.structs import replace

from tests.support.storage import MemoryStorage
from war_protocol import events
from war_protocol.codec import MSGPACK, BadCommand
from war_protocol.reducer import reduce
from war_server.connections.router import Router
from war_server.monitor import Monitor
from war_server.quotas import Quotas
from war_server.registry.rooms import Registry
from war_server.room.members.roster import AWAY_GRACE_MS
from war_server.room.play.dealer import FAIR
from war_server.storage.interface import SWEEP_EVERY_MS


def pile(text):
    """Ranks, top card first. Suits never matter, so they may be left out."""
    return [card if card[-1] in "CDHSR" else card + "S" for card in text.split()]


def without_clock(view):
    """A client's copy of the clock is as of its last event, and the server's as of now.

    The same goes for a tournament's scores, which those who play are not told.
    """
    game = view.game and replace(view.game, starts_in_ms=0, time_left_ms=None)
    tournament = view.tournament and replace(
        view.tournament, tables=[replace(table, scores=[]) for table in view.tournament.tables]
    )
    return replace(view, game=game, deals_in_ms=view.deals_in_ms is not None, tournament=tournament)


class StrictMonitor(Monitor):
    """A room that raises fails the test, unless `failures` is a list to collect them in."""

    def __init__(self):
        super().__init__(logging.Logger("unheard", logging.CRITICAL))
        self.failures = None

    def room_failed(self, code, error):
        if self.failures is None:
            raise error
        self.failures.append(code)


class Guest:
    def __init__(self, world, address):
        self.world = world
        self.events, self.messages = [], []
        self.view = self.player = self.token = self.close_code = None
        self.is_dead = False  # Then its link answers no probe.
        self.connection = world.router.connect(self, address)
        world.flush()

    def send(self, message):
        if self.close_code:
            return
        self.messages.append(MSGPACK.encode(message.events))
        for event in message.events:
            self.events.append(event)
            if isinstance(event, events.Joined):
                self.view, self.player, self.token = event.view, event.player, event.token
                self.room_pass = event.room_pass
            elif self.view:
                self.view = reduce(self.view, event)

    def probe(self):
        if not self.is_dead:
            self.world.probed.append(self)

    def close(self, code, reason):
        if self.close_code is None:
            self.close_code, self.close_reason = code, reason

    def send_bytes(self, data, codec=MSGPACK):
        """Returns the events that it brought."""
        seen, router = len(self.events), self.world.router
        try:
            router.receive(self.connection, codec.decode_command(data), self.world.now_ms)
        except BadCommand as refusal:
            router.refuse(self.connection, refusal, refusal.command_id)
        self.world.flush()
        return self.events[seen:]

    def attempt(self, kind, **fields):
        return self.send_bytes(msgpack.packb({"type": kind, **fields}))

    def do(self, kind, **fields):
        answer = self.attempt(kind, **fields)
        assert not [event for event in answer if isinstance(event, events.Error)]
        return answer

    def refused(self, kind, **fields):
        """Returns the error's code, having checked that nothing else came of the command."""
        before = self.world.fingerprint()
        (error,) = self.attempt(kind, **fields)
        assert self.world.fingerprint() == before
        return error.code

    def drop(self):
        self.world.router.disconnect(self.connection, self.world.now_ms)
        self.world.flush()

    def come_back(self):
        guest = self.world.connect()
        guest.do("resume", room=self.view.room, token=self.token)
        return guest

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def me(self):
        return self.view.member(self.player)

    @property
    def seat(self):
        return self.view.game.players.index(self.player)

    @property
    def room(self):
        return self.world.router.rooms.get(self.view.room).room

    @property
    def hands(self):
        return self.room.state.matches[self.view.following].game.hands

    def sees_what_the_server_does(self):
        return without_clock(self.view) == without_clock(
            self.room.view(self.world.now_ms, self.player)
        )


class World:
    def __init__(self, storage=None, seed=0, dealer=FAIR, **quotas):
        self.now_ms, self.days_passed = 1_000_000, 0
        self.storage = storage or MemoryStorage()
        self.monitor = StrictMonitor()
        self.probed = []
        self._quotas, self._dealer = Quotas(**quotas), dealer
        self._entropy = random.Random(seed).randbytes
        self.restart()

    def restart(self):
        """As after `kill -9`: only what is stored is left."""
        self.storage.restart()
        rooms = Registry(
            self._quotas,
            self.storage,
            self.monitor,
            self._entropy,
            self.unix_s,
            self.now_ms,
            self._dealer,
        )
        self.router = Router(rooms)
        self.flush()

    def unix_s(self):
        return 1_800_000_000 + self.days_passed * 86_400 + self.now_ms // 1000

    def connect(self, address="10.0.0.1"):
        return Guest(self, address)

    def join(self, host, name, **fields):
        guest = self.connect()
        guest.do("join", room=host.view.room, name=name, **fields)
        return guest

    def lobby(self, people=2, bots=0, **rules):
        host = self.connect()
        host.do("create", name="Ann", rules=rules)
        names = ["Bo", "Cy", "Di", "Eve", *(f"Guest {n}" for n in range(6, 33))]
        guests = [host, *(self.join(host, name) for name in names[: people - 1])]
        for _ in range(bots):
            host.do("add_bot")
        return guests

    def game(self, people=2, bots=0, piles=(), **rules):
        """A game that has begun, with the countdown over."""
        guests = self.lobby(people, bots, **rules)
        guests[0].do("start")
        for hand, text in zip(guests[0].hands, piles, strict=False):
            hand.pile = pile(text)
        for guest in guests:
            guest.view = guest.room.view(self.now_ms, guest.player)
        self.wait(guests[0].view.game.starts_in_ms)
        return guests

    def play_round(self, guests):
        settled = guests[0].view.game.round
        while guests[0].view.game.round == settled:
            next(g for g in guests if g.seat in g.view.game.waiting).do("flip")

    def play_game(self, guests, winner=0):
        """Of one round, in a room with that limit. The first guest is the host."""
        guests[0].do("start")
        for seat, hand in enumerate(guests[0].hands):
            hand.pile[0] = "AS" if seat == winner else "2S"
        self.play_round(guests)

    def family(self, people=2):
        """In a room that is kept, after a game that Ann has won."""
        guests = self.lobby(people, round_limit=1)
        self.play_game(guests)
        return guests

    def pass_days(self, days, *leaving):
        for guest in leaving:
            guest.drop()
        self.wait(AWAY_GRACE_MS)
        self.days_passed += days
        self.storage.db.execute("UPDATE meta SET clock_ms = clock_ms + ?", [days * 86_400_000])
        self.wait(SWEEP_EVERY_MS)

    def by_invite(self, member, name, **fields):
        """Someone with no token, who has the pass that this member was last given."""
        guest = self.connect()
        guest.attempt(
            "join", room=member.view.room, name=name, **{"pass": member.room_pass}, **fields
        )
        return guest

    def wait(self, duration_ms):
        until_ms = self.now_ms + duration_ms
        while (due_ms := self.router.rooms.next_deadline()) <= until_ms:
            self.now_ms = max(self.now_ms, due_ms)
            self.router.rooms.advance(self.now_ms)
            self.flush()
        self.now_ms = until_ms

    def flush(self):
        while self.probed:
            self.router.hear(self.probed.pop().connection, self.now_ms)
        self.router.flush(self.now_ms)
        while any(
            queue.waiting and queue.due_ms <= self.now_ms for queue in self.router.rooms.queues
        ):
            self.router.flush(self.now_ms)

    def save_all(self):
        self.router.rooms.save_all(self.now_ms)
        self.flush()

    @property
    def loaded(self):
        return self.router.rooms.residency.rooms

    def fingerprint(self):
        """The rooms that are in use. Others may be loaded and put back at any time."""
        in_use = {
            code: (live.room.snapshot(self.now_ms), set(live.connections))
            for code, live in self.loaded.items()
            if live.connections
        }
        return in_use, len(self.storage.rows)
