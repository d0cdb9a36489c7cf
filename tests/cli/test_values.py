"""Every path and address is used as it was meant, or refused at the start."""

import os
from ipaddress import ip_network
from unittest import mock

import pytest

from war_protocol import locales


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ('"/data"', "quotation mark"),
        ("'/data'", "apostrophe"),
        ("“/data”", "left double quotation mark"),
        ('/my data" --port 1', "quotation mark"),
        ("/data\r", "carriage return"),
        ("/data\n", "line feed"),
        ("/data ", "space"),
        ("\ufeff/data", "byte order mark"),
        ("\u202a/data", "left-to-right embedding"),
        ("/data # games", "a comment"),
        ("$HOME/war", "not expanded"),
        ("/srv/$(POD_NAME)", "not expanded"),
        ("%APPDATA%/war", "not expanded"),
        ("~nobody-at-all/war", "unknown user"),
        ("C:/Program Files/Git/data", "a drive of Windows"),
        ("sqlite:///data/war.db", "not a URL"),
    ],
)
@pytest.mark.parametrize("variable", ["WAR_DATA", "WAR_CERT", "WAR_LOCALES"])
def test_a_slip_in_a_path_is_named(configured, variable, given, named):
    refusal = configured(**{variable: given})
    assert variable in refusal
    assert named in refusal


@pytest.mark.parametrize(
    "command", ["", "host", "history KQTZB", "migrate", "admin status", "admin backup copy"]
)
def test_every_command_refuses_such_a_folder(configured, command):
    assert "carriage return" in configured(command, WAR_DATA="/data\r")


def test_so_do_the_files_of_backups(configured):
    for command in ("backup", "restore"):
        assert "quotation mark" in configured(f'admin {command} copy"')


@pytest.mark.parametrize("name", ["Ann's games", "بازی\u200cها", "100% fun", "Room #2/war"])
def test_an_unusual_folder_is_taken(configured, tmp_path, name):
    (tmp_path / "Room #2").mkdir()
    assert configured(WAR_DATA=str(tmp_path / name)).data == tmp_path / name


def test_a_tilde_is_the_home_folder_in_every_path(configured, call, tmp_path):
    for name in ("pair.pem", "eo.po"):
        (tmp_path / name).touch()
    paths = {"WAR_DATA": "~/war", "WAR_CERT": "~/pair.pem", "WAR_KEY": "~/pair.pem"}
    with mock.patch.dict(os.environ, HOME=str(tmp_path), WAR_LOCALES="~"):
        config = configured(**paths)
        call("serve")
        assert "eo" in locales.files()
    assert (config.data, config.cert) == (tmp_path / "war", tmp_path / "pair.pem")
    assert "must be a folder" in configured(WAR_LOCALES=str(tmp_path / "none"))


@pytest.mark.parametrize("variable", ["WAR_BIND", "WAR_METRICS_BIND", "WAR_ADVERTISE"])
@pytest.mark.parametrize(
    "given", ["*", "8765", "010.0.0.1", "0.0.0.0:80", "[::]:80", "$(POD_IP)", "http://a", 'a"']
)
def test_what_is_no_host_is_refused(configured, variable, given):
    assert variable in configured(**{variable: given})


def test_every_interface_is_no_address_for_other_nodes_however_it_is_spelt(configured):
    assert "the one address" in configured(WAR_DATABASE="postgres://db", WAR_ADVERTISE="[::0]")


@pytest.mark.parametrize(
    "given",
    [
        "https://${DOMAIN}/war", "https://example.com/$PREFIX", 'https://example.com/war"',
        "https://*.example.com", "https://example.com\u200b", "https://straße.example",
        "https://a.example;https://b.example", "https://example.com\\war", "example.com",
    ],
)  # fmt: skip
def test_what_is_no_web_address_is_refused(configured, given):
    assert "--public-url" in configured(WAR_PUBLIC_URL=given)
    assert "--allow-origin" in configured(WAR_ALLOW_ORIGIN=given)


def test_addresses_are_kept_as_the_server_will_meet_them(configured):
    config = configured(
        WAR_ALLOW_ORIGIN="HTTPS://bücher.example:8443/,http://[::1]",
        WAR_TRUSTED_PROXY="::ffff:127.0.0.1 [::1]",
        WAR_BIND="[::1]",
    )
    assert config.allowed_origins == ("https://xn--bcher-kva.example:8443", "http://[::1]")
    assert config.trusted_proxies == (ip_network("127.0.0.1"), ip_network("::1"))
    assert config.bind == "::1"
