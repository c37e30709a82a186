"""The certificate of a chart with raises: a best response on real deals.

A flop with chips behind is paid its real showdown, and the bonus that the flop game found for each
class. So the deals check everything but that bonus, and with `--flops check` everything.
"""

from dataclasses import replace

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.dealing import key_for
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.pushfold import ALWAYS, LARGEST_PAYOFF
from gpueq.backends.situations import DEALT
from gpueq.backends.tree import ChartedTree, TreePlayout
from gpueq.cards.combos import CLASSES
from gpueq.preflop.game.tree import Tree
from gpueq.preflop.game.tree_payoffs import ending_payoffs, known_folds, onlookers, showdown_payoffs
from gpueq.preflop.solvers.options import SolverOptions
from gpueq.preflop.solvers.tree_solution import TreeSolution

# At a tolerance of 1 mbb. No seat passes on fewer, whose luck could hide a fault.
_FEWEST_DEALS = 200_000
USUAL_DEALS = 3_000_000
# Each pair of batches adds from the first to the second share of the deals so far.
_LEAST_GROWTH, _MOST_GROWTH = 0.15, 1.0
# The low estimate is noisy too. It shows a fault only once the high one is within this factor.
_NEAR = 1.6
# With the two this close, as a share of the tolerance, the truth is too near to it ever to pass.
_CLOSE = 0.15


def _watched(tree: Tree, chart: Floats, bonus: Floats) -> Floats:
    """[endings, 1, seats]: with prizes, what the play of a flop adds for the seats that folded."""
    flops, added = np.flatnonzero(tree.has_flop), np.zeros(len(tree.live))
    live = tree.live[flops]
    held = tree.own_reach(chart)[tree.last[flops[:, None], live]] * DEALT * (live >= 0)[..., None]
    added[flops] = ((held * bonus).sum(axis=2) / held.sum(axis=2).clip(min=1e-300)).sum(axis=1)
    return (added[:, None] * onlookers(tree, ending_payoffs(tree)))[:, None]


def playout_of(
    tree: Tree, chart: Floats, bonus: Floats, key: int, watched: Floats | float = 0
) -> tuple[TreePlayout, float]:
    """A job of no deals yet, for every seat; and the big blinds in a unit of its sums."""
    payoffs = showdown_payoffs(tree) + watched
    largest = max(np.abs(payoffs).max() + np.abs(bonus).max(initial=0), 1e-9)
    unit = 2.0 ** np.ceil(np.log2(largest / LARGEST_PAYOFF))
    leads = np.zeros(len(tree.turn), int)
    leads[tree.parent[1:]] = np.arange(1, len(tree.seat))
    leads[tree.ending_parent] = ~np.arange(len(tree.live))
    running = np.cumsum(np.vstack([np.zeros(CLASSES), chart]), axis=0)
    up_to = running[1:] - running[tree.first[tree.turn]]
    up_to[tree.first[1:] - 1] = 1
    padding = [(0, 0), (0, 0), (0, CLASS_LANES - CLASSES)]
    charted = ChartedTree(
        seat=tree.seat.astype(np.int32),
        first=tree.first.astype(np.int32),
        level=tree.level.astype(np.int32),
        leads=leads.astype(np.int32),
        is_known=known_folds(tree)[0].astype(np.int32),
        up_to=np.rint(up_to * ALWAYS).astype(np.uint16),
        live=tree.live.astype(np.int32),
        flop=tree.flop.astype(np.int32),
        payoffs=np.rint(payoffs / unit).astype(np.int32),
        bonus=np.pad(np.rint(bonus / unit), padding).astype(np.int32),
    )
    return TreePlayout(charted, (1 << tree.spot.players) - 1, key, 0, 0), unit


