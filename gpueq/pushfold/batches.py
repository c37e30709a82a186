"""EVs and their margins, from the sums of independent batches of deals.

The deals of a batch share boards and hands among seats and classes, so only the spread between
batches gives an honest margin.
"""

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import ALL_IN, COUNT, FOLD
from gpueq.margins import student_t

# What is kept for each cell: the playout's three sums, the count and edge of the even batches, and
# the second moments of count and edge.
_EVEN_COUNT, _EVEN_EDGE, _COUNT_COUNT, _COUNT_EDGE, _EDGE_EDGE = range(3, 8)


class Batches:
    """Running sums for an array of cells, usually [nodes, 169]. EVs are in the game's own unit."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._sums = np.zeros((8, *shape))
        self._added = 0

    def add(self, batch: Floats | Ints) -> None:
        """One batch, as [3, *shape]."""
        count, edge = batch[COUNT] * 1.0, (batch[ALL_IN] - batch[FOLD]) * 1.0
        self._sums[:3] += batch
        if self._added % 2 == 0:
            self._sums[_EVEN_COUNT] += count
            self._sums[_EVEN_EDGE] += edge
        self._sums[_COUNT_COUNT] += count * count
        self._sums[_COUNT_EDGE] += count * edge
        self._sums[_EDGE_EDGE] += edge * edge
        self._added += 1

    def replace(self, cells: Ints | Bools | tuple[Ints, ...], better: "Batches") -> None:
        for own, theirs in zip(self._sums, better._sums, strict=True):
            own[cells] = theirs

    @property
    def count(self) -> Floats:
        count: Floats = self._sums[COUNT]
        return count

    @property
    def evs(self) -> tuple[Floats, Floats]:
        """Of going all in and of folding."""
        return _ratio(self._sums[ALL_IN], self.count), _ratio(self._sums[FOLD], self.count)

    @property
    def edge(self) -> Floats:
        return _ratio(self._sums[ALL_IN] - self._sums[FOLD], self.count)

    @property
    def half_edges(self) -> tuple[Floats, Floats]:
        """The edge by the even batches alone, and by the odd."""
        count, edge = self._sums[_EVEN_COUNT], self._sums[_EVEN_EDGE]
        rest = self._sums[ALL_IN] - self._sums[FOLD] - edge
        return _ratio(edge, count), _ratio(rest, self.count - count)

    @property
    def effective_batches(self) -> Floats:
        """Fewer than were added, where some batches outweigh the rest."""
        return np.nan_to_num(_ratio(self.count**2, self._sums[_COUNT_COUNT]))

    @property
    def margin(self) -> Floats:
        """Of the edge."""
        edge, batches, sums = self.edge, self.effective_batches, self._sums
        spread = sums[_EDGE_EDGE] - 2 * edge * sums[_COUNT_EDGE] + edge**2 * sums[_COUNT_COUNT]
        freedom = np.where(batches >= 2, batches - 1, np.nan)
        margin: Floats = student_t(freedom) * np.sqrt(spread.clip(min=0) * batches / freedom)
        return _ratio(margin, self.count)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    ratio: Floats = np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0)
    return ratio
