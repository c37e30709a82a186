"""Which row of a street table stands for a hand and a board.

Rows run through the suit-distinct boards in ascending order, and on each board through its
suit-distinct combos in ascending order. Suits that hold the same ranks on the board can be swapped
in the hand, and of the combos that such swaps make of each other the lowest has the row.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from gpueq.arrays import Bools, Ints
from gpueq.cards.combos import COMBO_CARDS, COMBO_INDEX, COMBOS
from gpueq.cards.deck import ALL_RANKS, CARD_NAMES, DECK
from gpueq.cards.symmetry import COMBO_IMAGE, RELABELLINGS, canonical, distinct_boards, subsets

BOARD_CARDS = {"flop": 3, "turn": 4, "river": 5}
WORDS = -(-COMBOS // 32)  # in a set of combos, held a bit each
BITS, ROWS_BEFORE = range(2)
# Deals located at a time: few enough that the steps between stay in the processor's cache.
PIECE = 1 << 15
_CHOOSE = np.array([[comb(card, n) for card in range(52)] for n in range(1, 6)], np.int32)
_BELOW = np.array([(1 << bit) - 1 for bit in range(32)], np.uint32)


class StreetIndex:
    def __init__(self, board_cards: int) -> None:
        self.board_cards = board_cards
        self.boards, self.board_weights = distinct_boards(board_cards)
        self.cards = board_cards_of(self.boards, board_cards)
        # A board's symmetry has a bit for each pair of neighbouring suits that hold the same ranks.
        suits = _suits(self.boards)
        self.symmetry = (suits[:-1] == suits[1:]).T @ np.array([1, 2, 4])
        self.lowest_combo, self.combo_weights = _combo_swaps()

        lowest = _pack(self.lowest_combo == np.arange(COMBOS))
        with_rows = lowest[self.symmetry]  # [boards, WORDS]
        holding = _pack((np.arange(52)[:, None, None] == COMBO_CARDS).any(axis=2))
        for cards in self.cards.T:
            with_rows &= ~holding[cards]
        counts = np.bitwise_count(with_rows).ravel()
        # Each word's bits lie beside the count of all the rows before it, so that a look-up waits
        # for memory once.
        self._words = np.zeros((len(counts), 2), np.uint32)
        self._words[:, BITS] = with_rows.ravel()
        self._words[1:, ROWS_BEFORE] = counts[:-1].cumsum(dtype=np.uint32)
        first_rows = np.append(self._words[::WORDS, ROWS_BEFORE], counts.sum())
        self.first_rows = first_rows.astype(np.int32)  # [boards + 1]

    def has_row(self, boards: slice) -> Bools:
        """[boards, 1326]: the combos that have a row on each of these boards."""
        words = self._words[:, BITS].reshape(-1, WORDS)[boards].copy().view(np.uint8)
        return np.unpackbits(words, axis=1, count=COMBOS, bitorder="little").view(bool)

    def locate(self, hands: Ints, boards: Ints) -> tuple[Ints, Ints, Ints]:
        """For cards [n, 2] and [n, board cards], none twice: the row, its board and its combo."""
        cards = list(boards.T)
        for a, b in combinations(range(len(cards)), 2):
            cards[a], cards[b] = np.minimum(cards[a], cards[b]), np.maximum(cards[a], cards[b])
        place = _CHOOSE[0].take(cards[0])
        for n in range(1, len(cards)):
            place += _CHOOSE[n].take(cards[n])
        found = self._real_boards.take(place)
        board, symmetry, relabelling = found >> 8, found >> 5 & 7, found & 31

        combo = COMBO_INDEX.take(hands[:, 0].astype(np.intp) * 52 + hands[:, 1])
        combo = COMBO_IMAGE.take(relabelling * COMBOS + combo)
        combo = self.lowest_combo.take(symmetry * COMBOS + combo)

        bits, rows_before = self._words.take(board * WORDS + (combo >> 5), axis=0).T
        return rows_before + np.bitwise_count(bits & _BELOW.take(combo & 31)), board, combo

    def find(self, rows: Ints) -> tuple[Ints, Ints]:
        """The board and the combo of each row."""
        board = np.searchsorted(self.first_rows, rows, "right") - 1
        # Two searches by halves: for the last word, and then the last bit, that starts by the row.
        word = np.zeros(len(rows), np.intp)
        for stride in (32, 16, 8, 4, 2, 1):
            further = np.minimum(word + stride, WORDS - 1)
            before = self._words.take(board * WORDS + further, axis=0)[:, ROWS_BEFORE]
            word = np.where(before <= rows, further, word)
        bits, rows_before = self._words.take(board * WORDS + word, axis=0).T
        bit = np.zeros(len(rows), np.intp)
        for stride in (16, 8, 4, 2, 1):
            before = rows_before + np.bitwise_count(bits & _BELOW.take(bit + stride))
            bit = np.where(before <= rows, bit + stride, bit)
        return board, 32 * word + bit

    def weights(self, board: Ints, combo: Ints) -> Ints:
        """How many real deals a row stands for."""
        swaps = self.combo_weights.take(self.symmetry.take(board) * COMBOS + combo)
        weights: Ints = (self.board_weights.take(board) * swaps).astype(np.int32)
        return weights

    @cached_property
    def _real_boards(self) -> Ints:
        """For every real board, ascending: its distinct board, that board's symmetry in three
        bits, and the relabelling to it in five."""
        real = subsets(DECK, self.board_cards)
        suits = _suits(real)
        # A suit goes to its place in the order of the rank masks: here, a digit in base 4.
        digits = np.zeros(len(real), np.int16)
        for a, b in combinations(range(4), 2):
            digits += np.where(suits[a] > suits[b], np.int16(4**a), np.int16(4**b))
        relabelling = np.zeros(4**4, np.int32)
        relabelling[RELABELLINGS @ 4 ** np.arange(4)] = np.arange(24)
        board = np.searchsorted(self.boards, canonical(real)).astype(np.int32)
        found: Ints = board << 8 | self.symmetry.astype(np.int32)[board] << 5 | relabelling[digits]
        return found


@cache
def street_index(street: str) -> StreetIndex:
    return StreetIndex(BOARD_CARDS[street])


def pieces(deals: int) -> Iterator[slice]:
    return (slice(first, first + PIECE) for first in range(0, deals, PIECE))


def cards_in(masks: Ints, count: int) -> Ints:
    """[masks, count]: the cards of each mask, ascending."""
    cards = np.empty((len(masks), count), np.int64)
    for n in range(count):
        lowest = masks & -masks
        cards[:, n] = np.bitwise_count(lowest - 1)
        masks = masks ^ lowest
    return cards


def board_cards_of(masks: Ints, count: int) -> Ints:
    """int8 [masks, count]: the highest rank first, and equal ranks from spades down."""
    cards = cards_in(masks, count)
    order = np.argsort(-(cards % 13 * 52 + cards), axis=1)
    return np.take_along_axis(cards, order, axis=1).astype(np.int8)


def card_names(cards: Ints) -> NDArray[np.str_]:
    """Each row of card numbers as text, such as `Qs7h2d`."""
    return np.array(CARD_NAMES).take(cards).view(f"U{2 * cards.shape[1]}").ravel()


def board_names(masks: Ints, count: int) -> list[str]:
    return list(card_names(board_cards_of(masks, count)).tolist())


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
    """[sets, 1326] to uint32 [sets, WORDS]."""
    padded = np.pad(combos, ((0, 0), (0, 32 * WORDS - COMBOS)))
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint32)
