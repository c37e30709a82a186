"""`hand_index` and `hands_at`."""

import numpy as np
import pytest

from gpueq import InputError, hand_index, hands_at
from gpueq.tables.request import table_request
from gpueq.tables.streets import street_rows


@pytest.mark.parametrize(
    ("street", "count", "step"),
    [("flop", 1_286_792, 1), ("turn", 13_960_050, 1), ("river", 123_156_254, 997)],
)
def test_a_rows_cards_lead_back_to_it(street, count, step):
    rows = np.append(np.arange(0, count, step), count - 1)
    assert np.array_equal(hand_index(*hands_at(street, rows)), rows)


@pytest.mark.parametrize("street", ["flop", "turn", "river"])
def test_the_cards_are_those_that_the_table_stores(street, cpu):
    stored = street_rows(table_request(street), slice(0, 5), cpu)
    hands, boards = hands_at(street, range(len(stored)), text=True)
    assert hands.tolist() == stored["hand"].to_pylist()
    assert boards.tolist() == stored["board"].to_pylist()


def test_suits_order_and_spelling_make_no_difference():
    (row,) = hand_index("AsKh", "Qh7d2c")
    assert [cards.item() for cards in hands_at("flop", row, text=True)] == ["AcKs", "Qs7h2d"]
    assert hand_index(["KdAh", "Ad Ks"], ["[2s 7c Qd]", "Q♠7♥2♣"]).tolist() == [row, row]
    assert hand_index([51, 37], [36, 18, 0]) == row
    assert hand_index("AsKs", "Qh7d2c") != row
    assert hand_index([], []).shape == (0,)
    assert [cards.shape for cards in hands_at("turn", [], text=True)] == [(0,), (0,)]


@pytest.mark.parametrize(
    ("call", "arguments", "cause"),
    [
        (hand_index, ["AsKh", ""], "3, 4 or 5 cards, not 0"),
        (hand_index, ["AsKh", None], "is not a card"),
        (hand_index, ["AsKh", [[1, 2]]], "3, 4 or 5 cards, not 2"),
        (hand_index, ["AsKh", ["Qh7d2c", "Qh7d2c3c"]], "row 1 must have 3 cards"),
        (hand_index, ["AsKh", [[1, 2, 3], [1, 2, 3, 4]]], "same number of cards"),
        (hand_index, ["AsKh", "As7d2c"], "uses a card twice"),
        (hands_at, ["preflop", 0], "flop, turn or river"),
        (hands_at, ["flop", [0, 1_286_792]], "0 to 1,286,791, and no row 1,286,792"),
        (hands_at, ["flop", -1], "no row -1"),
        (hands_at, ["flop", [0.5]], "whole numbers"),
        (hands_at, ["flop", [True]], "whole numbers"),
    ],
)
def test_bad_input_names_its_cause(call, arguments, cause):
    with pytest.raises(InputError, match=cause):
        call(*arguments)
