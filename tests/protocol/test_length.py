from statistics import median

import pytest

from tests.support.race import Evening, Person
from war_client.presenter.advice import likely_length
from war_protocol.language import ENGLISH
from war_protocol.length import likely_seconds
from war_protocol.rules import Rules
from war_server.simulate import play_games


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, Rules()),
        (8, Rules()),
        (4, Rules(face_down=0)),
        (3, Rules(scoring="points")),
        (8, Rules.preset("party")),
        (32, Rules.preset("party")),
        (32, Rules(round_limit=50)),
    ],
)
def test_a_classic_estimate_is_within_a_quarter_of_simulated_games(players, rules):
    games = play_games(rules, players, 20 if rules.round_limit else 150, seed=1)
    simulated = median(game.seconds for game in games)
    assert likely_seconds(rules, players) == pytest.approx(simulated, rel=0.25)


def test_so_is_that_of_a_race():
    rules = Rules(mode="speed", round_limit=50)
    simulated = median(Evening(seed, rules, [Person(5)] * 3).race() for seed in range(9))
    assert likely_seconds(rules, 3) == pytest.approx(simulated, rel=0.25)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({}, "about 7 minutes"),
        ({"round_limit": 10}, "under a minute"),
        ({"round_limit": 26, "ask_higher": True}, "about 3 minutes"),
        ({"mode": "speed"}, "about a minute"),
        ({"comeback": True, "time_limit_s": 90}, "a minute and a half"),
        ({"decks": 4, "face_down": 0, "round_limit": 100_000}, "hours"),
    ],
)
def test_it_is_said_roughly(world, rules, said):
    (ann,) = world.lobby(1, **rules)
    assert ENGLISH.say(likely_length(ann.view)) == f"A game is likely to take {said}."
