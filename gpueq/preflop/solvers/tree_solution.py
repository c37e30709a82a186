"""A strategy for a spot with raises, and what it is worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.situations import DEALT
from gpueq.backends.tree import Valued
from gpueq.preflop.game.chart import Chart
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.game.tree import Tree
from gpueq.preflop.solvers.solution import OFF_PATH
from gpueq.preflop.solvers.tree_margins import against_the_best

# A seat's EV errs by about this share of the margins of its cells, whose errors partly cancel.
_SEAT_MARGIN = 0.25


@dataclass(frozen=True, eq=False)
class TreeSolution:
    """Amounts are in the unit of the spot's EVs, but for `bonus`, which is in big blinds."""

    tree: Tree
    free: Bools  # [turns]
    frequencies: Floats  # [branches, 169], as are the next two. Only decisions' rows count.
    evs: Floats
    margins: Floats
    reach: Floats  # [turns]
    # [turns, 169]: the cells whose margins had to be widened to cover what the chart plays.
    is_unsettled: Bools
    bonus: Floats  # [flops, 3, 169]
    # [seats], as are the next.
    ev: Floats
    ev_margin: Floats
    model_exploitability: Floats
    gain: Floats  # over playing the rival chart; NaN without one
    # From the certificate.
    to_gain: Floats | None = None  # [2, seats], erring high and low
    spot_deals: int = 0

    @classmethod
    def of(
        cls,
        tree: Tree,
        chart: Floats,
        free: Bools,
        values: Floats,
        action_margins: Floats,
        as_charted: Valued,
        as_rival: Valued | None,
        bonus: Floats,
        payoffs: Floats,
    ) -> "TreeSolution":
        """`values` are against the believed ranges, and `as_charted` against the chart alone."""
        seats, worth = tree.spot.players, tree.spot.big_blind_worth
        margins, is_unsettled = _margins(tree, chart, free, values, action_margins)
        held = tree.own_reach(chart)
        held *= DEALT
        mass = held.sum(axis=1)
        arrived = mass[tree.earlier].clip(min=1e-300)
        path = tree.reach(mass / arrived[tree.turn])
        blocked = np.vecdot(held[tree.earlier], as_charted.arrivals) / arrived
        reach = (path[tree.parent] * blocked).clip(max=1)

        ev = as_charted.values[:seats].astype(float) @ DEALT
        margin = np.vecdot(held, action_margins) / mass.clip(min=1e-300) * path
        is_first = tree.level[tree.turn] == 1
        ev_margin = _SEAT_MARGIN * np.bincount(tree.seat[tree.turn], margin * is_first, seats)
        gain = ev - as_rival.values[:seats] @ DEALT if as_rival else np.full(seats, np.nan)
        if np.abs(payoffs.sum(axis=2)).max() < 1e-5 * np.abs(payoffs).max() and ev_margin.any():
            ev -= ev.sum() * ev_margin / ev_margin.sum()  # Each is valued apart, and a little off.
        return cls(
            tree,
            free,
            frequencies=chart,
            evs=np.multiply(values, worth, dtype=float),
            margins=margins * worth,
            reach=np.where(reach < OFF_PATH, 0, reach),
            bonus=bonus,
            ev=ev * worth,
            ev_margin=ev_margin * worth,
            model_exploitability=most_to_gain(tree, chart, as_charted, free) * worth,
            is_unsettled=is_unsettled,
            gain=gain * worth,
        )

    @property
    def spot(self) -> Spot:
        return self.tree.spot

    @property
    def unsettled(self) -> Ints:
        """[seats]: their counts."""
        return np.bincount(self.tree.seat, self.is_unsettled.sum(axis=1)).astype(int)

    @cached_property
    def charts(self) -> list[Chart]:
        """In the order of a pack."""
        tree, cells = self.tree, (self.frequencies, self.evs, self.margins)
        return [
            Chart(
                tree.decisions[turn],
                *(each[tree.branches(turn)] for each in cells),  # type: ignore[arg-type]
                reach=float(self.reach[turn]),
                deals=0,
                locked=not self.free[turn],
            )  # type: ignore[misc]
            for turn in tree.in_order.tolist()
        ]


def _margins(
    tree: Tree, chart: Floats, free: Bools, values: Floats, action_margins: Floats
) -> tuple[Floats, Bools]:
    """A solution's `margins`, in big blinds, and its `is_unsettled`."""
    margins, is_unsettled = np.empty(chart.shape), np.empty((len(free), len(DEALT)), bool)
    for _, turns, branches in tree.alike:
        loss, margin, _ = against_the_best(values[branches], action_margins[branches])
        # Where the rounds have not settled a mix, its EVs are known no better than they agree.
        loss *= (chart[branches] > 0) & free[turns, None]
        is_unsettled[turns] = is_wider = (loss > margin).any(axis=0)
        margins[branches] = np.maximum(margin, 1.05 * loss.max(axis=0) * is_wider)
    return margins, is_unsettled


def most_to_gain(tree: Tree, chart: Floats, valued: Valued, free: Bools) -> Floats:
    """[seats]: by a best response in the model. It is found backwards: a seat may act twice."""
    reach, later_gains = tree.reach(valued.mass), np.zeros(chart.shape, np.float32)
    for level, turns, branches in tree.alike:
        if not level:
            break
        mix, values, later = chart[branches], valued.values[branches], later_gains[branches]
        gain = (values + later).max(axis=0) - np.einsum("ptc,ptc->tc", mix, values)
        locked = ~free[turns]
        gain[locked] = (mix[:, locked] * later[:, locked]).sum(axis=0)
        earlier = tree.earlier[turns]
        gain *= valued.arrivals[turns] / valued.arrivals[tree.turn[earlier]]
        gain *= (reach[tree.parent[turns]] / reach[earlier])[:, None]
        tree.add_to_earlier(later_gains, turns, gain.astype(np.float32))
    gains: Floats = (later_gains[: tree.spot.players] @ DEALT).clip(min=0)
    return gains
