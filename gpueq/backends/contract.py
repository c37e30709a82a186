"""The kernel contract: what each backend computes, stated once.

A kernel is a pure function of its job. Cards are int64 masks, hands are combo numbers, and tallies
are integers, so every backend, thread count and chunk size gives the same counts. Only `top_up`
sums floats; it repeats exactly on one backend, and agrees across them to rounding.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gpueq.arrays import Floats, Ints
from gpueq.backends.dealing import RangeTables

DEFAULT_SEED = 1

# The columns of a player's tally: pots taken whole, pots shared, the sum of shares in 2,520ths
# (which any split among up to ten divides), and then the final hand's nine categories.
WIN, TIE, SHARE, FIRST_CATEGORY, TALLY = 0, 1, 2, 3, 12
POT = 2520

# A sweep has the opponent's whole weight in place of SHARE.
TOTAL = 2

# In place of a suit: the part of a matchup that is counted as if there were no flushes.
NO_FLUSH = 4

# The boards that the deals of one sampled item share, and the most that a deal may weigh.
SAMPLE_BOARDS = 32
HEAVIEST_DEAL = 2**36

# A seat's part in an outcome, against the best hand among the deeper seats that are in.
FOLDS, LOSES, TIES, BEATS = range(4)
# A strategy holds each frequency as a whole number of these parts.
ALWAYS = 2**15
# Payoffs are no larger, so that 64 deals of a class's 12 combos add up within 32 bits.
LARGEST_PAYOFF = 2**21
# The sums of a playout, for each class at each node.
COUNT, ALL_IN, FOLD = range(3)
# Training plays as if the last round's regrets will come this many times more. Without that
# forecast, shoving and calling ranges chase each other in circles at deep stacks.
FORECAST = 2


@dataclass(frozen=True)
class Matchups:
    """Parts of preflop matchups. A matchup is its NO_FLUSH part plus a part for each suit."""

    kinds: Ints  # [items, players]: each hand as the item's suit sees it (board_kinds.HAND_KIND)
    suits: Ints  # [items]: 0 to 3, or NO_FLUSH
    dead: int = 0
    categories: bool = True  # if not, those columns stay 0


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

    @property
    def columns(self) -> int:
        return 3 + (9 if self.categories else self.bins)


@dataclass(frozen=True)
class Sample:
    """Items of `deals` random deals, each shown down on any of 32 random boards it misses."""

    ranges: RangeTables  # one a player, in the order that they are dealt; without the known cards
    board: int
    dead: int  # cards that no board can hold
    key: int
    first: int
    items: int
    deals: int  # at most 128
    scale: float  # a deal weighs its importance times this, rounded down, up to HEAVIEST_DEAL
    by_hand: bool = False


class Sampled(NamedTuple):
    tallies: Ints  # int64 [items, players, TALLY], weighted
    showdowns: Ints  # int64 [items], not weighted
    # With `by_hand`, and otherwise without deals: int64 [items, deals, players, 3], each player's
    # combo, and the deal's weighted showdowns and share. All 0 for a deal that failed.
    dealt: Ints


@dataclass(frozen=True, eq=False)
class Game:
    """A push/fold spot as the kernels see it: a table of payoffs, and no rules.

    A *node* is a seat and the mask of earlier seats that are all in: number `2**seat - 1 + mask`.
    An *outcome* has a base-4 digit for each seat, FOLDS to BEATS, the deepest seat's lowest.
    """

    places: Ints  # [seats]: each seat's digit in an outcome
    payoffs: Ints  # int32 [seats, 4**seats]
    fold_varies: bool  # if not, a fold pays 0 and is not played out
    # [seats]: how many turns of the other hands round the table each seat scores. Each is less
    # than the seats, and together they are at most 24.
    rotations: Ints

    @property
    def seats(self) -> int:
        return len(self.places)

    @property
    def nodes(self) -> int:
        return (1 << self.seats) - 1


@dataclass(frozen=True)
class Playout:
    """Deals of a board and one hand fewer than there are seats."""

    game: Game
    strategy: Ints  # uint16 [nodes, 169], up to ALWAYS
    key: int
    first: int
    deals: int


@dataclass(frozen=True)
class TopUp:
    """Items of `deals` deals, each item's drawn for one node."""

    game: Game
    strategy: Ints
    ranges: RangeTables
    nodes: Ints  # [items]
    # [items, seats]: the seats in the order that they are dealt, and the range of each. The node's
    # own seat has the range -1 to score every class, or else just the hand that it is dealt.
    order: Ints
    dealt_from: Ints
    keys: Ints  # uint64 [items]
    deals: int


class Round(NamedTuple):
    """One iteration of regret matching: its deals, and what it counts for."""

    first: int
    deals: int
    regret_weight: float
    average_weight: float


class Training(NamedTuple):
    """What regret matching carries from round to round; `Backend.train` updates it in place."""

    strategy: Ints  # uint16 [nodes, 169]: played in the next round
    regrets: Floats  # [2, nodes, 169]: for not going all in, and for not folding
    average: Floats  # [nodes, 169]: the weighted sum of the strategies
    free: Ints  # uint8 [nodes]: 1 where the strategy may change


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
    def matchups(self, job: Matchups) -> Ints:
        """int64 [items, players, TALLY].

        A NO_FLUSH item tallies every board by ranks alone. A suit's item is what flushes in that
        suit change, so its counts may be negative.
        """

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
    def sample(self, job: Sample) -> Sampled:
        """Items are independent of each other; the showdowns within one are not."""

    @abstractmethod
    def playout(self, job: Playout) -> Ints:
        """int64 [nodes, 3, 169].

        Each seat in turn is the hero, and the dealt hands play the other seats by the strategy. At
        the node that the hero meets, each class adds the COUNT of its combos that the deal leaves
        live, and those combos' payoffs for going ALL_IN and for a FOLD.
        """

    @abstractmethod
    def top_up(self, job: TopUp) -> Floats:
        """float64 [items, 3, 169]: a playout's sums at the item's node, weighted by importance."""

    @abstractmethod
    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        """For each round: a playout, and then the step that `numpy.regrets` states."""
