"""The kernel contract: what each backend computes, stated once.

A kernel is a pure function of its job. Cards are int64 masks, hands are combo numbers, and tallies
are integers, so every backend, thread count and chunk size gives the same counts.
"""

import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass

from gpueq.arrays import Ints

DEFAULT_SEED = 1

# The columns of a player's tally: pots taken whole, pots shared, the sum of shares in 2,520ths
# (which any split among up to ten divides), and then the final hand's nine categories.
WIN, TIE, SHARE, FIRST_CATEGORY, TALLY = 0, 1, 2, 3, 12
POT = 2520

# A sweep has the opponent's whole weight in place of SHARE.
TOTAL = 2


@dataclass(frozen=True)
class Sweep:
    """Hands against one range, on groups of complete boards."""

    boards: Ints  # [groups, boards in a group]: five-card masks
    hands: Ints  # [hands]: the combos to score
    opponent: Ints  # [1326]: whole weights, at most 10**9
    times: Ints | None = None  # like `boards`: how often each counts; once if None
    categories: bool = False
    bins: int = 0  # not together with `categories`

    @property
    def columns(self) -> int:
        return 3 + (9 if self.categories else self.bins)


class StoppedError(Exception):
    """A kernel gave up because its backend's `stop` was set."""


class Backend(ABC):
    """One place to run kernels: some CPU threads, or one GPU."""

    name: str

    def __init__(self) -> None:
        self.stop = threading.Event()

    def check_stop(self) -> None:
        """Called between chunks of work, which last a fraction of a second."""
        if self.stop.is_set():
            raise StoppedError

    @abstractmethod
    def sweep(self, job: Sweep) -> Ints:
        """int64 [groups, hands, columns], summed over a group's boards that the hand misses.

        WIN, TIE and TOTAL are the weights of the opponent's combos that the hand beats, ties and
        meets, leaving out those that share a card with the hand or the board. With `categories`,
        nine more columns split TOTAL by the hand's category. With `bins`, they count boards by the
        hand's equity there, in bin `min(floor(equity * bins), bins - 1)`; a board with a TOTAL of
        0 is in none.
        """
