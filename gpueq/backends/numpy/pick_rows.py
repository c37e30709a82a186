"""Some hands of a sweep, as the columns of a table."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, SweptRows


def pick_rows(sums: Ints, weights: Ints, rows: SweptRows, first_row: int) -> None:
    picked = sums[weights > 0]
    some = slice(first_row, first_row + len(picked))
    rows.hand[some] = np.nonzero(weights)[1]
    rows.weight[some] = weights[weights > 0]
    with np.errstate(invalid="ignore"):
        rows.equity[some] = (picked[:, WIN] + 0.5 * picked[:, TIE]) / picked[:, TOTAL]
    rows.counts[:, some] = picked[:, :3].T
    rows.histogram[some] = picked[:, 3:]
