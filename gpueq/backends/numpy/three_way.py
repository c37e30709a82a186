"""The finishing orders of three hands, on each kind of board."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.contract import ORDERS, ThreeWay
from gpueq.backends.numpy.board_kinds import showdowns_of


def three_way(job: ThreeWay, first: int, end: int) -> Ints:
    counts = np.zeros((end - first, len(ORDERS)), np.int32)
    for item, kinds in enumerate(job.kinds[first:end]):
        values, ways = showdowns_of(kinds, job.suit, job.dead)
        a, b, c = (1 + (values > own).sum(axis=0, dtype=np.int16) for own in values)
        counts[item] = np.bincount(100 * a + 10 * b + c, ways, max(ORDERS) + 1).take(ORDERS)
    return counts
