"""The kernel contract: what each backend computes, stated once.

A kernel is a pure function of its job. Cards are int64 masks, hands are combo numbers, and tallies
are integers, so every backend, thread count and chunk size gives the same counts. The push/fold
kernels are in `pushfold.py`.
"""

import threading
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from gpueq.arrays import Floats, Ints
from gpueq.backends.dealing import RangeTables
from gpueq.backends.pushfold import PushFoldKernels
from gpueq.backends.tree import TreeKernels

DEFAULT_SEED = 1

# The columns of a player's tally: pots taken whole, pots shared, the sum of shares in 2,520ths
# (which any split among up to ten divides), and then the final hand's nine categories.
WIN, TIE, SHARE, FIRST_CATEGORY, TALLY = 0, 1, 2, 3, 12
POT = 2520

# A sweep has the opponent's whole weight in place of SHARE.
TOTAL = 2

# In place of a suit: the part of a matchup that is counted as if there were no flushes.
NO_FLUSH = 4

# How three hands can finish. The digits are their places, and tied hands share the better.
ORDERS = (123, 132, 213, 231, 312, 321, 113, 131, 311, 122, 212, 221, 111)
ORDER_COUNT = len(ORDERS)

# The boards of one sampled item, the most deals that share them, and the most that a deal weighs.
SAMPLE_BOARDS, MOST_DEALS_AN_ITEM = 32, 128
HEAVIEST_DEAL = 2**36


@dataclass(frozen=True)
class Matchups:
    """Parts of preflop matchups. A matchup is its NO_FLUSH part plus a part for each suit."""

    kinds: Ints  # [items, players]: each hand as the item's suit sees it (board_kinds.HAND_KIND)
    suits: Ints  # [items]: 0 to 3, or NO_FLUSH
    dead: int = 0
    categories: bool = True  # if not, those columns stay 0


@dataclass(frozen=True)
class ThreeWay:
    """The same part of many three-way matchups."""

    kinds: Ints  # [items, 3], as in Matchups
    suit: int  # 0 to 3, or NO_FLUSH
    dead: int = 0


@dataclass(frozen=True)
class Runouts:
    """Known hands, and every way to complete a board."""

    hands: Ints  # [items, players]
    boards: Ints  # [items]: masks of 0 to 5 cards
    dead: Ints  # [items]


@dataclass(frozen=True)
class Sweep:
    """Hands against one range, on groups of complete boards."""

    boards: Ints  # [groups, boards in a group]: five-card masks
    hands: Ints  # [hands]: the combos to score, none twice
    opponent: Ints  # [1326]: whole weights, at most 10**9
    times: Ints | None = None  # like `boards`: how often each counts; once if None
    categories: bool = False
    bins: int = 0  # not together with `categories`
    showdowns: bool = True  # if not, WIN and TIE stay 0, and there can be no `bins`

    @property
    def columns(self) -> int:
        return 3 + (9 if self.categories else self.bins)


class SweptRows(NamedTuple):
    """Some of a sweep's sums as the columns of a table, in the types that its files hold."""

    hand: Ints  # int32 [rows]: a place in the sweep's `hands`
    weight: Ints  # int32 [rows]
    equity: Floats  # [rows]: (WIN + TIE / 2) / TOTAL; NaN where TOTAL is 0
    counts: Ints  # int32 [3, rows]: WIN, TIE and TOTAL; a weighted range's may not fit
    histogram: Ints  # int16 [rows, bins]

    @staticmethod
    def layout(rows: int, bins: int) -> list[tuple[tuple[int, ...], str]]:
        """Each column's shape and type."""
        hand = weight = (rows,), "i4"
        return [hand, weight, ((rows,), "f8"), ((3, rows), "i4"), ((rows, bins), "i2")]


@dataclass(frozen=True)
class Sample:
    """Items of `deals` random deals, each shown down on any of 32 random boards it misses."""

    ranges: RangeTables  # one a player, in the order that they are dealt; without the known cards
    board: int
    dead: int  # cards that no board can hold
    key: int
    first: int
    items: int
    deals: int  # at most MOST_DEALS_AN_ITEM
    scale: float  # a deal weighs its importance times this, rounded down, up to HEAVIEST_DEAL
    by_hand: bool = False


class Sampled(NamedTuple):
    tallies: Ints  # int64 [items, players, TALLY], weighted
    showdowns: Ints  # int64 [items], not weighted
    # With `by_hand`, and otherwise without deals: int64 [items, deals, players, 3], each player's
    # combo, and the deal's weighted showdowns and share. All 0 for a deal that failed.
    dealt: Ints


class StoppedError(Exception):
    """A kernel gave up because its backend's `stop` was set."""


T = TypeVar("T")


class Backend(PushFoldKernels, TreeKernels):
    """One place to run kernels: some CPU threads, or one GPU."""

    name: str

    def __init__(self) -> None:
        self.stop = threading.Event()
        # In the cost model's seconds, the spots solved for the shard at hand, which may be long.
        self.worked = 0.0

    def check_stop(self) -> None:
        """Called between chunks of work, which last a fraction of a second."""
        if self.stop.is_set():
            raise StoppedError

    def meanwhile(self, work: Callable[[], T]) -> Future[T]:
        """With threads to spare, the work goes on beside the caller's, and begins in the order
        given. Otherwise it is done now."""
        done: Future[T] = Future()
        done.set_result(work())
        return done

    @abstractmethod
    def matchups(self, job: Matchups) -> Ints:
        """int64 [items, players, TALLY].

        A NO_FLUSH item tallies every board by ranks alone. A suit's item is what flushes in that
        suit change, so its counts may be negative.
        """

    @abstractmethod
    def three_way(self, job: ThreeWay) -> Ints:
        """int32 [items, 13]: the boards that end in each of ORDERS, in parts as for `matchups`."""

    @abstractmethod
    def runouts(self, job: Runouts) -> Ints:
        """int64 [items, players, TALLY], over every runout."""

    @abstractmethod
    def sweep(self, job: Sweep) -> Ints:
        """int64 [groups, hands, columns], summed over a group's boards that the hand misses.

        WIN, TIE and TOTAL are the weights of the opponent's combos that the hand beats, ties and
        meets, leaving out those that share a card with the hand or the board. With `categories`,
        nine more columns split TOTAL by the hand's category. With `bins`, they count boards by the
        hand's equity there, in bin `min(floor(equity * bins), bins - 1)`; a board with a TOTAL of
        0 is in none.
        """

    @abstractmethod
    def sweep_rows(self, job: Sweep, weights: Ints) -> SweptRows:
        """A row for each of `weights` (uint8 [groups, hands]) that is not 0, in order.

        The kernel `pick_rows` makes them where the sums lie, so that only the rows are copied. The
        sweep has no categories.
        """

    @abstractmethod
    def sample(self, job: Sample) -> Sampled:
        """Items are independent of each other; the showdowns within one are not."""
