"""The push/fold half of the kernel contract: real deals here, and the model in `model.py`.

A playout's sums are integers, and the same on every backend. The other kernels sum floats: they
repeat exactly on one backend, and agree across them to rounding.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from gpueq.arrays import Floats, Ints
from gpueq.backends.dealing import RangeTables
from gpueq.backends.margins import Ratios, ratio
from gpueq.backends.model import Modelled, ModelSpots
from gpueq.backends.nodes import node_count

# A seat's part in an outcome, against the best hand among the deeper seats that are in.
FOLDS, LOSES, TIES, BEATS = range(4)
# A strategy holds each frequency as a whole number of these parts.
ALWAYS = 2**15
# Payoffs are no larger, so that 64 deals of a class's 12 combos add up within 32 bits.
LARGEST_PAYOFF = 2**21
# The sums of a playout, for each class at each node.
COUNT, ALL_IN_SUM, FOLD_SUM = range(3)
# The moments of a ledger, which are sums over its batches. The first five are those of `Ratios`.
EDGE, LIVE, EDGE_SQUARED, EDGE_LIVE, LIVE_SQUARED, FOLD, EVEN_EDGE, EVEN_LIVE = range(8)
# Training plays as if the last round's regrets will come this many times more. Without that
# forecast, shoving and calling ranges chase each other in circles at deep stacks.
TRAINING_FORECAST = 2


@dataclass(frozen=True, eq=False)
class Game:
    """A push/fold spot as the kernels see it: a table of payoffs, and no rules.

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
        count: int = node_count(self.seats)
        return count

    @property
    def combos_a_deal(self) -> int:
        """Those that a board and the other seats' hands leave to the hero."""
        return comb(52 - 5 - 2 * (self.seats - 1), 2)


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
    """Items of deals, each item's drawn for one node."""

    game: Game
    strategy: Ints
    ranges: RangeTables
    nodes: Ints  # [items]
    # [items, seats]: the seats in the order that they are dealt, and the range of each. The node's
    # own seat has the range -1 to score every class, or else just the hand that it is dealt.
    order: Ints
    dealt_from: Ints
    keys: Ints  # uint64 [items]
    deals: Ints  # [items]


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


class Totals(NamedTuple):
    """[nodes] each: sums over a node's classes, of combos and of their payoffs."""

    hands: Floats  # in the latest batch
    paid: Floats  # in the latest batch, by the strategy
    # Over all the batches, what the better actions would add. The first chooses and scores them on
    # the same deals. The second chooses on the even batches and scores on the odd, and the reverse.
    gain_high: Floats
    gain_low: Floats


class Cells(NamedTuple):
    """[nodes, 169] each, over all the batches. A mean is NaN if too few deals stand behind it."""

    combos: Floats  # live ones, summed over the deals
    edge: Floats  # what going all in gains over folding
    fold: Floats
    margin: Floats  # of the edge, from the spread between batches

    @classmethod
    def of(cls, moments: Floats) -> "Cells":
        """From a ledger's moments [8, nodes, 169]."""
        edges = Ratios(moments.shape[1:])
        edges.moments += moments[:FOLD]
        combos = edges.moments[LIVE]
        return cls(combos, edges.value, ratio(moments[FOLD], combos), edges.margin)


class Ledger(ABC):
    """The running sums of an audit's playouts. They stay where the kernels run."""

    @abstractmethod
    def add(self, first: int, deals: int, rotations: Ints) -> Totals:
        """Play out one batch, with these rotations in place of the game's."""

    @abstractmethod
    def cells(self) -> Cells: ...


class PushFoldKernels(ABC):
    @abstractmethod
    def model(self, job: ModelSpots) -> Modelled:
        """Solve spots on the model, as `numpy.model` states."""

    @abstractmethod
    def ledger(self, game: Game, strategy: Ints, key: int) -> Ledger:
        """An empty ledger for playouts of the strategy."""

    @abstractmethod
    def playout(self, job: Playout) -> Ints:
        """int64 [nodes, 3, 169].

        Each seat in turn is the hero, and the dealt hands play the other seats by the strategy. At
        the node that the hero meets, each class adds the COUNT of its combos that the deal leaves
        live, and those combos' payoffs to ALL_IN_SUM and FOLD_SUM.
        """

    @abstractmethod
    def top_up(self, job: TopUp) -> Floats:
        """float64 [items, 3, 169]: a playout's sums at the item's node, weighted by importance."""

    @abstractmethod
    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        """For each round: a playout, and then the step that `numpy.regrets` states."""
