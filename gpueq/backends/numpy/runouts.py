"""Every runout for known hands."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.contract import TALLY, Runouts
from gpueq.backends.numpy.cards import tally_of
from gpueq.cards.combos import COMBO_MASK
from gpueq.cards.deck import DECK
from gpueq.cards.symmetry import subsets
from gpueq.cards.values import hand_values

_AT_ONCE = 1 << 16


def runouts(job: Runouts, first: int, end: int) -> Ints:
    hands = job.hands[first:end]
    tallies = np.zeros((*hands.shape, TALLY), np.int64)
    known = np.stack([job.boards[first:end], job.dead[first:end]], axis=1)
    for board, dead in np.unique(known, axis=0).tolist():
        items = np.flatnonzero((known == (board, dead)).all(axis=1))
        held = COMBO_MASK[hands[items]].sum(axis=1)
        deck = DECK & ~(board | dead | int(np.bitwise_and.reduce(held)))
        every = board | subsets(deck, 5 - board.bit_count())
        for boards in np.array_split(every, 1 + len(every) * len(items) // _AT_ONCE):
            values = hand_values(boards, hands[items].T[:, :, None])
            tallies[items] += tally_of(values, (boards & held[:, None] == 0).astype(np.int64))
    return tallies
