"""Most of a command's start is imports, so each leaves out the slow ones that it does not use."""

import subprocess
import sys

import pytest

SLOW = {
    "asyncio", "asyncpg", "confusable_homoglyphs", "filelock", "h11", "prometheus_client", "psutil",
    "pydantic", "segno", "textual", "uvloop", "websockets", "werkzeug", "zeroconf",
}  # fmt: skip
CLIENT = {"asyncio", "filelock", "websockets"}


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("--help", set()),
        ("host --help", set()),
        ("simulate --games 1", set()),
        ("admin bans", {"asyncio"}),
        ("admin restore nothing", {"filelock"}),
        ("history BCDFG", CLIENT),
        ("join --plain --no-discovery --name Ann BCDFG", CLIENT),
    ],
)
def test_a_command_imports_only_what_it_uses(command, needed, tmp_path, monkeypatch):
    monkeypatch.setenv("WAR_DATA", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    python = [sys.executable, "-X", "importtime", "-m", "war_cli"]
    report = subprocess.run([*python, *command.split()], capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert imported & (SLOW | {"typer"}) == needed | {"typer"}
