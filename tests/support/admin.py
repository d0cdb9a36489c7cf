"""The `war` command on a thread of this process, which is quicker than a process of its own."""

import asyncio
import json
import sys

from war_cli.main import main


class Operator:
    def __init__(self, where, monkeypatch, capsys):
        self.where, self._monkeypatch, self._capsys = where, monkeypatch, capsys

    async def war(self, *arguments):
        def run():
            try:
                main()
            except SystemExit as exit:
                return exit.code or 0

        self._monkeypatch.setattr(sys, "argv", ["war", *map(str, arguments)])
        self._capsys.readouterr()
        return await asyncio.to_thread(run), *self._capsys.readouterr()

    async def does(self, *arguments):
        status, out, err = await self.war("admin", *arguments, *self.where)
        assert (status, err) == (0, "")
        return out

    async def reads(self, *arguments):
        return json.loads(await self.does(*arguments, "--json"))

    async def is_refused(self, *arguments):
        status, out, err = await self.war("admin", *arguments, *self.where)
        assert status in (1, 2)
        assert (out, err.count("\n")) == ("", 1)
        assert "fault of its own" not in err
        return err
