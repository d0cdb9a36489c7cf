"""The Dockerfile's command, variables and health check, and the systemd unit in the docs."""

import configparser
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import trustme

import war_client
from tests.support.browser import required
from tests.support.processes import running, war

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are for Linux")

ROOT = Path(__file__).parents[1]
LAST_STAGE = (ROOT / "Dockerfile").read_text(encoding="utf-8").rpartition("\nFROM ")[2]
IMAGE = dict(re.findall(r"^([A-Z]+) (.*)", LAST_STAGE.replace("\\\n", ""), re.M))
COMMAND = json.loads(IMAGE["ENTRYPOINT"]) + json.loads(IMAGE["CMD"])
VARIABLES = dict(pair.split("=") for pair in IMAGE["ENV"].split())
SCRIPTS = Path(sys.executable).parent


@pytest.fixture
def environment(tmp_path):
    """The image's, with its paths under a folder, and on loopback alone."""
    required(shutil.which("curl"), "curl")
    moved = {name: re.sub("^/", f"{tmp_path}/", value) for name, value in VARIABLES.items()}
    (tmp_path / "dev" / "shm").mkdir(parents=True)
    return moved | {"PATH": f"{SCRIPTS}:{os.environ['PATH']}", "WAR_BIND": "127.0.0.1"}


@asynccontextmanager
async def container(environment, *flags):
    async with running(*flags, program=COMMAND, env=environment) as server:
        server.url = (await server.read_until(r"Listening on (\S+)"))[1]
        yield server


async def execute(environment, line):
    async with running(program=["sh", "-c", line], env=environment) as process:
        return await process.finish(), process.output


async def is_healthy(environment):
    status, _ = await execute(environment, IMAGE["HEALTHCHECK"].partition("CMD ")[2])
    return {0: True, 1: False}[status]


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
async def test_it_serves_answers_its_operator_and_keeps_a_room(environment, request, store):
    with socket.create_server(("127.0.0.1", 0)) as free:
        environment["PORT"] = str(free.getsockname()[1])
    environment["http_proxy"] = "http://127.0.0.1:1"  # Docker hands on its user's.
    if store == "postgresql":
        environment["WAR_DATABASE"] = request.getfixturevalue("database")
    assert not await is_healthy(environment)
    async with container(environment) as server:
        assert server.url.endswith(f":{environment['PORT']}")
        assert await is_healthy(environment)
        async with await war_client.create(server.url, "Ann") as ann:
            server.process.terminate()
            assert await server.finish() == 0
    assert not await is_healthy(environment)
    async with container(environment):
        assert ann.view.room in (await execute(environment, "war admin rooms"))[1]


async def test_the_health_check_follows_flags_and_tls(environment, tmp_path):
    pair = trustme.CA().issue_cert("example.com").private_key_and_cert_chain_pem
    pair.write_to_path(pem := tmp_path / "pem")
    async with container(environment, "--port", 0, "--bind", "127.0.0.2", "--cert", pem):
        assert await is_healthy(environment)


def test_as_process_1_it_heeds_a_stop_that_comes_while_it_imports():
    script = (
        "import os, sys, types, war_cli.__main__ as start\n"
        "sys.modules['war_cli.main'] = types.SimpleNamespace(main=lambda: os.kill(1, 15))\n"
        "assert os.getpid() == 1\n"
        "start.run()"
    )
    alone = [required(shutil.which("unshare"), "unshare"), "--map-root-user", "--pid", "--fork"]
    assert subprocess.run([*alone, sys.executable, "-c", script]).returncode == 143


def test_a_url_file_that_cannot_be_written_stops_the_start(tmp_path):
    result = war("serve", "--port", "0", "--url-file", tmp_path / "none" / "url")
    assert (result.returncode, result.stderr.count("see --url-file")) == (1, 1)


def test_the_data_is_on_the_volume_and_the_user_is_not_root():
    assert VARIABLES["WAR_DATA"] == IMAGE["VOLUME"]
    assert int(IMAGE["USER"].partition(":")[0]) > 0


def test_every_package_is_let_into_the_build():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    let_in = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(encoding="utf-8"), re.M)
    assert {*let_in} == {*packages, "pyproject.toml", "uv.lock", project["project"]["readme"]}


def test_the_unit_is_sound_and_outlasts_a_late_database(tmp_path):
    analyze = required(shutil.which("systemd-analyze"), "systemd-analyze")
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    (text,) = re.findall(r"```ini\n(.*?)```", page, re.S)
    (file := tmp_path / "war.service").write_text(text.replace("/opt/war/bin", str(SCRIPTS)))
    checked = subprocess.run([analyze, "verify", file], capture_output=True, text=True)
    assert (checked.returncode, re.findall(r".*war\.service.*", checked.stderr)) == (0, [])

    unit = configparser.ConfigParser(strict=False)
    unit.read_string(text)
    assert (unit["Unit"]["StartLimitIntervalSec"], unit["Service"]["Restart"]) == ("0", "always")
    for_good = int(unit["Service"]["RestartPreventExitStatus"])
    assert war("serve", "--port", "x").returncode == for_good
    assert war("serve", "--database", "postgresql://127.0.0.1:1/war").returncode == 1 != for_good
