"""The model's tables: for each class, the kinds of board that it meets, and how it fares on them.

A *situation* is a group of boards on which one class is about equally strong. Within a situation,
the opponents' hands are taken to be independent, but for the high cards that they take from each
other. `preflop/solvers/make_situations.py` makes the file.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints, aligned
from gpueq.backends.lookups import CLASS_LANES
from gpueq.cards.combos import (
    CLASS_FIRST_COMBO,
    CLASS_INDEX,
    CLASS_SIZE,
    CLASSES,
    COMBO_CARDS,
    COMBOS,
)
from gpueq.cards.ranking import RANKING

FILE = Path(__file__).with_name("situations.npz")
SITUATIONS = 8
MET, WON, TIED = range(3)  # the parts of a matchup

RANK = np.argsort([CLASS_INDEX[name] for name in RANKING])
DEALT = CLASS_SIZE / COMBOS
# The model errs about twice as much for a pair, whose two outs the other hands may hold.
MARGIN_TIMES = np.where(CLASS_SIZE == 6, 2.0, 1.0)
# What a seat that leaves the chart is believed to go all in with: any hand, but mostly a good one.
GOOD_HANDS = 0.5 ** (RANK / 8) + 1e-3

# What each rank counts for, from the deuce up, in the two directions in which hands take cards from
# each other: the aces, and the other cards that ranges are made of.
DIRECTIONS = np.array(
    [
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 0.05, 0.1, 0.2, 0.3, 0.55, 0.65, 0.8, 1, 0],
    ]
)
# Any sum over cards has a correlation of -2/43 between two hands that are dealt from 45 cards. Half
# of that goes into the square of a pull.
_PULL_SCALE = (1 / 43) ** 0.5

# The last two rows of a running sum: any two cards, and GOOD_HANDS.
ANY_TWO_ROW, GOOD_HANDS_ROW = CLASSES - 1, CLASSES
# Equity against about this many of the best classes is the order that ranges follow most closely.
_ORDERED_AGAINST = 30


def best_hands(classes: float) -> Floats:
    """[169]: a range of about so many of the best classes, with a soft edge."""
    frequencies: Floats = 0.5 ** ((RANK / classes) ** 2)
    return frequencies


class Situations(NamedTuple):
    """float32 arrays whose last axis is the hero's class."""

    chance: Floats  # [situations, 169]
    # [169, 2, 3, situations, 169]: the chance that an opponent holds each class, and that it holds
    # it and loses (a tie is half); each as it is, and weighted by the class's two pulls.
    held: Floats
    # [169, 3, 169]: over all boards, the chance that an opponent holds each class, holds it and
    # loses (a tie is half), and holds it and ties. These are exact.
    matchups: Floats


@cache
def situations() -> Situations:
    with np.load(FILE) as stored:
        chance, count, win, tie = (stored[name] for name in ("chance", "count", "win", "tie"))
    held = np.array([count, win])[:, None] * _pulls(count)
    met, won = np.einsum("hs,khso->kho", chance, np.array([count, win]))
    return Situations(
        np.ascontiguousarray(chance.T),
        np.ascontiguousarray(held.transpose(4, 0, 1, 3, 2)),
        np.ascontiguousarray(np.array([met, won, met * tie]).transpose(2, 0, 1)),
    )


def _pulls(count: Floats) -> Floats:
    """[3, hero, situation, opponent]: 1, and each direction with mean 0 and a fixed variance."""
    basis = [np.ones_like(count)]
    for cards in DIRECTIONS[:, COMBO_CARDS[CLASS_FIRST_COMBO] % 13].sum(axis=2, dtype=np.float32):
        direction = cards - sum(((count * known) @ cards)[..., None] * known for known in basis)
        spread = np.sqrt((count * direction**2).sum(axis=2, keepdims=True))
        basis.append(direction / spread.clip(min=1e-3))
    pulls = np.array(basis)
    pulls[1:] *= _PULL_SCALE
    return pulls


class RunningSums(NamedTuple):
    """The tables summed over the opponent's best 1, 2, ... classes, for the compiled kernels.

    A range is nearly "the best so many hands". Its frequency changes only a few times on the way
    down `order`, so its sum over a table is a few rows of these, and not all 169.
    """

    held: Floats  # [170, 2, 3, situations, 192]
    matchups: Floats  # [170, 3, 192]
    chance: Floats  # [situations, 192]
    dealt: Floats  # [192]: each class's share of all the combos
    good_hands: Floats  # [192]
    margin_times: Floats  # [192]
    order: Ints  # int32 [192]


@cache
def running_sums() -> RunningSums:
    tables = situations()
    met, won, _ = np.einsum("o,okh->kh", best_hands(_ORDERED_AGAINST), tables.matchups)
    order = np.argsort(-won / met, kind="stable")

    def running(table: Floats) -> Floats:
        good_hands = np.tensordot(GOOD_HANDS.astype(np.float32), table, 1)
        sums = np.concatenate([table[order].cumsum(axis=0), good_hands[None]])
        return np.pad(sums, [(0, 0)] * (sums.ndim - 1) + [(0, CLASS_LANES - CLASSES)], "edge")

    def padded(table: Floats) -> Floats:
        padding = [(0, 0)] * (table.ndim - 1) + [(0, CLASS_LANES - CLASSES)]
        return aligned(np.pad(table, padding), np.float32)

    return RunningSums(
        held=running(tables.held),
        matchups=aligned(running(tables.matchups), np.float32),
        chance=padded(tables.chance),
        dealt=padded(DEALT),
        good_hands=padded(GOOD_HANDS),
        margin_times=padded(MARGIN_TIMES),
        order=np.pad(order, (0, CLASS_LANES - CLASSES), "edge").astype(np.int32),
    )
