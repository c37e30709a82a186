"""Which row of a street table stands for a hand and a board.

Rows run through the suit-distinct boards in ascending order, and on each board through its
suit-distinct combos in ascending order. Suits that hold the same ranks on the board can be swapped
in the hand, and of the combos that such swaps make of each other the lowest has the row.
"""

from functools import cache, cached_property
from itertools import combinations
from math import comb

import numpy as np

from gpueq.arrays import Bools, Ints
from gpueq.cards.combos import COMBO_CARDS, COMBO_INDEX, COMBOS
from gpueq.cards.deck import ALL_RANKS, CARD_NAMES, DECK
from gpueq.cards.symmetry import COMBO_IMAGE, RELABELLINGS, canonical, distinct_boards, subsets

BOARD_CARDS = {"flop": 3, "turn": 4, "river": 5}
WORDS = -(-COMBOS // 64)  # in a set of combos, held a bit each
_CHOOSE = np.array([[comb(card, n) for card in range(52)] for n in range(1, 6)], np.int32)


class StreetIndex:
    def __init__(self, board_cards: int) -> None:
        self.board_cards = board_cards
        self.boards, self.board_weights = distinct_boards(board_cards)
        # A board's symmetry has a bit for each pair of neighbouring suits that hold the same ranks.
        suits = _suits(self.boards)
        self.symmetry = (suits[:-1] == suits[1:]).T @ np.array([1, 2, 4])
        self.lowest_combo, self.combo_weights = _combo_swaps()

        self._with_rows = _pack(self.lowest_combo == np.arange(COMBOS))[
            self.symmetry
        ]  # [boards, WORDS]
        holding = _pack((np.arange(52)[:, None, None] == COMBO_CARDS).any(axis=2))
        for cards in cards_in(self.boards, board_cards).T:
            self._with_rows &= ~holding[cards]
        counts = np.bitwise_count(self._with_rows).ravel()
        self._rows_before = np.concatenate([[0], counts], dtype=np.int32).cumsum(dtype=np.int32)
        self.first_rows = self._rows_before[::WORDS]  # [boards + 1]

    def has_row(self, boards: slice) -> Bools:
        """[boards, 1326]: the combos that have a row on each of these boards."""
        words = self._with_rows[boards].view(np.uint8)
        return np.unpackbits(words, axis=1, count=COMBOS, bitorder="little").view(bool)

    def locate(self, hands: Ints, boards: Ints) -> tuple[Ints, Ints, Ints]:
        """For cards [n, 2] and [n, board cards], none twice: the row, its board and its combo."""
        cards = list(boards.T)
        for a, b in combinations(range(len(cards)), 2):
            cards[a], cards[b] = np.minimum(cards[a], cards[b]), np.maximum(cards[a], cards[b])
        place: Ints = np.add.reduce([_CHOOSE[n].take(card) for n, card in enumerate(cards)])
        found = self._real_boards.take(place)
        board, relabelling = found >> 5, found & 31

        combo = COMBO_INDEX.take(hands[:, 0].astype(np.intp) * 52 + hands[:, 1])
        combo = COMBO_IMAGE.take(relabelling * COMBOS + combo)
        combo = self.lowest_combo.take(self.symmetry.take(board) * COMBOS + combo)

        word = board * WORDS + (combo >> 6)
        below = (np.uint64(1) << (combo & 63).astype(np.uint64)) - np.uint64(1)
        row = self._rows_before.take(word) + np.bitwise_count(self._with_rows.take(word) & below)
        return row, board, combo

    def weights(self, board: Ints, combo: Ints) -> Ints:
        """How many real deals a row stands for."""
        swaps = self.combo_weights.take(self.symmetry.take(board) * COMBOS + combo)
        weights: Ints = (self.board_weights.take(board) * swaps).astype(np.int32)
        return weights

    @cached_property
    def _real_boards(self) -> Ints:
        """For every real board, ascending: 32 * its distinct board + the relabelling to it."""
        real = subsets(DECK, self.board_cards)
        suits = _suits(real)
        # A suit goes to its place in the order of the rank masks: here, a digit in base 4.
        digits = np.zeros(len(real), np.int16)
        for a, b in combinations(range(4), 2):
            digits += np.where(suits[a] > suits[b], np.int16(4**a), np.int16(4**b))
        relabelling = np.zeros(4**4, np.int32)
        relabelling[RELABELLINGS @ 4 ** np.arange(4)] = np.arange(24)
        board = np.searchsorted(self.boards, canonical(real)).astype(np.int32)
        found: Ints = 32 * board + relabelling[digits]
        return found


@cache
def street_index(street: str) -> StreetIndex:
    return StreetIndex(BOARD_CARDS[street])


def cards_in(masks: Ints, count: int) -> Ints:
    """[masks, count]: the cards of each mask, ascending."""
    cards = np.empty((len(masks), count), np.int64)
    for n in range(count):
        lowest = masks & -masks
        cards[:, n] = np.bitwise_count(lowest - 1)
        masks = masks ^ lowest
    return cards


def board_names(masks: Ints, count: int) -> list[str]:
    """Such as `Qs7h2d`: the highest rank first, and equal ranks from spades down."""
    cards = cards_in(masks, count)
    order = np.argsort(-(cards % 13 * 52 + cards), axis=1)
    names = np.array(CARD_NAMES)[np.take_along_axis(cards, order, axis=1)]
    return list(names.view(f"U{2 * count}").ravel().tolist())


def _suits(masks: Ints) -> Ints:
    """[4, masks]: the ranks held in each suit."""
    return np.array([(masks >> 13 * suit & ALL_RANKS).astype(np.int16) for suit in range(4)])


def _combo_swaps() -> tuple[Ints, Ints]:
    """[8, 1326] by symmetry: the lowest combo that swaps make of each, and how many they make."""
    lowest, counts = np.zeros((2, 8, COMBOS), np.int64)
    for symmetry in range(8):
        alike = np.cumsum([0, *(not symmetry >> bit & 1 for bit in range(3))])
        swaps = (alike[RELABELLINGS] == alike).all(axis=1)
        lowest[symmetry] = COMBO_IMAGE[swaps].min(axis=0)
        counts[symmetry] = np.bincount(lowest[symmetry])[lowest[symmetry]]
    return lowest, counts


def _pack(combos: Bools) -> Ints:
    """[sets, 1326] to uint64 [sets, WORDS]."""
    padded = np.pad(combos, ((0, 0), (0, 64 * WORDS - COMBOS)))
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)
