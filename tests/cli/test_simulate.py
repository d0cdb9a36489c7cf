import csv
import json
import os
import signal
import subprocess
import sys
from statistics import fmean, median

import psutil
import pytest

from tests.support.live import WAR
from war_cli.commands.rule_flags import flag_name
from war_cli.commands.simulate import NOT_SIMULATED
from war_protocol.rules import OPTIONS

ENDLESS = ("--deal", "3S 2S / 2H 3H", "--pickup", "seat_order", "--face-down", "0")


@pytest.fixture
def call(call, monkeypatch):
    monkeypatch.setattr("war_server.simulate.cores.usable_cores", lambda: 1)
    return lambda *arguments: call("simulate", *map(str, arguments))


@pytest.fixture
def simulate(call):
    def simulate(*arguments):
        status, out, err = call(*arguments)
        assert (status, err) == (0, "")
        if "--csv" in arguments:
            return list(csv.DictReader(out.splitlines()))
        return json.loads(out) if "--json" in arguments else out

    return simulate


def test_it_replays_a_deal(simulate):
    deal = "kh 2c 3c 4c 9c / KC, 5♦ 6D 7D TD"
    figures = simulate("--deal", deal, "--pickup", "seat_order", "--seed", 7, "--json")
    assert figures.pop("rules").keys() == OPTIONS.keys()
    assert figures == {
        "games": 1,
        "rounds": {"mean": 1, "median": 1, "p99": 1, "max": 1},
        "wars_mean": 1,
        "cards_laid_mean": 10,
        "wins": [0, 1],
        "shared": 0,
        "reasons": {"all_cards": 1},
        "histogram": [{"min_rounds": 1, "max_rounds": 1, "games": 1}],
        "players": 2,
        "seed": 7,
        "deal": [["KH", "2C", "3C", "4C", "9C"], ["KC", "5D", "6D", "7D", "10D"]],
        "pickup": "seat_order",
        "limits": {"decks": None, "round_limit": None, "time_limit_s": None},
    }


def test_the_seed_that_it_shows_plays_the_same_games(simulate):
    report = simulate("--games", 20, "--players", 9)
    assert report == simulate("--games", 20, "--players", 9, "--seed", report.split()[6])
    for words in ("20 games of 9 players", "rounds  games", "Minutes", "time limit of 600 s"):
        assert words in report


def test_the_rows_add_up_to_the_figures_which_leave_out_endless_games(simulate):
    job = ("--games", 20, "--seed", 3, "--pickup", "seat_order")
    rows, figures = simulate(*job, "--csv"), simulate(*job, "--json")
    assert [(row["game"], row["seed"]) for row in rows] == [(str(n), "3") for n in range(1, 21)]
    ended = [row for row in rows if row["reason"] != "endless"]
    rounds = [int(row["rounds"]) for row in ended]
    assert 0 < len(ended) < figures["games"] == 20
    assert figures["rounds"] == {
        "mean": fmean(rounds),
        "median": median(rounds),
        "p99": max(rounds),
        "max": max(rounds),
    }
    assert figures["wars_mean"] == fmean(int(row["wars"]) for row in ended)
    assert figures["cards_laid_mean"] == fmean(int(row["cards_laid"]) for row in ended)
    assert figures["wins"] == [sum(row["winners"] == seat for row in rows) for seat in "12"]
    for bar in figures["histogram"]:
        assert bar["games"] == sum(bar["min_rounds"] <= n <= bar["max_rounds"] for n in rounds)
    assert sum(bar["games"] for bar in figures["histogram"]) == len(ended)
    report = simulate(*job)
    assert f"{20 - len(ended)} would never end" in report
    assert "nine games in ten" not in report


def test_with_only_endless_games_there_is_no_length(simulate):
    assert simulate(*ENDLESS).splitlines()[1:] == ["It never ends."]
    figures = simulate(*ENDLESS, "--json")
    assert {*figures["rounds"].values(), figures["wars_mean"], figures["cards_laid_mean"]} == {None}
    assert (figures["reasons"], figures["histogram"]) == ({"endless": 1}, [])


def test_small_figures_keep_their_digits(simulate):
    job = ("--round-limit", 1, "--seed", 1)
    report = simulate(*job)
    assert 0.04 < (wars := simulate(*job, "--json")["wars_mean"]) < 0.08
    assert f"Wars      {wars} a game" in report
    assert "about 0.028;" in report


@pytest.mark.parametrize("name", OPTIONS)
def test_every_room_option_changes_the_games_or_is_refused(call, name):
    option, job = OPTIONS[name], ("--games", 5, "--players", 8, "--seed", 1, "--csv")
    value = next(choice for choice in option.choices if choice not in (option.default, None))
    if name == "decks":
        value = 2  # One is what eight players get anyway.
    flag = [flag_name(option)] if option.type is bool else [flag_name(option), value]
    status, out, err = call(*job, *flag)
    if name in (*NOT_SIMULATED, "mode", "max_players"):
        assert (status, out, len(err.splitlines())) == (2, "", 1)
    else:
        assert status == 0
        assert out != call(*job)[1]
    assert (flag[0] in call("--help")[1]) == (name not in (*NOT_SIMULATED, "mode"))


@pytest.mark.parametrize("flags", ["--decks 2", "--jokers", "--players 3", "--json --csv"])
def test_flags_that_contradict_each_other_are_refused(call, flags):
    status, out, err = call("--deal", "AS / KS", *flags.split())
    assert (status, out) == (2, "")
    assert flags.split()[0] in err


def test_a_preset_may_hold_options_that_a_flag_could_not_give(simulate):
    assert simulate("--preset", "first-game", "--games", 1, "--json")["rules"]["ask_higher"]
    assert simulate("--preset", "party", "--deal", "AS 2S / KS 3S", "--json")["games"] == 1


SPAWNING = (
    sys.executable,
    "-c",
    "import multiprocessing as m, war_cli.main as w; m.set_start_method('spawn'); w.main()",
)


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="one core")
@pytest.mark.parametrize("program", [WAR, SPAWNING], ids=["default", "spawn"])
@pytest.mark.parametrize("ending", ["ctrl_c", "head", "kill"])
def test_however_a_long_job_ends_it_leaves_no_worker_and_no_traceback(program, ending):
    with subprocess.Popen(
        [*program, "simulate", "--games", "1000000", "--csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        for _ in range(100):
            assert job.stdout.readline()
        assert len(psutil.Process(job.pid).children()) >= 2
        if ending == "ctrl_c":
            os.killpg(job.pid, signal.SIGINT)
        elif ending == "head":
            job.stdout.close()
        else:
            job.kill()
        errors = job.stderr.read()  # This ends only once every worker has.
    if ending == "kill":
        assert b"Traceback" not in errors
    else:
        assert (job.returncode, errors) == (130 if ending == "ctrl_c" else 0, b"")
