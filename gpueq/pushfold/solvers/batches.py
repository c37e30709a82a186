"""EVs and their margins, from the sums of independent batches of deals."""

from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.pushfold import ALL_IN, COUNT, FOLD
from gpueq.margins import Ratios, ratio


class Batches:
    """Running sums for an array of cells, usually [nodes, 169]. EVs are in the game's own unit.

    A cell's *edge* is what going all in gains over folding.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._edges = Ratios(shape)
        self._more = np.zeros((3, *shape))  # the folds; the edges and counts of the even batches
        self._added = 0

    def add(self, batch: Floats | Ints) -> None:
        """One batch, as [3, *shape]."""
        count, edge = batch[COUNT] * 1.0, (batch[ALL_IN] - batch[FOLD]) * 1.0
        self._edges.add(edge[None], count[None])
        self._more[0] += batch[FOLD]
        if self._added % 2 == 0:
            self._more[1] += edge
            self._more[2] += count
        self._added += 1

    def replace(self, cells: tuple[Ints, ...], better: "Batches") -> None:
        every_sum: Any = slice(None), *cells
        self._edges.moments[every_sum] = better._edges.moments
        self._more[every_sum] = better._more

    @property
    def count(self) -> Floats:
        count: Floats = self._edges.moments[1]
        return count

    @property
    def edge(self) -> Floats:
        return self._edges.value

    @property
    def margin(self) -> Floats:
        return self._edges.margin

    @property
    def fold(self) -> Floats:
        return ratio(self._more[0], self.count)

    @property
    def half_edges(self) -> tuple[Floats, Floats]:
        """The edge by the even batches alone, and by the odd."""
        even = self._more[1:]
        return ratio(*even), ratio(*(self._edges.moments[:2] - even))
