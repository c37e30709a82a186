"""Counting deals of a hand and a board by kind, since there are billions of them one by one."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from gpueq.arrays import Ints

_CHOOSE = np.array([[math.comb(n, k) for k in range(6)] for n in range(14)])


@dataclass(frozen=True)
class Deals:
    """Each hand, with every way to add cards to a board. Cards are masks."""

    board: int
    to_come: int
    deck: int  # neither on the board nor dead
    hands: Ints  # within the deck; a single 0 where there is no hand
    weights: Ints  # whole numbers

    @property
    def cards(self) -> int:
        return self.board.bit_count() + self.to_come

    def merged(self, kinds: Ints) -> tuple[Ints, Ints]:
        """One hand of each kind, from [hands, ...] traits, and the whole weight of that kind."""
        _, first, kind = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
        return self.hands[first], totals(kind.ravel(), self.weights, len(first))


def card_grid(cards: Ints | int) -> Ints:
    """[..., 4, 13]: 1 for each suit and rank in the masks."""
    grid: Ints = np.asarray(cards)[..., None, None] >> np.arange(52).reshape(4, 13) & 1
    return grid


def rank_counts(cards: Ints | int) -> Ints:
    counts: Ints = card_grid(cards).sum(axis=-2)
    return counts


def suit_counts(cards: Ints | int) -> Ints:
    counts: Ints = card_grid(cards).sum(axis=-1)
    return counts


@cache
def spreads(cards: int, piles: int) -> Ints:
    """[spreads, piles]: every way to spread some cards over 13 ranks, or over 4 suits."""
    choices = np.array(list(combinations_with_replacement(range(piles), cards)), np.int64)
    counts: Ints = np.eye(piles, dtype=np.int64)[choices].sum(axis=1)
    return counts


def ways(taken: Ints, left: Ints) -> Ints:
    """[spreads, decks]: the sets of cards that are each spread, from [decks, piles] cards left."""
    product = np.ones((len(taken), len(left)), np.int64)
    for pile in range(taken.shape[1]):
        product *= _CHOOSE[left[:, pile]].T[taken[:, pile]]
    return product


def totals(keys: Ints, weights: Ints, size: int) -> Ints:
    """The weights summed by key. Unlike `np.bincount`, it stays exact past 2**53."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, keys.ravel(), weights.ravel())
    return sums
