"""From cards to a street table's row and back, with no table on disk."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpueq.arrays import Ints
from gpueq.cards.combos import COMBO_CARDS
from gpueq.errors import InputError
from gpueq.tables.deals import board_size, card_array, pair_up
from gpueq.tables.index import BOARD_CARDS, card_names, pieces, street_index


def hand_index(hands: ArrayLike, boards: ArrayLike) -> Ints:
    """The row of the flop, turn or river table that stands for each hand and board, as int64.

    Deals that differ only in their suits, or in the order of their cards, have the same row. Cards
    are given as to `BulkTable.lookup`, and the size of the boards says which street is meant.
    """
    streets = {cards: street for street, cards in BOARD_CARDS.items()}
    size = board_size(boards)
    if size not in streets:
        raise InputError(f"a board has 3, 4 or 5 cards, not {size}")
    index = street_index(streets[size])
    hole, shared = pair_up(card_array(hands, 2, "hand"), card_array(boards, size, "board"))
    rows = np.empty(len(hole), np.int64)
    for some in pieces(len(rows)):
        rows[some] = index.locate(hole[some], shared[some])[0]
    return rows


def hands_at(
    street: str, rows: ArrayLike, *, text: bool = False
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The hands and boards of some rows of the flop, turn or river table: `hand_index` reversed.

    They are int8 card numbers, [rows, 2] and [rows, board cards]. With `text`, they are what the
    table's `hand` and `board` columns hold.
    """
    if street not in BOARD_CARDS:
        raise InputError(f"the street must be flop, turn or river, not {street!r}")
    index = street_index(street)
    wanted = _row_numbers(rows, street, int(index.first_rows[-1]))
    hands = np.empty((len(wanted), 2), np.int8)
    boards = np.empty((len(wanted), index.board_cards), np.int8)
    for some in pieces(len(wanted)):
        board, combo = index.find(wanted[some])
        hands[some] = COMBO_CARDS.take(combo, axis=0)
        boards[some] = index.cards.take(board, axis=0)
    return (card_names(hands), card_names(boards)) if text else (hands, boards)


def _row_numbers(rows: ArrayLike, street: str, count: int) -> Ints:
    numbers = np.atleast_1d(rows)
    if numbers.size == 0:
        return np.empty(0, np.int32)
    if numbers.dtype.kind not in "iu" or numbers.ndim != 1:
        raise InputError(
            f"give rows as a list of whole numbers, not as {numbers.dtype.name} "
            f"of shape {numbers.shape}"
        )
    if (wrong := numbers[(numbers < 0) | (numbers >= count)]).size:
        raise InputError(f"the {street} table has rows 0 to {count - 1:,}, and no row {wrong[0]:,}")
    return numbers.astype(np.int32)
