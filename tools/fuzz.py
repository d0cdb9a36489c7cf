"""Coverage-guided fuzzing of the two parsers that read strangers' input.

uv run --with atheris python -m tools.fuzz decoder -max_total_time=600
uv run --with atheris python -m tools.fuzz invite -max_total_time=600
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import atheris  # type: ignore[import-untyped]

with atheris.instrument_imports(include=["war_protocol", "war_client", "ipaddress"]):
    from war_client.failure import Failure
    from war_client.invite import parse_invite, parse_server
    from war_protocol import commands, events
    from war_protocol.codec import CODECS, BadCommand, BadEvents
    from war_protocol.rules import Rules


def decoder(data: bytes) -> None:
    for codec in CODECS.values():
        try:
            command = codec.decode_command(data)
        except BadCommand as refusal:
            codec.encode([events.Error(refusal.code, refusal.message, refusal.command_id)])
            assert refusal.message.isprintable()
        else:
            assert codec.decode_command(codec.encode(command)) == command
        with suppress(BadEvents):
            codec.decode_events(data)


def invite(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    with suppress(Failure):
        for server in parse_server(text) + parse_invite(text).servers:
            parts = urlsplit(server)
            assert parts.hostname and parts.port != 0 and server.isascii() and server.isprintable()


_MESSAGES: list[commands.Command | list[events.Event]] = [
    commands.Create("Ann", Rules(), id=1),
    commands.Join("KQTZB", "Bo", True, id="a"),
    commands.Ping(20),
    commands.AddBot("fast"),
    [events.Flipped(0, [None, "KH"], [1], False), events.Pong({"p1": 3})],
]
TARGETS = {
    "decoder": (decoder, [codec.encode(m) for codec in CODECS.values() for m in _MESSAGES]),
    "invite": (
        invite,
        [b"<http://192.168.1.20:8765/KQTZB?x>", b"[fd00::1%e] kqtzb", b"wss://a.b/c/ws K Q T Z B"],
    ),
}

if __name__ == "__main__":
    target, examples = TARGETS[sys.argv[1]]
    with TemporaryDirectory() as corpus:
        for number, example in enumerate(examples):
            Path(corpus, str(number)).write_bytes(example)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], target)
        atheris.Fuzz()
