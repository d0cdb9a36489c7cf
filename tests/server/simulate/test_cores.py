import multiprocessing
import os
import subprocess
import sys
from contextlib import closing
from itertools import count, islice

import pytest

from war_server.simulate.cores import map_on_cores

SAME_GAMES = """
import multiprocessing, sys
from war_protocol.rules import Rules
from war_server.simulate import cores, play_games

multiprocessing.set_start_method(sys.argv[1])
cores._TRIAL_S = cores._WORTH_A_WORKER_S = 1e-9
job = Rules(round_limit=60, jokers=True), 3, 150, 5
alone = list(play_games(*job))
for workers in 2, 3:
    games = play_games(*job, cores=workers)
    first = [next(games), next(games)]
    assert len(multiprocessing.active_children()) >= 2
    assert [*first, *games] == alone
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_seed_gives_the_same_games_on_any_number_of_cores(method):
    subprocess.run([sys.executable, "-c", SAME_GAMES, method], check=True)


@pytest.fixture
def each_takes_10_ms(monkeypatch):
    monkeypatch.setattr("war_server.simulate.cores.perf_counter", count(0, 0.01).__next__)


def test_a_short_job_stays_in_this_process(each_takes_10_ms):
    assert list(map_on_cores(lambda _: os.getpid(), range(50), 8)) == [os.getpid()] * 50


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_job_of_any_size_is_taken_a_little_at_a_time(each_takes_10_ms):
    with closing(map_on_cores(hex, range(10**15), 2)) as results:
        assert list(islice(results, 100)) == [hex(number) for number in range(100)]
        workers = multiprocessing.active_children()
    assert len(workers) == 2
    assert not any(worker.is_alive() for worker in workers)
