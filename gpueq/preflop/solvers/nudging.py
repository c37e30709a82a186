"""Finishing a chart that regret matching leaves against its own EVs.

Regret matching swings a close hand between always and never, and settles only on average. That
fails where an EV turns sharply on a few combos: one bluff in a thousand decides whether a deep
stack calls with kings, and a shove that hardly ever comes is whatever its last few combos are. The
mean of such swings is not an equilibrium.

So here each hand that has the wrong action is nudged towards the right one. A hand's nudge grows
while it keeps its direction and shrinks when it turns, so that it finds a mix of any fineness.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats
from gpueq.backends.model import Modelled
from gpueq.backends.nodes import node_of, reach
from gpueq.backends.situations import DEALT, MARGIN_TIMES
from gpueq.preflop.solvers.solution import contradicted


class _Pace(NamedTuple):
    # A hand goes by its edge as it would be after so many more changes like the last. Without that,
    # a shove and its call chase each other in circles.
    forecast: float
    turning: float  # times its nudge, when it changes direction
    going_on: float
    first_nudge: float


# The brisk pace settles 99 charts in 100, half of them within 20 nudges. The calmer ones are for
# the rest, and each begins from the best chart so far.
_PACES = _Pace(2, 0.5, 1.2, 0.05), _Pace(4, 0.7, 1.1, 0.05), _Pace(8, 0.7, 1.05, 0.02)
_NUDGES_A_PACE = 300
_LARGEST_NUDGE = 0.5
# A chart without a contradiction gets only so many more nudges to reach its goal.
_NUDGES_TO_GOAL = 40


def nudged(
    valued: Modelled, free: Bools, goal: float, value: Callable[[Floats], Modelled]
) -> Modelled:
    """One spot's chart without a contradicted cell at the `free` nodes, or else with the fewest.

    It also aims for no seat to gain over `goal`. `value` values another chart of the spot.
    """
    best, least, spare = valued, _faults(valued, free), _NUDGES_TO_GOAL
    for pace in _PACES:
        nudges = _nudges(best, free, pace, value)
        for _ in range(_NUDGES_A_PACE):
            wrong, gain = least
            spare -= not wrong
            if not wrong and (gain <= goal or spare < 0):
                return best
            chart = next(nudges)
            if (faults := _faults(chart, free)) < least:
                best, least = chart, faults
    return best


def _nudges(
    valued: Modelled, free: Bools, pace: _Pace, value: Callable[[Floats], Modelled]
) -> Iterator[Modelled]:
    """The chart after each nudge."""
    last_edge = _edge(valued)
    nudge, last_way = np.full(last_edge.shape, pace.first_nudge), np.zeros(last_edge.shape)
    while True:
        chart, edge = valued.frequency, _edge(valued)
        foreseen, last_edge = edge + pace.forecast * (edge - last_edge), edge
        way = np.where(free[:, None] & (chart != (foreseen > 0)), np.sign(foreseen), 0)
        turn = way * last_way
        nudge *= np.select([turn < 0, turn > 0], [pace.turning, pace.going_on], 1)
        nudge, last_way = nudge.clip(max=_LARGEST_NUDGE), np.where(way, way, last_way)
        urgency = (np.abs(foreseen) / _margin(valued)).clip(max=1)
        valued = value((chart + way * urgency * nudge).clip(0, 1))
        yield valued


def _edge(valued: Modelled) -> Floats:
    return valued.ev_all_in - valued.ev_fold


def _margin(valued: Modelled) -> Floats:
    margin: Floats = np.einsum("n,c->nc", valued.margin, MARGIN_TIMES.astype(valued.margin.dtype))
    return margin


def _faults(valued: Modelled, free: Bools) -> tuple[int, float]:
    """The contradicted cells, and about the most that a seat could gain."""
    chart, edge, margin = valued.frequency, _edge(valued), _margin(valued)
    dealt = DEALT.astype(chart.dtype)  # A chart straight from the kernel is quicker in 32 bits.
    losses = (np.maximum(edge, 0) - chart * edge) @ dealt * reach(chart @ dealt) * free
    gains = np.add.reduceat(losses, node_of(np.arange(len(free).bit_length()), 0))
    return int(np.count_nonzero(contradicted(chart, edge, margin)[free])), float(gains.max())
