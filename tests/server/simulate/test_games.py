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


def test_with_comebacks_and_only_a_time_limit_the_assumed_pace_ends_a_game():
    (outcome,) = play_games(Rules(comeback=True, time_limit_s=60), 2, 1, seed=1)
    assert outcome.reason == "time_limit"
    assert 60 <= outcome.seconds < 70
