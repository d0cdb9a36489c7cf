"""The programs in `examples` and in `docs/library.md` work. pytest collects the tests there."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = [path.read_text(encoding="utf-8") for path in ROOT.glob("examples/*.py")]
PAGE = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
PROGRAMS = [
    block
    for block in re.findall(r"```python\n(.*?)```", PAGE, re.S)
    if not any(block in example for example in EXAMPLES)
]
OUTPUTS = [
    r"Cards: \{'Ann': \d+, '.+': \d+\}\n",
    r"Refused: War needs two players.*\n(\d \[\d+, \d+\]\n){5}",
]


def python(*arguments):
    done = subprocess.run(
        [sys.executable, "-W", "error", *arguments], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    ("program", "output"), [*zip(PROGRAMS, OUTPUTS, strict=True)], ids=["first", "events"]
)
def test_code_on_the_page_that_is_not_from_an_example_runs(program, output):
    assert re.fullmatch(output, python("-c", program))


def test_the_league_saves_its_games(tmp_path):
    python(ROOT / "examples" / "league.py", tmp_path / "results.json")
    games = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    assert [game["game"] for game in games] == [1, 2, 3, 4, 5]
    for game in games:
        assert sum(game["cards"].values()) == 52
        assert {game["cards"][name] for name in game["winners"]} == {max(game["cards"].values())}
