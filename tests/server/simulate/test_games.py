from statistics import fmean, median, stdev

import pytest

from war_protocol.rules import Rules
from war_server.simulate import play_games


@pytest.mark.parametrize(
    ("players", "rules", "mean_rounds", "wars_a_round"),
    [
        (2, Rules(), 280, 17.7 / 280),
        (2, Rules(short_war="lose"), 235, 14.7 / 235),
        (2, Rules(face_down=1), 468, 29.3 / 468),
        (4, Rules(), 306, 21.9 / 306),
        (8, Rules(), 303, 22.6 / 303),
    ],
)
def test_games_are_as_long_as_an_independent_model_says(players, rules, mean_rounds, wars_a_round):
    outcomes = list(play_games(rules, players, 400, seed=5))
    rounds = [outcome.rounds for outcome in outcomes]
    assert abs(fmean(rounds) - mean_rounds) < 3 * stdev(rounds) / len(rounds) ** 0.5
    assert sum(o.wars for o in outcomes) / sum(rounds) == pytest.approx(wars_a_round, rel=0.04)


def test_an_unshuffled_game_that_repeats_is_endless():
    piles = [["AS", "2S"], ["2H", "AH"]]
    (outcome,) = play_games(Rules(face_down=0), 2, 1, 0, [["3S", "2S"], ["2H", "3H"]], "seat_order")
    assert (outcome.reason, outcome.winners) == ("endless", [])
    (limited,) = play_games(Rules(round_limit=50), 2, 1, 0, piles, "seat_order")
    assert (limited.reason, limited.rounds) == ("round_limit", 50)


def test_party_lasts_about_three_minutes_and_nobody_is_out():
    outcomes = list(play_games(Rules.preset("party"), 8, 200, seed=1))
    assert 160 < median(outcome.seconds for outcome in outcomes) < 200
    assert fmean(outcome.still_in for outcome in outcomes) > 7.5


@pytest.mark.parametrize(
    ("players", "rules", "pickup", "limit_s"),
    [
        (2, Rules(time_limit_s=60), "shuffled", 60),
        (2, Rules(time_limit_s=60, comeback=True), "shuffled", 60),
        (2, Rules(time_limit_s=60), "seat_order", 60),
        (32, Rules(), "shuffled", 600),
    ],
)
def test_the_assumed_pace_ends_a_game_at_any_time_limit(players, rules, pickup, limit_s):
    (outcome,) = play_games(rules, players, 1, seed=1, pickup=pickup)
    assert outcome.reason == "time_limit"
    assert limit_s <= outcome.seconds < limit_s + 10


@pytest.mark.parametrize(
    ("players", "rules", "rounds_and_wars"),
    [
        (2, Rules(), [(686, 33), (116, 11), (390, 23)]),
        (8, Rules(short_war="lose"), [(42, 5), (511, 25), (62, 10)]),
        (32, Rules.preset("party"), [(50, 46), (50, 37), (50, 46)]),
    ],
)
def test_a_seed_plays_the_games_that_it_always_has(players, rules, rounds_and_wars):
    assert [(o.rounds, o.wars) for o in play_games(rules, players, 3, seed=1)] == rounds_and_wars
