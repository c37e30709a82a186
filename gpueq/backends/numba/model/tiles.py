"""The running sums in *tiles*, which are what one pass over the endings reads.

A tile is one situation for a *block* of 32 classes. The last block has only nine classes, so each
of its tiles has three situations side by side.
"""

from functools import cache

import numpy as np

from gpueq.arrays import aligned
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.lanes import LANES, Lanes, load, scratch, store
from gpueq.backends.situations import SITUATIONS, RunningSums, running_sums
from gpueq.cards.combos import CLASSES

BLOCKS = CLASS_LANES // LANES
_LEFT_OVER, _SIDE_BY_SIDE = CLASSES % LANES, 3
TILES = (BLOCKS - 1) * SITUATIONS + -(-SITUATIONS // _SIDE_BY_SIDE)


@cache
def tiled_sums() -> RunningSums:
    """With `held` [tiles, 170, 2, 3, 32] and `chance` [tiles, 32]."""
    sums, lane = running_sums(), np.arange(LANES)
    block, turn = np.divmod(np.arange(TILES)[:, None], SITUATIONS)
    is_last, side = block == BLOCKS - 1, lane // _LEFT_OVER
    hand = block * LANES + np.where(is_last, lane % _LEFT_OVER, lane)
    situation = np.where(is_last, _SIDE_BY_SIDE * turn + side, turn)
    is_used = ~is_last | (side < _SIDE_BY_SIDE) & (situation < SITUATIONS)
    cell = situation * is_used * CLASS_LANES + hand
    held = sums.held.reshape(*sums.held.shape[:3], -1).take(cell, axis=3)
    return sums._replace(
        held=aligned(np.moveaxis(held, 3, 0), np.float32),
        chance=aligned(sums.chance.take(cell) * is_used, np.float32),
        matchups=aligned(sums.matchups.take(hand[::SITUATIONS].ravel(), axis=2), np.float32),
    )


@step
def over_situations(sums: Lanes, block: int) -> Lanes:
    """Each class's whole sum, in its own lane."""
    if block < BLOCKS - 1:
        return sums
    row = scratch(np.float32, 2, LANES)
    store(row, (0, 0), sums)
    store(row, (1, 0), 0)
    return sums + load(row, (0, _LEFT_OVER)) + load(row, (0, 2 * _LEFT_OVER))
