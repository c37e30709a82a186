"""The 1,326 two-card combos and their 169 classes.

Classes run through the grid row by row from AA, suited hands above the diagonal. Combos are
numbered class by class, each with its higher card first.
"""

from itertools import combinations, permutations

import numpy as np

from gpueq.cards.deck import RANKS, cards_text

COMBOS = 1326
CLASSES = 169


def _cell(row: int, column: int) -> tuple[str, list[tuple[int, int]]]:
    high, low = 12 - min(row, column), 12 - max(row, column)
    if row == column:
        suffix, suits = "", list(combinations((3, 2, 1, 0), 2))
    elif row < column:
        suffix, suits = "s", [(suit, suit) for suit in (3, 2, 1, 0)]
    else:
        suffix, suits = "o", [(a, b) for a, b in permutations((3, 2, 1, 0), 2)]
    return RANKS[high] + RANKS[low] + suffix, [(13 * a + high, 13 * b + low) for a, b in suits]


_GRID = [_cell(row, column) for row in range(13) for column in range(13)]

CLASS_NAMES = tuple(name for name, _ in _GRID)
CLASS_INDEX = {name: index for index, name in enumerate(CLASS_NAMES)}
CLASS_SIZE = np.array([len(combos) for _, combos in _GRID])
CLASS_FIRST_COMBO = np.cumsum(CLASS_SIZE) - CLASS_SIZE

COMBO_CARDS = np.array([combo for _, combos in _GRID for combo in combos])  # [1326, 2]
COMBO_MASK = (1 << COMBO_CARDS).sum(axis=1)
COMBO_CLASS = np.repeat(np.arange(CLASSES), CLASS_SIZE)
COMBO_NAMES = tuple(cards_text(cards) for cards in COMBO_CARDS.tolist())

# [52, 52], in either order; -1 on the diagonal.
COMBO_INDEX = np.full((52, 52), -1)
COMBO_INDEX[COMBO_CARDS[:, 0], COMBO_CARDS[:, 1]] = np.arange(COMBOS)
COMBO_INDEX[COMBO_CARDS[:, 1], COMBO_CARDS[:, 0]] = np.arange(COMBOS)
