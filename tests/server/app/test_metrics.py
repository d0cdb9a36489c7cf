import asyncio
import socket
import time
from urllib.request import ProxyHandler, build_opener

from tests.support.admin import Operator
from tests.support.live import flip_to_the_end
from war_protocol.rules import Rules
from war_protocol.version import VERSION


async def scrape(server):
    url = f"http://127.0.0.1:{server.config.metrics_port}/metrics"
    text = await asyncio.to_thread(lambda: build_opener(ProxyHandler({})).open(url).read().decode())
    samples = (line.rpartition(" ") for line in text.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, _, value in samples}


async def test_metrics_show_a_drain_the_games_the_version_and_the_last_backup(
    start_server, tmp_path, monkeypatch, capsys
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = await start_server(metrics_port=port)
    operator = Operator(["--data", server.config.data], monkeypatch, capsys)
    names = "war_ready", "war_draining", "war_games", "war_games_finished_total"
    players = await server.table(2, Rules(round_limit=3))
    before = await scrape(server)
    assert [before[name] for name in names] == [1, 0, 1, 0]
    assert before[f'war_build_info{{version="{VERSION}"}}'] == 1
    assert before["war_last_backup_timestamp_seconds"] == 0

    await operator.does("drain")
    await asyncio.gather(*map(flip_to_the_end, players))
    after = await scrape(server)
    assert [after[name] for name in names] == [0, 1, 0, 1]
    assert (await server.http("GET /readyz"))[0] == 200  # Players still have to get back in.

    await operator.does("backup", tmp_path / "backup")
    await server.stop()
    await server.start()
    assert 0 <= time.time() - (await scrape(server))["war_last_backup_timestamp_seconds"] < 60
