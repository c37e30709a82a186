"""Real deals drawn for a chart's rare decisions, such as the call of three all-ins.

Ordinary deals seldom come to those, so nearly all their noise is there. Here the earlier seats are
dealt hands from the ranges that lead to the decision, and each deal counts for its true chance.
"""

from concurrent.futures import Future
from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.dealing import RangeTables, range_tables
from gpueq.backends.nodes import node_of
from gpueq.backends.numpy.cards import random_bits
from gpueq.backends.numpy.ledger import ledger
from gpueq.backends.pushfold import ALWAYS, Cells, TopUp, Totals
from gpueq.cards.combos import CLASSES, COMBO_CLASS, COMBOS
from gpueq.preflop.game.decisions import Decisions
from gpueq.preflop.game.payoffs import Payoffs
from gpueq.preflop.solvers.playouts import in_parts
from gpueq.preflop.solvers.solution import Solution

# A decision is rare if ordinary deals come to it less often than this. Above it they cost less.
_RARE = 0.002
# A batch is shared out in about so many equal lots. A decision too rare for one is left alone.
_LOTS = 1000
FEWEST_DRAWN = 2 * _LOTS  # in a batch
# A batch is split if one decision would get more deals. That bounds NumPy's memory, and
# the wait after Ctrl-C.
_LONGEST_ITEM = 5000
# With fewer rare decisions than this, as at five seats, their noise is not worth a second kernel.
_FEWEST_RARE = 16


def rare_lots(solution: Solution, payoffs: Payoffs) -> Ints:
    """[nodes]: each decision's share of the drawn deals. None has any if they would not pay."""
    decisions, reach = solution.decisions, solution.reach
    is_rare = decisions.decides & (reach * payoffs.game.rotations[decisions.seat] < _RARE)
    # Noise adds a decision's chance over its deals, and that sum is least for these shares.
    shares = np.sqrt(reach * is_rare)
    if np.count_nonzero(shares) < _FEWEST_RARE:
        return np.zeros(len(shares), np.int64)
    lots: Ints = np.rint(_LOTS * shares / shares.sum()).astype(np.int64)
    return lots


class RareDeals:
    """One chart's drawn deals so far. They depend on nothing but the key."""

    def __init__(
        self, solution: Solution, lots: Ints, payoffs: Payoffs, key: int, backend: Backend
    ) -> None:
        decisions = solution.decisions
        self.nodes: Ints = np.flatnonzero(lots)
        self.dealt, self.node_deals = 0, np.zeros(len(self.nodes), np.int64)
        self._lots, self._seat = lots[self.nodes], decisions.seat[self.nodes]
        self._payoffs, self._key, self._backend = payoffs, key, backend
        self._strategy = in_parts(solution.frequency)
        self._ways = backend.meanwhile(lambda: _ways_to_deal(decisions, self._strategy, self.nodes))
        self._batches: list[Future[None]] = []
        self._moments = np.zeros((8, len(self.nodes), CLASSES))
        self._totals = np.zeros((4, len(self.nodes)))

    def deal(self, deals: int, seats: Bools) -> None:
        """Start a batch for some seats. It is their part of so many deals, or a little less."""
        rows = np.flatnonzero(seats[self._seat])
        a_lot, most = deals // self._lots.sum(), max(1, _LONGEST_ITEM // self._lots.max())
        for done in range(0, a_lot if len(rows) else 0, most):
            sizes = self._lots[rows] * min(most, a_lot - done)
            self.node_deals[rows] += sizes
            self.dealt += int(sizes.sum())
            play = partial(self._play, len(self._batches), rows, sizes)
            self._batches.append(self._backend.meanwhile(play))

    @property
    def to_gain(self) -> Floats:
        """[2, rare nodes], as a `Solution` has them."""
        self._wait()
        totals, hands = Totals(*self._totals), self.node_deals * self._payoffs.game.combos_a_deal
        worth = self._ways.result().chance * self._payoffs.unit / hands.clip(min=1)
        gains: Floats = np.array([totals.gain_high, totals.gain_low]) * worth
        return gains

    def edges(self) -> tuple[Floats, Floats]:
        """[rare nodes, 169] twice: each cell's edge, and its margin."""
        self._wait()
        cells = Cells.of(self._moments)
        return cells.edge * self._payoffs.unit, cells.margin * self._payoffs.unit

    def _play(self, batch: int, rows: Ints, sizes: Ints) -> None:
        ways, nodes = self._ways.result(), self.nodes[rows]
        keys = random_bits(random_bits(self._key, batch), nodes)
        items = nodes, ways.order[rows], ways.dealt_from[rows], keys, sizes
        sums = self._backend.top_up(TopUp(self._payoffs.game, self._strategy, ways.ranges, *items))
        if batch:
            self._batches[batch - 1].result()
        moments, totals = self._moments[:, rows], self._totals[:, rows]
        ledger(self._strategy[nodes], sums, batch % 2 == 0, moments, totals)
        self._moments[:, rows], self._totals[:, rows] = moments, totals

    def _wait(self) -> None:
        for batch in self._batches:
            batch.result()


class _Ways(NamedTuple):
    """A `TopUp`'s ranges, with its order and rows for each node."""

    ranges: RangeTables
    order: Ints
    dealt_from: Ints
    chance: Floats  # [nodes]: the factor that turns a deal's importance into its chance


def _ways_to_deal(decisions: Decisions, strategy: Ints, nodes: Ints) -> _Ways:
    seats = np.arange(decisions.spot.players)
    hero, all_in = decisions.seat[nodes, None], decisions.all_in[nodes, None]
    # Each node's folds, then its all-ins, and last any two cards, which the later seats hold.
    weights = np.concatenate([ALWAYS - strategy, strategy, np.full((1, CLASSES), ALWAYS)])
    taken = node_of(seats, all_in) + (all_in >> seats & 1) * len(strategy)
    used, held = np.unique(np.where(seats < hero, taken, -1), return_inverse=True)
    as_bytes = weights[used].astype(np.uint16).view((np.void, 2 * CLASSES))[:, 0]
    _, first, row_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    ranges = range_tables(weights[used[first]][:, COMBO_CLASS].astype(np.int64))
    rows = row_of[held].reshape(len(nodes), len(seats))

    # Narrow ranges are dealt first. A uniform one's importance leaves out the cards that have gone.
    width, uniform = ranges.total[rows] / (ALWAYS * COMBOS), ranges.uniform[rows] > 0
    order = np.argsort(width + uniform, axis=1, kind="stable")
    combos_left = np.array([comb(52 - 2 * turn, 2) for turn in seats])
    is_weighed = seats < (~uniform).sum(axis=1, keepdims=True)
    chance = width.prod(axis=1) * np.where(is_weighed, COMBOS / combos_left, 1).prod(axis=1)
    dealt_from = np.take_along_axis(np.where(seats == hero, -1, rows), order, 1)
    return _Ways(ranges, order, dealt_from, chance)
