"""Expected hand strength, E[HS]: the mean of a hand's equity on the river, over its runouts.

It counts each runout once, where equity counts it once for each opposing combo that it leaves. The
two are the same against a random hand, and can be some points apart against a narrow range.
"""

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, Backend, Sweep
from gpueq.tables.parts import equities

# Hands on boards that are scored at a time: few enough to stay in the processor's cache.
CELLS = 50_000
SECONDS_A_CELL = 10e-9  # measured, beside the sweep itself


def river_equities(
    boards: Ints, times: Ints, hands: Ints, opponent: Ints, backend: Backend
) -> Floats:
    """[2, hands]: the sum of each hand's equities on complete boards, and the count of them.

    A board counts `times`, and not at all for a hand to which it leaves no showdown.
    """
    sums = np.zeros((2, len(hands)))
    step = max(1, CELLS // len(hands))
    for first in range(0, len(boards), step):
        some = slice(first, first + step)
        tallies = backend.sweep(Sweep(boards[some, None], hands, opponent))
        total = tallies[..., TOTAL]
        shares = equities(tallies[..., WIN], tallies[..., TIE], total.clip(min=1))
        sums += np.einsum("b,bh->h", times[some], shares), times[some] @ total.clip(max=1)
    return sums


def mean_equity(sums: Floats) -> Floats:
    """From `river_equities`. NaN for a hand that has no showdown on any board."""
    with np.errstate(invalid="ignore"):
        mean: Floats = sums[0] / sums[1]
    return mean
