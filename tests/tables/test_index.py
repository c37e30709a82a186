from itertools import permutations
from math import comb

import numpy as np
import pytest

from gpueq import InputError
from gpueq.cards.combos import COMBO_CARDS
from gpueq.cards.deck import cards_of, parse_cards
from gpueq.tables.deals import card_array, pair_up
from gpueq.tables.index import board_names, street_index


def suit_variants(hand, board):
    return {
        tuple(frozenset(13 * suits[c // 13] + c % 13 for c in cards) for cards in (hand, board))
        for suits in permutations(range(4))
    }


@pytest.mark.parametrize(
    ("street", "rows"), [("flop", 1_286_792), ("turn", 13_960_050), ("river", 123_156_254)]
)
def test_a_deal_finds_the_row_that_holds_it_in_other_suits(street, rows):
    index = street_index(street)
    assert index.first_rows[-1] == rows
    random, size = np.random.default_rng(1), 2 + index.board_cards
    # A deck of three ranks makes the paired boards on which suits can be swapped.
    decks = [np.arange(52), np.flatnonzero(np.arange(52) % 13 > 9)]
    deals = np.array([random.permutation(deck)[:size] for deck in decks for _ in range(200)])
    found = index.locate(deals[:, :2], deals[:, 2:])
    for deal, row, board, combo in zip(deals.tolist(), *found, strict=True):
        variants = suit_variants(deal[:2], deal[2:])
        stored = frozenset(COMBO_CARDS[combo]), frozenset(cards_of(int(index.boards[board])))
        assert stored in variants
        assert index.weights(board, combo) == len(variants)
        combos = np.flatnonzero(index.has_row(slice(board, board + 1)))
        assert combos[row - index.first_rows[board]] == combo


def test_the_flops_weights_count_every_deal_once():
    index = street_index("flop")
    assert index.weights(*np.nonzero(index.has_row(slice(None)))).sum() == comb(52, 3) * comb(49, 2)


def test_boards_are_named_from_the_top_down():
    masks = np.array([sum(1 << card for card in parse_cards(b)) for b in ("2cQh7d", "7c7sAd")])
    assert board_names(masks, 3) == ["Qh7d2c", "Ad7s7c"]


@pytest.mark.parametrize(
    "hands",
    [
        ["Th9h", "As2c"],
        ["10h 9h", "aS2C"],
        ["T♥9♥", "[As,2c]"],
        np.array(["Th9h", "As2c"], object),
        np.array(["Th9h", "As2c"], np.dtypes.StringDType()),
        np.array([b"Th9h", b"As2c"]),
        np.array([[34, 33], [51, 0]], np.uint8),
    ],
)
def test_cards_are_read_however_they_are_given(hands):
    assert card_array(hands, 2, "hand").tolist() == [[34, 33], [51, 0]]


@pytest.mark.parametrize(
    ("hands", "cause"),
    [
        (["AsKh", "AsKhQd"], "row 1 must have 2 cards"),
        (["AsKh", "AKs"], "row 1: 'AK'"),
        (["AsKh", None], "row 1"),
        ([[0, 52]], "0 to 51"),
        ([[0, -1]], "0 to 51"),
        ([[0.0, 1.0]], "not as float64"),
        ([[0, 1, 2]], "2 card numbers"),
        ([[0, 1], [2]], "2 cards"),
        (["AsKh", "AsAs"], "row 1 uses a card twice"),
        (["AsKh", "2cKh"], "row 1 uses a card twice"),
        (["AsKh"] * 3, "3 hands and 2 boards"),
    ],
)
def test_bad_cards_are_refused_by_row(hands, cause):
    with pytest.raises(InputError, match=cause):
        pair_up(card_array(hands, 2, "hand"), card_array(["Qh7d2c"] * 2, 3, "board"))
