"""The real hub, store and sessions through a seeded run of faults, and then in peace.

python -m tests.simulation.sim FIRST_SEED COUNT
"""

import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.simulation.checks import Checks
from tests.simulation.network import Timeline
from tests.simulation.player import Player
from tests.support.world import StrictMonitor
from war_protocol import commands
from war_protocol.rules import Rules
from war_server.hub.hub import Hub
from war_server.hub.ports import StoreError
from war_server.hub.quotas import Quotas
from war_server.store import SqliteStore

FAULTS_FOR_MS = 30_000
MUST_FINISH_BY_MS = 20 * 60_000


class Killed(BaseException):
    pass


class FaultyStore(SqliteStore):
    full = False
    kill_after_commit = False

    def commit(self, snapshots):
        if self.full:
            raise StoreError("The disk is full.")
        super().commit(snapshots)
        if self.kill_after_commit:
            self.kill_after_commit = False
            raise Killed


class Simulation:
    def __init__(self, seed, store):
        self.rng = random.Random(seed)
        self.time = Timeline()
        self.store = store
        self.checks = Checks(self)
        self.healed = False
        self.faults = Counter()
        self._flush_is_coming = False
        self._timer_at_ms = None
        self._start_server()
        self._players = [Player(self, commands.Create("Host", self.some_rules()))]

    def some_rules(self):
        choose = self.rng.choice
        return Rules(
            mode=choose(["classic", "speed"]),
            face_down=choose([0, 1, 3]),
            short_war=choose(["last_card", "lose"]),
            jokers=choose([False, True]),
            scoring=choose(["cards", "points"]),
            round_limit=choose([3, 12, 30]),
            time_limit_s=choose([None, None, 15]),
            flip_timeout_s=choose([None, 1, 4]),
            max_flip_rate=choose([2, 12]),
            max_players=choose([4, 32]),
        )

    def delay_ms(self):
        return self.rng.randint(1, 40 if self.healed or self.rng.random() < 0.95 else 1500)

    def flush_soon(self):
        if not self._flush_is_coming:
            self._flush_is_coming = True
            self.time.after(self.rng.randint(0, 20), self._flush)

    def run(self):
        for _ in range(self.rng.randint(1, 4)):
            self.time.after(self.rng.randint(100, 1500), self._latecomer)
        self.time.after(1000, self._fault)
        while self.time.now_ms < FAULTS_FOR_MS:
            self.time.step()
        self._heal()
        while self.hub is None or any(v.room.table for v in self.hub.rooms.venues.values()):
            assert self.time.now_ms < MUST_FINISH_BY_MS, "a game never finished"
            self.time.step()

    def _heal(self):
        self.healed, self.store.full, self.store.kill_after_commit = True, False, False
        # A game waits while nobody is there, so someone looks in on any that is deserted.
        for code, venue in self.hub.rooms.venues.items() if self.hub else ():
            if venue.room.is_empty:
                self._players.append(
                    Player(self, commands.Join(code, f"Visitor {self.time.now_ms}", True))
                )
        self.time.after(20_000, self._heal)

    def _fault(self):
        if not self.healed:
            faults = [self._drop, self._drop, self._silence, self._take_over, self._latecomer]
            fault = self.rng.choice([*faults, self._kill, self._kill_after_commit, self._fill_disk])
            self.faults[fault.__name__.strip("_")] += 1
            fault()
            self.time.after(self.rng.randint(200, 4000), self._fault)

    def _drop(self):
        if link := self.rng.choice(self._players).link:
            link.reset()

    def _silence(self):
        if link := self.rng.choice(self._players).link:
            link.go_silent()

    def _take_over(self):
        if joined := self.rng.choice(self._players).session.joined:
            self._players.append(Player(self, commands.Resume(joined.room, joined.token)))

    def _latecomer(self):
        if self.hub and self.hub.rooms.venues:
            code, name = self.rng.choice(list(self.hub.rooms.venues)), f"P{len(self._players)}"
            hello = commands.Join(code, name, watch=self.rng.random() < 0.15)
            self._players.append(Player(self, hello, attentive=self.rng.random() < 0.8))

    def _fill_disk(self):
        self.store.full = True
        self.time.after(self.rng.randint(100, 1500), setattr, self.store, "full", False)

    def _kill_after_commit(self):
        self.store.kill_after_commit = True

    def _kill(self):
        if self.hub:
            self.hub = None
            for player in self._players:
                if player.link:
                    player.link.reset()
            self.time.after(self.rng.randint(10, 2500), self._start_server)

    def _start_server(self):
        self.hub = Hub(Quotas(), self.store, StrictMonitor(), self.rng.randbytes, self.time.now_ms)
        self.flush_soon()

    def _flush(self):
        self._flush_is_coming = False
        if self.hub is None:
            return
        try:
            self.hub.flush(self.time.now_ms)
        except Killed:
            self._kill()
            return
        self.checks.after_flush()
        due_ms = self.hub.next_deadline()
        if due_ms is not None and (self._timer_at_ms is None or due_ms < self._timer_at_ms):
            self._timer_at_ms = due_ms
            self.time.after(max(0, due_ms - self.time.now_ms), self._advance, due_ms)

    def _advance(self, due_ms):
        if due_ms == self._timer_at_ms:
            self._timer_at_ms = None
            if self.hub:
                self.hub.advance(self.time.now_ms)
                self.flush_soon()


def run_seeds(seeds):
    faults = Counter()
    with TemporaryDirectory() as folder:
        store = FaultyStore(Path(folder))
        try:
            for seed in seeds:
                simulation = Simulation(seed, store)
                try:
                    simulation.run()
                except Exception as error:
                    again = f"python -m tests.simulation.sim {seed} 1"
                    raise AssertionError(f"seed {seed}: {error!r}; again with: {again}") from error
                faults += simulation.faults
                store.commit(dict.fromkeys(store.load_all()))
        finally:
            store.close()
    return faults


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(f"{count} seeds passed, through {dict(run_seeds(range(first, first + count)))}")
