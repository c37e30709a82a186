"""Exact three-way preflop showdowns between classes, by finishing order.

A deal's counts are its NO_FLUSH part plus a part for each suit. Over all the deals of three classes
the four suits' parts have the same sum, so only clubs are counted. To clubs, the 1,326 combos are
416 *views*: a class, and which of its ranks are clubs. Each three views are counted once, and
weighted by the deals that look so.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.board_kinds import HAND_KIND, HAND_KINDS
from gpueq.backends.contract import NO_FLUSH, ORDERS, Backend, ThreeWay
from gpueq.cards.combos import CLASSES, COMBO_CLASS, COMBO_MASK

BOARDS = comb(46, 5)  # that three hands leave
CLUBS = 0

# [13, 3]: each hand's place in each order.
PLACES = np.array([[int(digit) for digit in str(order)] for order in ORDERS])

# For each view, in the order of the classes: one of its combos, and how many it has.
_, _VIEW_COMBO, _COMBO_VIEW, _VIEW_SIZE = np.unique(
    COMBO_CLASS * HAND_KINDS + HAND_KIND[CLUBS],
    return_index=True,
    return_inverse=True,
    return_counts=True,
)
_VIEWS = len(_VIEW_COMBO)
_VIEW_CLASS = COMBO_CLASS[_VIEW_COMBO]


class Triples(NamedTuple):
    classes: Ints  # [triples, 3]
    counts: Ints  # int64 [triples, 13]: the deals and boards that end in each of ORDERS


def triples_with(hand: int, others: Ints, backend: Backend) -> Triples:
    """The class `hand` with each two of the ascending classes `others`, the lower of them first."""
    views, deals = _deals(hand, others)
    combos = _VIEW_COMBO[views]
    counts = _parts(combos, NO_FLUSH, backend) + 4 * _parts(combos, CLUBS, backend)
    square = np.zeros((CLASSES, CLASSES, len(ORDERS)), np.int64)
    np.add.at(square, tuple(_VIEW_CLASS[views[:, 1:]].T), counts * deals[:, None])
    second, third = others[np.array(np.triu_indices(len(others)))]
    classes = np.column_stack([np.full_like(second, hand), second, third])
    return Triples(classes, square[second, third])


def reseated(seats: Ints) -> Ints:
    """[13]: the columns that give the counts when hand n is the one that was hand `seats[n]`."""
    same = (PLACES[:, None] == PLACES[:, seats]).all(axis=2)
    columns: Ints = same.argmax(axis=1)
    return columns


def _deals(hand: int, others: Ints) -> tuple[Ints, Ints]:
    """The triples of views [n, 3] that can be dealt, and the deals of combos that each has."""
    combos = np.flatnonzero(np.isin(COMBO_CLASS, others))
    apart = COMBO_MASK[combos, None] & COMBO_MASK[combos] == 0
    in_order = COMBO_CLASS[combos, None] <= COMBO_CLASS[combos]
    second, third = (combos[index] for index in np.nonzero(apart & in_order))
    cards = COMBO_MASK[second] | COMBO_MASK[third]
    two_views = _COMBO_VIEW[second] * _VIEWS + _COMBO_VIEW[third]

    views, deals = [], []
    for view in np.flatnonzero(hand == _VIEW_CLASS):
        # A view's combos differ only in the other suits, so one stands for them all.
        live = cards & COMBO_MASK[_VIEW_COMBO[view]] == 0
        ways = np.bincount(two_views[live])
        dealt = np.flatnonzero(ways)
        views.append(np.column_stack([np.full_like(dealt, view), *np.divmod(dealt, _VIEWS)]))
        deals.append(_VIEW_SIZE[view] * ways[dealt])
    return np.concatenate(views), np.concatenate(deals)


def _parts(combos: Ints, suit: int, backend: Backend) -> Ints:
    """int64 [n, 13]: a part of each deal. Deals of the same kinds share the work."""
    if not len(combos):  # as for three of the same pair
        return np.zeros((0, len(ORDERS)), np.int64)
    kinds = HAND_KIND[suit, combos]
    swapped = kinds[:, 1] > kinds[:, 2]
    kinds[swapped] = kinds[swapped][:, [0, 2, 1]]
    keys = kinds @ HAND_KINDS ** np.array([2, 1, 0])
    _, distinct, found = np.unique(keys, return_index=True, return_inverse=True)
    counts = backend.three_way(ThreeWay(kinds[distinct], suit)).astype(np.int64)[found]
    counts[swapped] = counts[swapped][:, reseated(np.array([0, 2, 1]))]
    return counts
