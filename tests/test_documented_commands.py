"""Every command and example in the docs is run, or failing that at least checked."""

import re
import shlex
import subprocess
from itertools import dropwhile
from pathlib import Path

import pytest
import typer

from tests.support.live import WAR
from war_cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")]
TEXT = "".join(page.read_text(encoding="utf-8") for page in PAGES)
LINES = [
    line for block in re.findall(r"```sh\n(.*?)```", TEXT, re.S) for line in block.splitlines()
]
# These listen on a fixed port, or need people or a server, so only their arguments are checked.
STAYS_RUNNING = re.compile(r"war (serve|admin|migrate|host(?!.*</dev/null))|make play")


def words_of(line):
    return shlex.split(line, comments=True)


def in_a_shell(line, folder):
    line = re.sub(r"^war", shlex.join(WAR), line)
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=folder, capture_output=True)


@pytest.mark.parametrize("line", [line for line in LINES if STAYS_RUNNING.match(line)])
def test_a_command_that_stays_running_takes_its_arguments(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, name, *arguments = words_of(line)
    if name == "play":
        name, arguments = "host", "".join(arguments).removeprefix("ARGS=").split()
    for pem in (word for word in arguments if word.endswith(".pem")):
        Path(pem).touch()
    command = typer.main.get_command(app).commands[name]
    if name == "admin":
        command = command.commands[arguments.pop(0)]
    assert command.make_context(name, arguments).args == []


@pytest.mark.parametrize(
    "line", [line for line in LINES if line.startswith("war ") and not STAYS_RUNNING.match(line)]
)
def test_a_command_that_ends_by_itself_works(line, tmp_path):
    result = in_a_shell(line, tmp_path)
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout


def test_every_other_command_names_something_that_is_there():
    makefile = (ROOT / "Makefile").read_text()
    for line in LINES:
        match [*dropwhile(lambda word: "=" in word, words_of(line))]:
            case ["make", target, *_]:
                assert f"\n{target}:" in makefile
            case ["uv", "run", "pytest", *rest]:
                assert all((ROOT / word).exists() for word in rest if word.startswith("tests/"))
            case ["uv", "run", *rest]:
                program = rest[rest.index("python") + 1 :]
                path = ROOT / (program[1].replace(".", "/") if program[0] == "-m" else program[0])
                assert path.with_suffix(".py").exists() or (path / "__main__.py").exists()
            case [program, *_]:
                assert program in ("war", "pg_dump", "pg_restore", "cloudflared", "docker")
