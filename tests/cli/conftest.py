"""Plain mode in this process, to be quick."""

import asyncio
import os
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from tests.support.live import until
from war_cli.main import main
from war_client.plain.game import PlainGame
from war_client.room_connector import RoomConnector
from war_client.saved_state import Hosting, SavedState


class Plain:
    def __init__(self, participant):
        self.client, self.lines = participant.client, []
        keyboard = SimpleNamespace(listen=self._listen, set_racing=lambda _: None)
        self.task = asyncio.create_task(
            PlainGame(participant, self.lines.append, keyboard, False).run()
        )

    def _listen(self, on_text):
        self.type = on_text

    async def says(self, text):
        await until(lambda: text in "\n".join(self.lines), timeout_s=5)


@pytest.fixture
def connector(tmp_path):
    return RoomConnector(SavedState(tmp_path / "memory"), Hosting("", None, None), None)


@pytest.fixture
async def join(connector, monkeypatch):
    monkeypatch.setattr("war_client.backoff.RETRY_DELAYS_MS", (1,))
    joined = []

    async def join(invite, beside=None):
        connector.second_name = beside
        joined.append(Plain(await connector.join(invite, "Bo")))
        await joined[-1].says("Type help")
        return joined[-1]

    yield join
    for plain in joined:
        plain.task.cancel()
    await asyncio.gather(*(plain.task for plain in joined), return_exceptions=True)


@pytest.fixture
def call(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["war", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return call


@pytest.fixture
def configured(call, monkeypatch):
    """What `war serve` would run with, or else the line with which the command is refused."""
    configs = []
    monkeypatch.setattr("war_server.logs.send_logs_to", lambda *_, **__: None)
    monkeypatch.setattr("war_server.app.process.serve_until_signalled", configs.append)
    monkeypatch.setattr("war_server.app.process.run", lambda _: None)

    def configured(command="serve", **variables):
        with mock.patch.dict(os.environ, variables):
            status, _, err = call(*command.split())
        assert (status, err.count("\n")) in ((0, 0), (2, 1)), err
        return err if status else configs.pop()

    return configured
