"""Variables as env files, Windows, Docker and Kubernetes hand them over."""

from pathlib import Path

import pytest
import typer

from war_cli.main import app

LINK = "tcp://10.0.0.7:8765"
KUBERNETES = {
    "WAR_PORT": LINK, "WAR_PORT_8765_TCP": LINK, "WAR_SERVICE_HOST": "10.0.0.7",
    "WAR_SERVICE_PORT": "80", "WAR_METRICS_PORT": LINK, "WAR_LINK_PORT": LINK,
}  # fmt: skip
SETTINGS = {
    "PORT": "8871", "WAR_BIND": "::1", "WAR_PUBLIC_URL": "https://example.com/war",
    "WAR_TRUSTED_PROXY": "10.0.0.1, 10.1.0.0/16", "WAR_ALLOW_ORIGIN": "*", "WAR_MAX_ROOMS": "7",
    "WAR_PUBLIC_CHAT": "0", "WAR_LOG_FORMAT": "json", "WAR_DATABASE": "postgresql://db/war",
    "WAR_ADVERTISE": "node-1", "WAR_METRICS_BIND": "::1", "WAR_METRICS_PORT": "9100",
}  # fmt: skip


@pytest.mark.parametrize(
    ("command", "variables", "port"),
    [
        ("serve", {"PORT": "1001"}, 1001),
        ("serve", {"PORT": "1001", "WAR_PORT": "1002"}, 1002),
        ("serve --port 1003", {"PORT": "x", "WAR_PORT": "x"}, 1003),
        ("--port 0 serve", {"PORT": "1001", "WAR_PORT": "1002"}, 0),
        ("--port 1004 serve --port 1003", {}, 1003),
        ("serve", KUBERNETES, 8765),
        ("serve", KUBERNETES | {"PORT": "1001"}, 1001),
    ],
)
def test_the_port_is_the_flag_or_else_war_port_or_else_port(configured, command, variables, port):
    config = configured(command, **variables)
    assert (config.port, config.metrics_port) == (port, None)


@pytest.mark.parametrize("form", ["{}\r", " {} ", '"{}"', "'{}'\r", "{}\n", "\ufeff{}"])
def test_quotes_and_padding_change_nothing(configured, form):
    plain = configured(**SETTINGS)
    assert (plain.port, plain.public_chat, len(plain.trusted_proxies)) == (8871, False, 2)
    assert configured(**{name: form.format(value) for name, value in SETTINGS.items()}) == plain


@pytest.mark.parametrize("blank", ["", " ", "\r", '""'])
def test_a_blank_variable_is_not_set(configured, blank):
    assert configured(**dict.fromkeys(SETTINGS, blank)) == configured()


@pytest.mark.parametrize("name", ["\ufeffWAR_DATA", "WAR_DATA "])
def test_a_name_may_have_a_byte_order_mark_or_a_space(configured, tmp_path, name):
    assert configured(**{name: str(tmp_path)}).data == tmp_path


def test_a_command_reads_only_the_variables_that_it_needs(call, monkeypatch):
    for option in typer.main.get_command(app).commands["host"].params:
        if option.envvar:
            monkeypatch.setenv(option.envvar, 'a "slip')
    for command in ("--version", "--help", "simulate --games 1", "admin"):
        assert call(*command.split())[0] == 0
    assert "WAR_DATA" in call("admin", "status")[2]
    assert "env var" in call()[2]
    assert "No War server is running" in call("admin", "status", "--data", ".")[2]
    assert "No War server is running" in call("--data", ".", "admin", "status")[2]


def test_a_folder_before_the_command_outranks_the_variable(configured):
    assert configured("--data . serve", WAR_DATA="/elsewhere").data == Path.cwd()


def test_a_folder_that_is_typed_is_not_passed_over_for_a_variable(configured):
    assert "WAR_DATABASE" in configured("serve --data .", WAR_DATABASE="postgresql://db/war")


def test_going_online_outranks_variables_that_say_otherwise(call, monkeypatch):
    rooms = []
    monkeypatch.setattr("war_cli.launch.Launcher.host", lambda _, *args: rooms.append(args[1]))
    monkeypatch.setenv("WAR_SERVER", "http://127.0.0.1:1")
    monkeypatch.setenv("WAR_PUBLIC_URL", "http://127.0.0.1:1")
    assert call("host", "--online")[0] == call("host")[0] == 0
    assert [room.server for room in rooms] == [None, "http://127.0.0.1:1"]


def test_a_number_with_a_slip_is_refused_in_plain_words(configured):
    assert "WAR_PORT or PORT): '80 # web' is not a whole number" in configured(PORT="80 # web")


def test_only_a_name_that_is_nearly_the_servers_is_pointed_out(configured, caplog):
    configured(WAR_DATA_DIR="/data", WAR_LANG="de", **KUBERNETES | SETTINGS)
    assert caplog.messages == ["'WAR_DATA_DIR' is not read. Did you mean WAR_DATA?"]
