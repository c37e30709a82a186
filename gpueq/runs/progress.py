"""Progress on standard error: a bar on a terminal, and a few plain lines in a log."""

import sys
import threading
import time
from typing import Self

from gpueq.text import duration, printable

QUIET_SECONDS = 1.0  # A quick job needs no progress.
LOG_SECONDS = (5.0, 15.0, 30.0, 60.0)  # between plain lines; the last repeats
BAR_WIDTH = 30
PACE_SHARE = 0.003  # Less of the work than this says little about the pace.


class Progress:
    """Shows life from a thread of its own while the `with` block runs.

    `total` is the work to do, in the unit of `advance`; None if it is not known. `expected`
    is the seconds that it should take, which serve until there is a pace to go by.
    """

    def __init__(
        self, label: str, total: float | None = None, shown: bool = True, expected: float = 0
    ) -> None:
        self.label = printable(label)
        self.total = total
        self._expected = expected
        self._done = 0.0
        self._start = time.monotonic()
        self._first: tuple[float, float] | None = None  # (time, done) at the first advance
        self._latest = self._start
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True) if shown else None

    def __enter__(self) -> Self:
        if self._thread:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        if self._thread:
            self._thread.join()

    def advance(self, work: float) -> None:
        self._done += work
        self._latest = time.monotonic()
        self._first = self._first or (self._latest, self._done)

    def status(self) -> str:
        """Such as `40%, about 30 s left`."""
        now = time.monotonic()
        if not self.total or self._share() < PACE_SHARE or not self._first:
            to_go = round(self._expected - (now - self._start))
            guess = f", about {duration(to_go)} left" if to_go > 0 else ""
            return f"working, {duration(now - self._start)} so far{guess}"
        # The first shard may have waited for the compiler, so it is left out of the pace once the
        # time since then is the better guide.
        since, before = self._first
        if self._latest - since < since - self._start:
            since, before = self._start, 0.0
        pace = (self._latest - since) / max(self._done - before, 1e-9)
        left = pace * (self.total - self._done) - (now - self._latest)
        return f"{self._share():.0%}, about {duration(max(1, round(left)))} left"

    def _share(self) -> float:
        return min(self._done / self.total, 0.99) if self.total else 0.0

    def _show(self) -> None:
        if not self._ended.wait(QUIET_SECONDS):
            (self._draw if sys.stderr.isatty() else self._log)()

    def _log(self) -> None:
        pauses = iter(LOG_SECONDS)
        while True:
            print(f"{self.label}: {self.status()}", file=sys.stderr, flush=True)
            if self._ended.wait(next(pauses, LOG_SECONDS[-1])):
                return

    def _draw(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        with Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False
        ) as live:
            while not self._ended.wait(0.1):
                waiting = not (self.total and self._done)
                line = Table.grid(padding=(0, 1))
                bar = ProgressBar(1.0, self._share(), BAR_WIDTH, pulse=waiting)
                line.add_row(self.label, bar, self.status())
                live.update(line, refresh=True)
