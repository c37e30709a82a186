"""Long columns of cards as text, read all at once."""

from collections.abc import Sequence

import numpy as np

from gpueq.arrays import Bools, Ints
from gpueq.cards.deck import CARD_NAMES

_MOST_CARDS = 5  # A longer text is rare, and would slow every other.
_CARD_BITS = np.zeros((128, 128), np.int64)  # by the codes of a rank and a suit
for _card, (_rank, _suit) in enumerate(map(str.encode, CARD_NAMES)):
    _CARD_BITS[_rank, _suit] = 1 << _card


def plain_masks(texts: Sequence[str]) -> tuple[Ints, Bools]:
    """Each text's mask, and whether it is plain: up to five cards just as in `Th9d2c`, or empty.

    Where it is not, the mask means nothing, and `parse_cards` must read the text.
    """
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    starts = lengths.cumsum() - lengths
    letters = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    masks = np.zeros(len(texts), np.int64)
    for place in range(0, 2 * _MOST_CARDS, 2):
        long_enough = np.flatnonzero(lengths >= place + 2)
        ranks = starts[long_enough] + place
        masks[long_enough] |= _CARD_BITS[letters[ranks], letters[ranks + 1]]
    # A pair of letters that is no card, or a card twice, leaves the mask a bit short.
    return masks, 2 * np.bitwise_count(masks) == lengths
