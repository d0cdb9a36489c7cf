import re
from pathlib import Path

from tests.support.world import World
from war_protocol import events
from war_protocol.version import VERSION


def test_the_changelog_begins_with_this_version():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (\d.*)", changelog, re.M)[0] == VERSION


def test_whoever_joins_is_told_the_version():
    ann, _ = World().lobby()
    assert ann.seen(events.Joined)[0].version == VERSION
