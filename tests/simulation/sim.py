"""The real driver, router, storage and sessions through a seeded run of faults, then in peace.

python -m tests.simulation.sim FIRST_SEED COUNT
"""

import random
import sys
from collections import Counter

from msgspec.structs import replace

from tests.simulation.checks import Checks
from tests.simulation.network import Link, ServerLoop, Timeline
from tests.simulation.past import PastChecks
from tests.simulation.player import Browser, Player
from tests.simulation.storage import Disk, SlowStorage
from tests.support.world import StrictMonitor
from war_protocol import commands
from war_protocol.rules import OPTIONS, Rules
from war_server.connections.router import Router
from war_server.loop import Driver
from war_server.quotas import Quotas
from war_server.registry.rooms import Registry
from war_server.room.members import regaining, tokens
from war_server.room.snapshot import decode
from war_server.room.summary import UNFINISHED_GAME_MS
from war_server.storage.interface import SWEEP_EVERY_MS

FAULTS_FOR_MS = 30_000
MUST_FINISH_BY_MS = 20 * 60_000
FAULTS = (
    "drop", "silence", "take_over", "latecomer", "kill", "kill_after_write", "power_cut",
    "slow_storage", "full_disk", "silent_saves", "unreachable_storage", "long_absence", "regain",
    "deletion",
)  # fmt: skip
OUTCOMES = (
    "rested",
    "woken",
    "regained",
    "read",
    "deleted",
    "between",
    "several_tables",
    "final",
    "champion",
)
# In place of the table's, so that games end, time out and fill up within a run.
QUICK_CHOICES = {
    "round_limit": [3, 8, 20],
    "time_limit_s": [None, None, 15],
    "flip_timeout_s": [None, 1, 4],
    "first_to": [None, 1, 2],
    "tournament": [None, None, None, None, 1, 2],
    "max_players": [4, 32],
}


class Killed(BaseException):
    pass


