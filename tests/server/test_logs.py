import json
import logging

import pytest

from war_server.logs import LINES_PER_MINUTE, RECORD, UNLIMITED, OneLine, Throttle

HOSTILE = "[b]x\n2026-01-01 INFO forged \x1b[2J\u202e"


def record(created=0):
    entry = logging.LogRecord("war", logging.WARNING, "file", 1, "Saw %s", (HOSTILE,), None)
    entry.created = created
    return entry


@pytest.mark.parametrize("as_json", [False, True])
def test_a_strangers_text_stays_on_its_line(as_json):
    line = OneLine(as_json).format(record())
    assert line.isprintable()
    assert "[b]x" in line
    if as_json:
        assert json.loads(line)["message"] == f"Saw {HOSTILE}"


def test_a_prober_cannot_flood_the_log_and_the_gap_is_owned_up_to():
    throttle = Throttle()
    assert sum(throttle.filter(record()) for _ in range(1000)) == LINES_PER_MINUTE
    assert throttle.filter(later := record(created=60))
    assert "990 more like this" in OneLine(False).format(later)


@pytest.mark.parametrize(("extra", "logged"), [(RECORD, 100), (UNLIMITED, 1000)])
def test_the_record_of_rooms_has_more_space_and_the_operators_has_no_limit(extra, logged):
    throttle, entry = Throttle(), record()
    vars(entry).update(extra)
    assert sum(throttle.filter(entry) for _ in range(1000)) == logged
