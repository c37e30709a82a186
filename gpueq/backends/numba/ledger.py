"""Entering a batch of deals in a ledger, in one pass over the cells."""

from gpueq.arrays import Floats, Ints
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.pushfold import (
    ALL_IN_SUM,
    ALWAYS,
    COUNT,
    EDGE,
    EDGE_LIVE,
    EDGE_SQUARED,
    EVEN_EDGE,
    EVEN_LIVE,
    FOLD,
    FOLD_SUM,
    LIVE,
    LIVE_SQUARED,
)


@step
def _mean(total: float, count: float) -> float:
    return total / count if count > 0 else 0.0


@step
def _gain_erring_low(cell: Floats, played: float) -> float:
    even = _mean(cell[EVEN_EDGE], cell[EVEN_LIVE])
    odd = _mean(cell[EDGE] - cell[EVEN_EDGE], cell[LIVE] - cell[EVEN_LIVE])
    gain: float = cell[LIVE] * (((even > 0) - played) * odd + ((odd > 0) - played) * even) / 2
    return gain


@kernel
def ledger(strategy: Ints, sums: Ints, is_even: bool, moments: Floats, totals: Floats) -> None:
    for node in range(strategy.shape[0]):
        hands = paid = high = low = 0.0
        for hand in range(strategy.shape[1]):
            cell, played = moments[:, node, hand], strategy[node, hand] / ALWAYS
            live, fold = float(sums[node, COUNT, hand]), float(sums[node, FOLD_SUM, hand])
            edge = float(sums[node, ALL_IN_SUM, hand] - sums[node, FOLD_SUM, hand])
            if live:
                cell[EDGE] += edge
                cell[LIVE] += live
                cell[EDGE_SQUARED] += edge * edge
                cell[EDGE_LIVE] += edge * live
                cell[LIVE_SQUARED] += live * live
                cell[FOLD] += fold
                cell[EVEN_EDGE] += edge * is_even
                cell[EVEN_LIVE] += live * is_even
            hands += live
            paid += fold + played * edge
            high += max(cell[EDGE], 0.0) - played * cell[EDGE]
            low += _gain_erring_low(cell, played)
        totals[0, node], totals[1, node], totals[2, node], totals[3, node] = hands, paid, high, low
