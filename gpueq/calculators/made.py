"""What a hand has made so far, from any number of cards up to seven."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Ints
from gpueq.cards.deck import ALL_RANKS
from gpueq.cards.values import CATEGORY_SHIFT, flush_strength, plain_strength


class Ranks(NamedTuple):
    """Masks of the ranks held at least once, twice, three times and four times."""

    held: Ints
    pairs: Ints
    trips: Ints
    quads: Ints

    @classmethod
    def of_counts(cls, counts: Ints) -> "Ranks":
        """From [..., 13] cards of each rank."""
        return cls(*((counts > n) @ (1 << np.arange(13)) for n in range(4)))

    def plus(self, masks: Iterable[Ints]) -> "Ranks":
        """With one more card of each rank in each mask, broadcast."""
        held, pairs, trips, quads = self
        for mask in masks:
            quads, trips, pairs = quads | trips & mask, trips | pairs & mask, pairs | held & mask
            held = held | mask
        return Ranks(held, pairs, trips, quads)

    def category(self) -> Ints:
        """The category, as if flushes did not exist."""
        return plain_strength(*self) >> CATEGORY_SHIFT


def strength(cards: Ints) -> Ints:
    """For masks of five to seven cards: a number that is higher for the better hand."""
    suits = [cards >> 13 * suit & ALL_RANKS for suit in range(4)]
    none = np.zeros_like(cards)
    plain = plain_strength(*Ranks(none, none, none, none).plus(suits))
    best: Ints = np.max([plain, *map(flush_strength, suits)], axis=0)
    return best


def runs(length: int) -> Ints:
    """The rank masks of `length` ranks in a row, from the one with the ace low to the highest."""
    ace_low_too = (1 << length) - 1 << np.arange(15 - length)
    masks: Ints = ace_low_too >> 1 | (ace_low_too & 1) << 12
    return masks


def has_run(ranks: Ints, length: int, *, at_least: int | None = None) -> Bools:
    """Whether rank masks hold all of some `length` ranks in a row, or `at_least` of them."""
    found: Bools = (np.bitwise_count(ranks[..., None] & runs(length)) >= (at_least or length)).any(
        -1
    )
    return found


@cache
def straight_heights() -> Ints:
    """[8192], by rank mask: 0 for no straight, 1 for a wheel, and so on up to 10."""
    straights = runs(5)
    made = np.arange(1 << 13)[:, None] & straights == straights
    heights: Ints = (made * np.arange(1, 11)).max(axis=1)
    return heights
