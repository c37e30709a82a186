"""A strategy for a spot, and what it is worth."""

from dataclasses import dataclass

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.pushfold.game.decisions import Decisions


@dataclass(frozen=True, eq=False)
class Solution:
    decisions: Decisions
    method: str
    # [nodes, 169]. An EV or margin with too few deals behind it is NaN.
    frequency: Floats
    ev_all_in: Floats
    ev_fold: Floats
    margin: Floats
    chance: Floats  # that a deal brings this class to this node
    loss_low: Floats  # as `loss`, but erring low
    deals: Ints  # [nodes]
    ev: Floats  # [seats]
    ev_margin: Floats
    spot_deals: int = 0  # the plain deals that measured it

    @property
    def loss(self) -> Floats:
        """[nodes, 169]: what the better action would gain, per hand dealt. Noise counts as gain."""
        edge = np.nan_to_num(self.ev_all_in - self.ev_fold)
        loss: Floats = self.chance * (edge.clip(min=0) - self.frequency * edge)
        return loss

    def exploitability(self, changeable: Bools) -> tuple[Floats, Floats]:
        """[seats] twice, erring high and low. A seat acts once, so its nodes' gains add up."""
        high, low = (
            self.decisions.by_seat(np.where(changeable, loss.sum(axis=1), 0)).clip(min=0)
            for loss in (self.loss, self.loss_low)
        )
        return high, np.minimum(low, high)

    @property
    def worst_mbb(self) -> float:
        """The most that any seat could gain at its free decisions."""
        high, _ = self.exploitability(self.decisions.free)
        return 1000 * float(high.max()) / self.decisions.spot.big_blind_worth
