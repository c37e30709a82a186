import io
import sys
import threading
from types import SimpleNamespace

import pytest

from gpueq.runs import progress
from gpueq.runs.progress import Progress


def test_time_left_follows_the_cost(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(progress, "time", clock)
    now = 0
    display = Progress("turn", 100, shown=False)
    now = 9
    assert display.__rich__() == "working, 9 s so far"
    now = 10
    display.advance(1)
    now = 30
    display.advance(40)
    assert display.__rich__() == "41%, about 44 s left"


@pytest.mark.parametrize("terminal", [False, True])
def test_a_long_first_shard_shows_life(monkeypatch, terminal):
    shown = threading.Event()

    class Stream(io.StringIO):
        def isatty(self):
            return terminal

        def flush(self):
            if "so far" in self.getvalue():
                shown.set()

    stream = Stream()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with Progress("[turn] table", 10):
        assert shown.wait(20)
    assert "[turn] table" in stream.getvalue()
    assert ("\x1b[" in stream.getvalue()) == terminal
