"""The certificate: real deals show that the model's chart meets the tolerance, or that it does not.

Noise counts as gain, and falls about as fast as the deals rise. So a good chart passes once it has
had enough deals, and each seat gets only as many as it needs. Ordinary deals measure the common
decisions, and deals that are drawn for them measure the rare ones.
"""

from dataclasses import replace

import numpy as np

from gpueq.arrays import Bools, Floats
from gpueq.backends.contract import Backend
from gpueq.backends.dealing import key_for
from gpueq.backends.situations import DEALT
from gpueq.preflop.game.payoffs import Payoffs
from gpueq.preflop.solvers.options import MODEL, SolverOptions
from gpueq.preflop.solvers.playouts import Playouts
from gpueq.preflop.solvers.rare_deals import FEWEST_DRAWN, RareDeals, rare_lots
from gpueq.preflop.solvers.solution import Solution, seat_gains

# At a tolerance of 1 mbb, as are the next. No seat passes on fewer, whose luck could hide a fault.
_FEWEST_DEALS = 60_000
USUAL_DEALS = 150_000
# No chart is blamed on fewer, since its correction is made from them.
_DEALS_TO_BLAME = 300_000
# The drawn deals begin as this share of the ordinary ones.
_DRAWN_SHARE = 1 / 3
# A batch goes this share of the way to the deals that seem to be needed, and adds at least the
# second share of those so far. Smaller batches overshoot less, but each costs a pass of the ledger.
_STRIDE, _LEAST_GROWTH = 0.6, 0.12
# The low estimate is noisy too. It is believed only once the high one is within this factor.
_NEAR = 2.5
# A decision's hands share their deals, so by luck alone their differences can be this many times
# the noise that is expected.
_LUCK = 1.5


class Certificate:
    """The deals that check one chart of the model's."""

    def __init__(
        self, modelled: Solution, payoffs: Payoffs, options: SolverOptions, backend: Backend
    ) -> None:
        self._modelled, self._options = modelled, options
        self._rotations = payoffs.game.rotations
        self._tolerance = options.tolerance_mbb / 1000 * modelled.spot.big_blind_worth
        name = "certificate" if modelled.solver == MODEL else "second certificate"
        key, rare_key = key_for(options.seed, name), key_for(options.seed, name, "rare")
        self._ordinary = Playouts(modelled.problem, payoffs, modelled.frequency, key, backend)
        self._rare, self._drawn = None, 0  # `_drawn` counts as if every seat had had each batch.

        first, lots = options.deals_for(_FEWEST_DEALS) // 2, rare_lots(modelled, payoffs)
        if lots.any() and 4 * first <= options.max_deals:
            self._rare = RareDeals(modelled, lots, payoffs, rare_key, backend)
        for _ in range(2):
            self._draw(int(_DRAWN_SHARE * first), self._rotations > 0)
            self._ordinary.deal(first, self._rotations)

    def deal_on(self, fault: float) -> Solution:
        """Deal until every seat passes, up to `max_deals`, or until the low estimate shows that
        some seat can really gain `fault` times the tolerance."""
        while (room := self._options.max_deals - self._dealt) > 1:
            high, low = self._seat_gains(self._to_gain)
            at_fault = (low > fault) & (high < _NEAR * low) & (high > 1)
            may_blame = self._dealt >= self._options.deals_for(_DEALS_TO_BLAME)
            if high.max() <= 1 or (at_fault.any() and may_blame):
                break
            ordinary, drawn = self._times_needed(high)
            if drawn.max() > 1:
                deals = max(_batch(drawn, self._drawn), FEWEST_DRAWN)
                self._draw(min(deals, room // 2), drawn > 1)
            left = self._options.max_deals - self._dealt
            if left == room:  # Nothing was drawn, so ordinary deals must do.
                ordinary = high
            if ordinary.max() > 1:
                deals = min(_batch(ordinary, self._ordinary.dealt), left)
                self._ordinary.deal(deals, np.where(ordinary > 1, self._rotations, 0))

        node_deals = self._ordinary.node_deals
        if self._rare:
            node_deals[self._rare.nodes] = self._rare.node_deals
        measured = replace(self._modelled, method="sampled", to_gain=self._to_gain)
        return replace(measured, deals=node_deals, spot_deals=self._dealt)

    def correction(self) -> Floats:
        """[nodes, 169]: what the deals say should be added to the model's edges.

        A decision's differences are part error and part noise, and only the error's share counts.
        """
        edge, margin = self._ordinary.edges()
        if self._rare:
            edge[self._rare.nodes], margin[self._rare.nodes] = self._rare.edges()
        known = ~np.isnan(edge + margin)
        difference = np.where(known, edge - self._modelled.edge, 0)
        noise = np.where(known, margin / 2, 0) ** 2 @ DEALT
        spread = difference**2 @ DEALT
        error = (spread - _LUCK * noise).clip(min=0)
        share = np.divide(error, error + noise, out=np.zeros(len(error)), where=error > 0)
        correction: Floats = difference * (share * known.all(axis=1))[:, None]
        return correction

    @property
    def _dealt(self) -> int:
        return self._ordinary.dealt + (self._rare.dealt if self._rare else 0)

    @property
    def _to_gain(self) -> Floats:
        to_gain = self._ordinary.to_gain.copy()
        if self._rare:
            to_gain[:, self._rare.nodes] = self._rare.to_gain
        return to_gain

    def _seat_gains(self, to_gain: Floats) -> Floats:
        """[2, seats], in tolerances."""
        decisions = self._modelled.decisions
        return np.array(seat_gains(decisions, to_gain, decisions.free)) / self._tolerance

    def _draw(self, deals: int, seats: Bools) -> None:
        if self._rare and deals >= FEWEST_DRAWN:
            self._rare.deal(deals, seats)
            self._drawn += deals

    def _times_needed(self, high: Floats) -> Floats:
        """[2, seats]: how many times its ordinary and its drawn deals so far would pass each seat
        most cheaply, if all its gain is noise. The two kinds cost about the same."""
        to_gain = self._ordinary.to_gain.copy()
        to_gain[:, self._rare.nodes if self._rare else []] = 0
        common = self._seat_gains(to_gain)[0]
        rare = (high - common).clip(min=0)
        shared, ratio = np.sqrt(common * rare), np.sqrt(max(self._drawn, 1) / self._ordinary.dealt)
        times: Floats = np.array([common + shared * ratio, rare + shared / ratio]) * (high > 1)
        return times


def _batch(times: Floats, so_far: int) -> int:
    """The deals of a step towards the seat that needs the fewest more."""
    return int(so_far * np.clip(_STRIDE * (times[times > 1].min() - 1), _LEAST_GROWTH, 1))