class Simulation:
    faults_to_choose = FAULTS

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.time = Timeline()
        self.healed = False
        self._is_busy = seed % 3 == 0  # Then each queue does one job a turn.
        self.faults = Counter()
        self.router = self.driver = self._loop = None
        self.players = []
        self._usual_storage_delay_ms = self.rng.choice([0, 0, 10])
        self._slow_until_ms = 0
        self._trouble = None, None, 0  # Its kind, the one room that has it if any, and its end.
        self._kill_is_due = False
        self.past = PastChecks()
        self._start()
        self._browser = Browser(self)
        for _ in range(self.rng.randint(2, 3)):
            public = self.rng.random() < 0.6
            self._arrive(commands.Create(self._new_name(), self.some_rules(), public))
        if self.rng.random() < 0.5:
            self._arrive(
                commands.Create(self._new_name(), replace(self.some_rules(), round_limit=1))
            )
            self._bring_a_friend(self.players[-1])
        if self.rng.random() < 0.4:
            rules = replace(self.some_rules(), tournament=self.rng.randint(1, 3), round_limit=3)
            self._arrive(commands.Create(self._new_name(), replace(rules, max_players=32)))
            for _ in range(self.rng.randint(2, 4)):
                self._bring_a_friend(self.players[-1])

    def some_rules(self):
        choices = {name: option.choices for name, option in OPTIONS.items()} | QUICK_CHOICES
        return Rules(**{name: self.rng.choice(values) for name, values in choices.items()})

    def delay_ms(self):
        return self.rng.randint(1, 40 if self.healed or self.rng.random() < 0.95 else 1500)

    def storage_delay_ms(self):
        slow = self.time.now_ms < self._slow_until_ms
        return self.rng.randint(0, 1200 if slow else self._usual_storage_delay_ms)

    def open_link(self, player):
        return self.router and Link(self, player, self.router)

    def live_rooms(self):
        return self.router.rooms.in_memory()

    def trouble_with(self, code):
        kind, only, until_ms = self._trouble
        return kind if self.time.now_ms < until_ms and only in (None, code) else None

    def after_write(self):
        if self._kill_is_due and not self.healed:
            self._kill_is_due = False
            raise Killed

    def run(self):
        for _ in range(self.rng.randint(2, 4)):
            self.time.after(self.rng.randint(100, 1500), self._latecomer)
        self.time.after(self.rng.randint(0, 1000), self._fault)
        self.time.after(self.rng.randint(8000, 18_000), self._leave_a_kept_room)
        self._run_until(FAULTS_FOR_MS)
        self.healed = True
        self._run_until(FAULTS_FOR_MS + 4000)
        while unfinished := self._unfinished_games():
            assert self.time.now_ms < MUST_FINISH_BY_MS, "a game never finished"
            # A game waits while nobody is there, so someone comes back to any that is deserted.
            occupied = {live.code for live in self.live_rooms() if live.room.is_occupied()}
            for room in unfinished:
                if room.code not in occupied:
                    self._look_in_on(room)
            self._run_until(self.time.now_ms + 3000)
        for _ in range(20):  # Someone's late return may have just changed it.
            if self._browser.is_up_to_date():
                return
            self._run_until(self.time.now_ms + 1000)
        raise AssertionError("the list is stale")

    def _run_until(self, until_ms):
        while self.time.now_ms < until_ms:
            try:
                self.time.step()
            except Killed:
                self._kill()

    def _start(self):
        self.checks = Checks(self)
        self.disk = Disk(self.checks.stored, self.past)
        self._start_server()

    def _database(self):
        return self.disk.cache

    def _stored_rooms(self):
        return map(decode, self.disk.synced.values())

    def _unfinished_games(self):
        rooms = self._stored_rooms()
        # A room that everyone has left, or that nobody can get into, just expires.
        games = [room for room in rooms if room.host and room.phase == "playing"]
        return [room for room in games if not room.locked or self._tokens_for(room)]

    def _tokens_for(self, room):
        people = [member for member in room.members if member.is_person]
        joined = filter(None, (player.session.joined for player in self.players))
        return [j.token for j in joined if regaining.holder(room, tokens.hashed(j.token)) in people]

    def _look_in_on(self, room):
        if room.locked:
            self._arrive(commands.Resume(room.code, self._tokens_for(room)[0]))
        else:
            hello = commands.Join(room.code, self._new_name(), True, room_pass=room.room_pass)
            self._arrive(hello)

    def _fault(self):
        if self.healed:
            return
        fault = self.rng.choice(["drop", *self.faults_to_choose])
        self.faults[fault] += 1
        self._cause(fault)
        self.time.after(self.rng.randint(200, 3000), self._fault)

    def _cause(self, fault):
        someone, now_ms = self.rng.choice(self.players), self.time.now_ms
        match fault:
            case "drop" if someone.link:
                someone.link.reset()
            case "silence" if someone.link:
                someone.link.go_silent()
            case "take_over" if joined := someone.session.joined:
                self._arrive(commands.Resume(joined.room, joined.token))
            case "latecomer":
                self._latecomer()
            case "long_absence" | "regain" if code := self._some_code():
                self._desert(code, for_a_day=fault == "long_absence")
            case "deletion" if someone.session.status == "connected":
                self.past.may_go.add(someone.session.view.room)
                someone.session.send(commands.DeleteRoom())
            case "kill":
                self._kill()
            case "power_cut":
                self._kill()
                self.disk.cut_power()
            case "kill_after_write":
                self._kill_is_due = True
            case "slow_storage":
                self._slow_until_ms = now_ms + self.rng.randint(500, 3000)
            case "full_disk" | "silent_saves" | "unreachable_storage":
                only = self.rng.choice([None, self._some_code()])
                self._trouble = fault.partition("_")[0], only, now_ms + self.rng.randint(100, 3000)

    def _bring_a_friend(self, host):
        if joined := host.session.joined:
            self._arrive(commands.Join(joined.room, self._new_name()))
        elif not self.healed:
            self.time.after(50, self._bring_a_friend, host)

    def _leave_a_kept_room(self):
        if kept := [code for code, room in self.past.rooms.items() if room.is_kept]:
            self._desert(self.rng.choice(kept), for_a_day=True)

    def _desert(self, code, for_a_day):
        """Everyone goes. One who has lost their token comes back first, with the pass."""
        away_ms = SWEEP_EVERY_MS + 2000 if for_a_day else 2000
        there = [p for p in self.players if p.session.joined and p.session.joined.room == code]
        for player in there:
            player.stay_away(away_ms)
        if for_a_day:
            ageing = f"UPDATE meta SET clock_ms = clock_ms + {2 * UNFINISHED_GAME_MS}"
            for after_ms in (1500, 5000, 9000):  # Nothing expires in a server's first minutes.
                self.time.after(after_ms, lambda: self._database().execute(ageing))
        if there and (room := self.past.rooms.get(code)):
            joined = self.rng.choice(there).session.joined
            name = joined.view.member(joined.player).name
            hello = commands.Join(code, name, if_away="tell", room_pass=room.state.room_pass)
            self.time.after(away_ms - 300, self._arrive, hello)

    def _some_code(self):
        joined = [player.session.joined for player in self.players if player.session.joined]
        return self.rng.choice(joined).room if joined else None

    def _new_name(self):
        return f"P{len(self.players)}"

    def _latecomer(self):
        hello = commands.QuickMatch(self._new_name(), self.rng.choice(["classic", "speed"]))
        if (code := self._some_code()) and self.rng.random() < 0.8:
            hello = commands.Join(code, self._new_name(), watch=self.rng.random() < 0.15)
            hello = replace(hello, screen=self.rng.random() < 0.1)
        self._arrive(hello, attentive=self.rng.random() < 0.8)

    def _arrive(self, hello, attentive=True):
        if not isinstance(hello, commands.Resume):
            hello = replace(hello, key=self.rng.randbytes(8).hex())
        self.players.append(Player(self, hello, attentive))

    def _kill(self):
        if self.router:
            self.router = self.driver = None
            self._loop.is_dead = True
            for client in (*self.players, self._browser):
                if client.link:
                    client.link.reset()
            self.time.after(self.rng.randint(10, 2500), self._start_server)

    def _start_server(self):
        self._loop = ServerLoop(self.time, self.rng)
        storage = SlowStorage(self, self._loop)
        monitor, entropy = StrictMonitor(), self.rng.randbytes
        rooms = Registry(Quotas(), storage, monitor, entropy, self.time.unix_s, self.time.now_ms)
        for queue in rooms.queues if self._is_busy else ():
            queue.share = 1
        self.router = Router(rooms)
        self.driver = Driver(
            self.router, self._loop, lambda: self.time.now_ms, lambda: None, self.checks.end_of_turn
        )


def run_seeds(seeds):
    faults = Counter()
    for seed in seeds:
        try:
            (simulation := Simulation(seed)).run()
        except Exception as error:
            again = f"python -m tests.simulation.sim {seed} 1"
            raise AssertionError(f"seed {seed}: {error!r}; again with: {again}") from error
        faults += simulation.faults + simulation.past.seen
    return faults


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(f"{count} seeds passed, through {dict(run_seeds(range(first, first + count)))}")
