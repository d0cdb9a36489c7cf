import os
import random
import signal
import time
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import tools.postgres
from tests.support import pseudo_language
from tests.support.browser import required
from tests.support.live import Clock, LiveServer
from tests.support.relay import relay_to
from tests.support.world import World
from war_client import language, language_choice
from war_protocol.language import ENGLISH

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

os.environ["LANGUAGE"] = "en"  # It outranks the rest of the developer's locale.

# A run under nohup or in the background ignores these, and so would every `war` that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
for name in {"SIGHUP", "SIGTSTP"} & signal.Signals.__members__.keys():
    signal.signal(signal.Signals[name], signal.SIG_DFL)


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads the user's settings, touches their folders, or goes beyond loopback."""
    for name in list(os.environ):
        if name.startswith("WAR_") or name in ("PORT", "NO_COLOR", "COLORFGBG"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WAR_BIND", "127.0.0.1")
    monkeypatch.setenv("WAR_DISCOVERY", "0")
    language.use(ENGLISH)


@pytest.fixture(autouse=True)
def same_deals(request, monkeypatch):
    """A server in this process deals alike in every run of a test, so none fails by chance."""
    entropy = random.Random(request.node.name).randbytes
    monkeypatch.setattr("war_server.parts.secrets", SimpleNamespace(token_bytes=entropy))


@pytest.fixture(scope="session")
def pseudo_folder(tmp_path_factory):
    return pseudo_language.write(tmp_path_factory.mktemp("locales")).parent


@pytest.fixture
def pseudo(own_home, pseudo_folder, monkeypatch):
    """Servers offer the pseudo-language, and terminals speak it: in this process or another."""
    monkeypatch.setenv("WAR_LOCALES", str(pseudo_folder))
    monkeypatch.setenv("WAR_LANG", pseudo_language.TAG)
    language.use(language_choice.choose(pseudo_language.TAG))


@pytest.fixture
def world():
    return World()


@pytest.fixture
def clock(monkeypatch):
    """Server and client both read `time.monotonic_ns`; the event loop does not."""
    clock = Clock()
    monkeypatch.setattr(time, "monotonic_ns", clock.read_ns)
    return clock


@pytest.fixture
async def start_server(tmp_path, clock):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            server = LiveServer(clock, **{"data": tmp_path / "server", **settings})
            stack.push_async_callback(server.close)
            return await server.start()

        yield start


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
async def relay(server):
    async with relay_to(server) as relay:
        yield relay


@pytest.fixture(scope="session")
def postgres():
    required(tools.postgres.programs(), "PostgreSQL's server (Debian's package postgresql)")
    with tools.postgres.Postgres(fsync="off") as running:
        yield running


@pytest.fixture
def database(postgres):
    return postgres.new_database()
