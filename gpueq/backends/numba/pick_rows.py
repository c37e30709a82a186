"""Some hands of a sweep, as the columns of a table, in one pass over its sums."""

from gpueq.arrays import Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, SweptRows
from gpueq.backends.numba.cards import unsigned
from gpueq.backends.numba.compiling import kernel


@kernel
def pick_rows(sums: Ints, weights: Ints, rows: SweptRows, first_row: int) -> None:
    hands, row_weights, equity, counts, histogram = rows
    row = unsigned(first_row)
    for group in range(sums.shape[0]):
        tally = sums[group]
        for hand in range(sums.shape[1]):
            if not weights[group, hand]:
                continue
            wins, ties, total = tally[hand, WIN], tally[hand, TIE], tally[hand, TOTAL]
            hands[row], row_weights[row] = hand, weights[group, hand]
            equity[row] = (wins + 0.5 * ties) / total
            counts[WIN, row], counts[TIE, row], counts[TOTAL, row] = wins, ties, total
            for equity_bin in range(histogram.shape[1]):
                histogram[row, equity_bin] = tally[hand, 3 + equity_bin]
            row += unsigned(1)
