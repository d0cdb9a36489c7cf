import pytest

from war_protocol.rules import ALLOWED, Limits, Rules


@pytest.mark.parametrize(
    ("rules", "players", "limits"),
    [
        (Rules(), 8, Limits(1, None, None)),
        (Rules(), 9, Limits(2, None, 600)),
        (Rules(), 32, Limits(4, None, 600)),
        (Rules(decks=1), 32, Limits(1, None, None)),
        (Rules(round_limit=5), 32, Limits(4, 5, None)),
        (Rules(scoring="points"), 32, Limits(4, 26, None)),
        (Rules(scoring="points", time_limit_s=60), 2, Limits(1, None, 60)),
    ],
)
def test_default_limits(rules, players, limits):
    assert rules.limits(players) == limits


def test_every_option_can_be_explained():
    assert tuple(ALLOWED) == Rules.__struct_fields__
