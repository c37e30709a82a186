"""Steps that score all 169 classes for one seat of a deal, a class in each lane."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends import nodes
from gpueq.backends.lookups import CLASS_LANES, ClassLookups
from gpueq.backends.numba.cards import unsigned
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.lanes import LANES, Lanes, lanes_of, load, maximum, store, where
from gpueq.cards.deck import ALL_RANKS

node_of = step(nodes.node_of)

# The rows of a deal's groups: three of values, three of live combos, and all the live combos.
LIVE, ALL_LIVE = 3, 6


@step
def group_combos(
    classes: ClassLookups, pattern: int, suit: int, suited: int, live: int, groups: Ints
) -> None:
    """Each class's value and live combos in each group. `live` is the cards left for the hero."""
    row = classes.flush_row[unsigned(suited)]
    for lane in range(0, CLASS_LANES, LANES):
        plain = load(classes.plain, (pattern, lane))
        for group in range(3):
            store(groups, (group, lane), maximum(plain, load(classes.flush, (row, group, lane))))

        high_bit, low_bit = load(classes.high, (lane,)), load(classes.low, (lane,))
        highs = lows = both = lanes_of(0, np.int16)  # Counted in the three other suits.
        for turn in range(1, 4):
            ranks = live >> 13 * (suit + turn & 3) & ALL_RANKS
            high, low = high_bit & ranks != 0, low_bit & ranks != 0
            highs += lanes_of(high, np.int16)
            lows += lanes_of(low, np.int16)
            both += lanes_of(high & low, np.int16)
        ranks = live >> 13 * suit & ALL_RANKS
        high, low = high_bit & ranks != 0, low_bit & ranks != 0

        size = load(classes.size, (lane,))
        pairs = where(highs == 3, highs, lanes_of(highs == 2, np.int16))
        neither = where(size == 4, both, where(size == 6, pairs, highs * lows - both))
        with_high = where(high, where(size == 4, lanes_of(low, np.int16), lows), 0)
        with_low = where(low & (size == 12), highs, 0)
        store(groups, (LIVE, lane), neither)
        store(groups, (LIVE + 1, lane), with_high)
        store(groups, (LIVE + 2, lane), with_low)
        store(groups, (ALL_LIVE, lane), neither + with_high + with_low)


@step
def combos_reaching(groups: Ints, lane: int, value: int) -> Lanes:
    """32-bit lanes: each class's live combos that are worth at least the value."""
    combos = lanes_of(0, np.int16)
    for group in range(3):
        combos += where(load(groups, (group, lane)) >= value, load(groups, (LIVE + group, lane)), 0)
    return lanes_of(combos, np.int32)
