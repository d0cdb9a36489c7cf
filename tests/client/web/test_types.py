"""The page's type checker knows the protocol."""

import shutil
import subprocess
from pathlib import Path

from tests.support.browser import required
from tools import page_types

ROOT = Path(__file__).parents[3]
TYPOS = [
    ("presenter/news.js", "event.draining", "event.drainig"),
    ("core/reducer.js", "event.cards", "event.pot"),  # A field of another event.
    ("screens/commentary.js", 'type === "started"', 'type === "startde"'),
    ("screens/lobby.js", 'type: "want_rematch", on:', 'type: "want_rematch", onn:'),
    ("widgets/handicaps.js", '"even_out" }', '"even_up" }'),
    ("screens/front_page.js", "flip_timeout_s", "flip_timeout"),
    ("widgets/seat.js", "rules.scoring", "rules.scorring"),
    ("widgets/notices.js", "view.seat_requests", "view.seat_request"),
]


def test_the_generated_types_are_current():
    stored = page_types.TARGET.read_text(encoding="utf-8")
    assert stored == page_types.declarations(), "Run `make generate`."


def test_a_mistyped_field_of_an_event_a_command_or_the_view_fails_the_check(tmp_path):
    tsc = required(shutil.which("tsc", path=ROOT / "node_modules/.bin"), "`npm ci`")
    page = shutil.copytree(ROOT / "client/war_web", tmp_path / "war_web")
    shutil.copy(ROOT / "client/jsconfig.json", tmp_path)
    for script, right, wrong in TYPOS:
        source = (page / script).read_text(encoding="utf-8")
        assert right in source
        (page / script).write_text(source.replace(right, wrong), encoding="utf-8")
    check = subprocess.run(
        [tsc, "-p", "jsconfig.json"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    faulted = {line.partition("(")[0] for line in check.stdout.splitlines() if ": error" in line}
    assert faulted == {f"war_web/{script}" for script, _, _ in TYPOS}
