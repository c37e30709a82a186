"""Threads that share the work of one spot. How they share it changes no figure."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

# A member of a crew takes this share of its part of what is left. Less would balance the threads
# better, but would move more figures from one core's cache to another's.
_BITE = 0.7


class Crew(NamedTuple):
    """The caller's thread is the first member, and the pool has the others."""

    check_stop: Callable[[], None]
    size: int = 1
    pool: ThreadPoolExecutor | None = None

    def each(self, work: Callable[[int], None]) -> None:
        """`work(member)` for all its members at once. If one has not begun by the time that the
        caller is free, the caller does its work too."""
        others = [self.pool.submit(work, n) for n in range(1, self.size)] if self.pool else []
        try:
            work(0)
            for member, other in enumerate(others, 1):
                work(member) if other.cancel() else other.result()
        except BaseException:
            wait([other for other in others if not other.cancel()])
            raise

    def share(
        self, work: Callable[[int, int, int], None], items: int, fewest: int, most: int
    ) -> None:
        """`work(member, first, end)` over all the items, from `fewest` to `most` at a time.

        The members work inwards from the two ends, so each tends to get the items whose figures
        are in its own core's cache.
        """
        low, high, taking = 0, items, threading.Lock()
        bite = _BITE / self.size if self.size > 1 else 1

        def take(member: int) -> tuple[int, int]:
            nonlocal low, high
            with taking:
                size = min(max(int(bite * (high - low)), fewest), most, high - low)
                if member % 2:
                    high -= size
                    return high, high + size
                low += size
                return low - size, low

        def work_on(member: int) -> None:
            nonlocal high
            try:
                while (some := take(member))[0] < some[1]:
                    self.check_stop()
                    work(member, *some)
            finally:
                with taking:  # After a fault, nobody begins more.
                    high = low

        self.each(work_on)
