"""Entering a batch of deals in a ledger: every cell's moments, and every node's gains."""

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.pushfold import ALL_IN_SUM, ALWAYS, COUNT, FOLD_SUM


def ledger(
    strategy: Ints, sums: Ints | Floats, is_even: bool, moments: Floats, totals: Floats
) -> None:
    """Adds to `moments`, and fills `totals` anew, as `Totals` describes them."""
    played = strategy / ALWAYS
    live, fold = sums[:, COUNT].astype(float), sums[:, FOLD_SUM].astype(float)
    edge = (sums[:, ALL_IN_SUM] - sums[:, FOLD_SUM]).astype(float)
    terms = edge, live, edge * edge, edge * live, live * live, fold, *[edge, live] * is_even
    for moment, term in zip(moments, terms, strict=False):
        moment += term

    all_edges, all_live, *_, even_edges, even_live = moments
    high = all_edges.clip(min=0) - played * all_edges
    even, odd = _mean(even_edges, even_live), _mean(all_edges - even_edges, all_live - even_live)
    low = all_live * (((even > 0) - played) * odd + ((odd > 0) - played) * even) / 2
    totals[:] = [each.sum(axis=1) for each in (live, fold + played * edge, high, low)]


def _mean(total: Floats, count: Floats) -> Floats:
    mean: Floats = np.divide(total, count, out=np.zeros(total.shape), where=count > 0)
    return mean
