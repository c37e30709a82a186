"""Tables for counting kinds of boards, not boards.

Without flushes a board is one of 6,175 rank patterns. To one suit, a board that can make its flush
is one of 36,608 kinds: three to five ranks in the suit, and the ranks of its other cards. A hand
is one of 338 kinds: its two ranks, and which of them are in the suit.

Kinds of boards lie in rows of 32, which a CPU takes as one vector and a GPU as one warp.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Ints, aligned
from gpueq.cards.combos import COMBO_MASK
from gpueq.cards.deck import ALL_RANKS
from gpueq.cards.symmetry import subsets
from gpueq.cards.values import COMBO_RANK_PAIR, RANK_PAIRS, value_tables

ROW = 32
# Fills a row of suited ranks. Kernels count this fourteenth rank as gone from the deck.
PADDING = 1 << 13
NO_RANK = 13

# A *holding* is the ranks that a hand has in one suit: none, one or two of them.
_HELD = COMBO_MASK >> 13 * np.arange(4)[:, None] & ALL_RANKS
HOLDINGS = np.unique(_HELD)  # [92]
COMBO_HOLDING = np.searchsorted(HOLDINGS, _HELD)  # [4, 1326]

# HAND_KIND[suit, combo]. The row for NO_FLUSH has the kinds that hold nothing in the suit.
_KEYS = COMBO_RANK_PAIR * len(HOLDINGS) + np.vstack([COMBO_HOLDING, 0 * COMBO_RANK_PAIR])
_KIND_KEYS = np.unique(_KEYS)
HAND_KIND = np.searchsorted(_KIND_KEYS, _KEYS)
KIND_RANK_PAIR, KIND_HOLDING = np.divmod(_KIND_KEYS, len(HOLDINGS))
HAND_KINDS = len(_KIND_KEYS)


class BoardKinds(NamedTuple):
    """A *stretch* is 32 sets of suited ranks, and has a row for each set of off-suit ranks."""

    ways: Ints  # int16 [13, 5, 193, 32]: to draw a pattern's cards of a rank, by how many are left
    pattern_value: Ints  # int16 [91, 193, 32]
    suited: Ints  # int16 [73, 32]: by stretch
    plain_value: Ints  # int16 [91, 1159, 32]
    flush_value: Ints  # int16 [92, 73, 32]
    hand: Ints  # int16 [338, 5]: low rank, high rank, rank pair, holding, the holding's ranks
    stretch: Ints  # int16 [73, 3]: cards in the suit, first row, end row
    off_suit: Ints  # uint8 [1159, 2]: by row, NO_RANK for a card that the board lacks
    category_floor: Ints  # int16 [9]


@cache
def board_kinds() -> BoardKinds:
    values = value_tables()
    by_pair = np.ascontiguousarray(values.plain.T)
    singles = np.array([(rank, NO_RANK) for rank in range(13)])
    off_suit_ranks = {3: RANK_PAIRS, 4: singles, 5: np.full((1, 2), NO_RANK)}
    off_suit: list[Ints] = []
    suited, stretches, patterns = [], [], []
    for size, off_ranks in off_suit_ranks.items():
        masks = subsets(ALL_RANKS, size)
        state: Ints = np.zeros(len(masks), np.int64)
        for rank in np.nonzero(masks[:, None] >> np.arange(13) & 1)[1].reshape(-1, size).T:
            state = values.add_rank[state, rank]
        grid = np.tile(state, (len(off_ranks), 1))
        for rank in off_ranks.T[: 5 - size]:
            grid = values.add_rank[grid, rank[:, None]]
        for row, pattern in zip(_rows(masks, PADDING), _rows(grid).swapaxes(0, 1), strict=True):
            suited.append(row)
            stretches.append((size, len(off_suit), len(off_suit) + len(off_ranks)))
            off_suit += list(off_ranks)
            patterns.append(pattern)

    choose = np.array([[comb(left, drawn) for drawn in range(5)] for left in range(5)])
    hand = [*RANK_PAIRS[KIND_RANK_PAIR].T, KIND_RANK_PAIR, KIND_HOLDING, HOLDINGS[KIND_HOLDING]]
    return BoardKinds(
        hand=aligned(np.stack(hand, axis=1), np.int16),
        ways=aligned(_rows(choose[:, values.pattern_counts].transpose(2, 0, 1)), np.int16),
        pattern_value=aligned(_rows(by_pair), np.int16),
        suited=aligned(np.array(suited), np.int16),
        stretch=aligned(np.array(stretches), np.int16),
        off_suit=aligned(np.array(off_suit), np.uint8),
        plain_value=aligned(by_pair.take(np.concatenate(patterns), axis=1), np.int16),
        flush_value=aligned(
            values.flush[(HOLDINGS[:, None, None] | np.array(suited)) & ALL_RANKS], np.int16
        ),
        category_floor=values.category_floor,
    )


def _rows(table: Ints, padding: int = 0) -> Ints:
    """The last axis cut into rows of 32."""
    widths = [(0, 0)] * (table.ndim - 1) + [(0, -table.shape[-1] % ROW)]
    return np.pad(table, widths, constant_values=padding).reshape(*table.shape[:-1], -1, ROW)