class TreePlayouts:
    """One chart's deals so far, in two halves. They depend on nothing but the key."""

    def __init__(self, solution: TreeSolution, key: int, backend: Backend) -> None:
        tree = self._tree = solution.tree
        self._solution, self._backend, self._known = solution, backend, known_folds(tree)[1]
        chart, bonus = solution.frequencies, solution.bonus
        watched = _watched(tree, chart, bonus) if tree.spot.fold_varies else 0
        self._job, self._unit = playout_of(tree, chart, bonus, key, watched)
        self.dealt = 0
        self.met = np.zeros((2, len(tree.seat), CLASSES))
        self._paid = np.zeros((2, len(tree.turn), CLASSES))

    def deal(self, deals: int, seats: Ints) -> None:
        """Add so many to each half, scored for these seats."""
        heroes = int(np.sum(1 << seats))

        def deal_half(half: int) -> None:
            first = self.dealt + half * deals
            job = self._job._replace(heroes=heroes, first_deal=first, deals=deals)
            met, paid = (sums[:, :CLASSES] for sums in self._backend.tree_playout(job))
            self.met[half] += met
            self._paid[half] += paid * self._unit + met[self._tree.turn] * self._known[:, None]

        second = self._backend.meanwhile(lambda: deal_half(1))
        deal_half(0)
        second.result()
        self.dealt += 2 * deals

    def sums(self, strategy: Floats, halves: slice = slice(2)) -> Floats:
        """[branches, 169]: the big blinds won by taking each branch, and then the strategy's."""
        return self._backwards(self._paid[halves].sum(axis=0), strategy, respond=False)[0]

    def evs(self) -> Floats:
        """[seats], in big blinds."""
        return self._per_hand(self.sums(self._solution.frequencies))

    def to_gain(self) -> Floats:
        """[2, seats] in big blinds. The first chooses its response and scores it on the same deals,
        and so errs high. The second chooses on each half and scores on the other."""
        chart, whole = self._solution.frequencies, self._paid.sum(axis=0)
        responses = self._backend.meanwhile(
            lambda: [self._backwards(half, chart, respond=True)[1] for half in self._paid]
        )
        high = self._per_hand(self._backwards(whole, chart, respond=True)[0])
        evs, (first, second) = self.evs(), responses.result()
        scored = self._backend.meanwhile(lambda: self.sums(second, slice(1)))
        low = self._per_hand(self.sums(first, slice(1, 2)) + scored.result())
        gains: Floats = (np.array([high, np.minimum(low, high)]) - evs).clip(min=0)
        return gains

    def _backwards(self, paid: Floats, strategy: Floats, respond: bool) -> tuple[Floats, Floats]:
        """The sums, and the strategy: with `respond`, the best at each free turn that was met."""
        sums, strategy = paid.copy(), strategy.copy() if respond else strategy
        for level, turns, branches in self._tree.alike:
            if not level:
                break
            own, mix = sums[branches], strategy[branches]
            if respond:
                is_best, is_free = own == own.max(axis=0), self._solution.free[turns, None]
                is_clear = (is_best.sum(axis=0, dtype=np.int8) == 1) & is_free
                mix = strategy[branches] = np.where(is_clear, is_best, mix)
            self._tree.add_to_earlier(sums, turns, np.einsum("ptc,ptc->tc", mix, own))
        return sums, strategy

    def _per_hand(self, sums: Floats) -> Floats:
        seats = self._tree.spot.players
        means: Floats = sums[:seats].sum(axis=1) / self.met[:, :seats].sum(axis=(0, 2))
        return means


def certified(solution: TreeSolution, options: SolverOptions, backend: Backend) -> TreeSolution:
    """Deal until every seat passes or plainly fails, or up to `max_deals`."""
    playouts = TreePlayouts(solution, key_for(options.seed, "certificate"), backend)
    deals, seats = options.deals_for(_FEWEST_DEALS), np.arange(solution.spot.players)
    while deals >= 2 and len(seats):
        playouts.deal(deals // 2, seats)
        to_gain = playouts.to_gain()
        high, low = 1000 * to_gain / options.tolerance_mbb
        fails = ((low > 1) & (high < _NEAR * low)) | (high - low < _CLOSE)
        seats = np.flatnonzero((high > 1) & ~fails)
        growth = np.clip(high[seats].min(initial=np.inf) - 1, _LEAST_GROWTH, _MOST_GROWTH)
        deals = min(int(growth * playouts.dealt), options.max_deals - playouts.dealt)
    worth = solution.spot.big_blind_worth
    return replace(solution, to_gain=to_gain * worth, spot_deals=playouts.dealt)
