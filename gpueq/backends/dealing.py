"""How cards are drawn, the same on every backend.

Random numbers are a function of a key and a counter (SplitMix64's), so any item can be dealt
without those before it. `random_bits(key, n)` is the key's nth number, and serves as a key in its
turn.

Ranges are dealt one after the other, each from its combos that are still live. Alone that would
favour the first. The deal's *importance*, the product of each range's live share of its weight,
makes it the joint deal, and no deal is thrown away unless a range has nothing left.
"""

import hashlib
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Ints
from gpueq.cards.combos import COMBO_INDEX, COMBOS

GOLDEN, STIR_1, STIR_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB

# A range is drawn from blindly this often, and then by a scan of its live combos.
TRIES = 15
DRAW_BITS, GUIDE_BITS = 53, 11

# A deal's counters: 16 for each range, one for each seat's action, and one for loose cards.
FIRST_ACTION_DRAW, CARD_DRAW = 160, 170


def key_for(*names: object) -> int:
    """A 64-bit key from a seed and whatever else sets a stream apart."""
    return int.from_bytes(hashlib.blake2b(repr(names).encode(), digest_size=8).digest(), "little")


class RangeTables(NamedTuple):
    """Ranges laid out for drawing."""

    combos: Ints  # uint16 [ranges, 1326]: the heaviest first, so that a scan is short
    ends: Ints  # int64 [ranges, 1326]: a 53-bit draw takes the first combo whose end is above it
    guide: Ints  # uint16 [ranges, 2048]: where to start looking, by the draw's top bits
    pair: Ints  # int32 [ranges, 52, 52]: the weight of two cards
    card: Ints  # int64 [ranges, 52]: the weight of all the combos that hold a card
    total: Ints  # int64 [ranges]
    uniform: Ints  # uint8 [ranges]: 1 for any two cards, whose live share is the same in every deal


def range_tables(weights: Ints, deck_size: int = 52) -> RangeTables:
    """From whole weights [ranges, 1326], none empty, over a deck of that many unknown cards."""
    combos = np.argsort(-weights, axis=1, kind="stable")
    running = np.take_along_axis(weights, combos, axis=1).cumsum(axis=1, dtype=np.int64)
    total = running[:, -1].copy()
    ends = (running / total[:, None] * 2.0**DRAW_BITS).astype(np.int64)
    # Each row's count of the ends that are at or below each guide's first draw.
    guides = (1 << GUIDE_BITS) + 1
    passed = -(-ends >> DRAW_BITS - GUIDE_BITS) + guides * np.arange(len(ends))[:, None]
    counts = np.bincount(passed.ravel(), minlength=guides * len(ends)).reshape(-1, guides)
    guide = counts[:, :-1].cumsum(axis=1, dtype=np.uint16)
    padded = np.zeros((len(weights), COMBOS + 1), np.int32)
    padded[:, :COMBOS] = weights
    pair = padded.take(COMBO_INDEX, axis=1)
    uniform = total == weights.max(axis=1).astype(np.int64) * (deck_size * (deck_size - 1) // 2)
    card = pair.sum(axis=2, dtype=np.int64)
    return RangeTables(
        combos.astype(np.uint16), ends, guide, pair, card, total, uniform.astype(np.uint8)
    )
