from itertools import combinations
from math import comb

import numpy as np
import pyarrow as pa
import pytest

from gpueq import InputError
from gpueq.backends.choice import choose_backend
from gpueq.cards.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASK
from gpueq.cards.deck import cards_text, mask_of, parse_cards
from gpueq.cards.notation import parse_range
from gpueq.cards.values import hand_values
from gpueq.tables.index import street_index
from gpueq.tables.request import table_request
from gpueq.tables.streets import street_rows
from gpueq.tables.write import estimate_table, table

RANGES = ["22+,A2s+,KTo+", "QQ+,AKs:0.25,76s:0.333"]


def by_runout(hand, board, text):
    """[3, runouts]: the weight that the hand beats, ties and meets, every showdown played out."""
    deck = [card for card in range(52) if card not in (*hand, *board)]
    boards = np.array([[mask_of((*board, *more))] for more in combinations(deck, 5 - len(board))])
    weights = parse_range(text).weights * (COMBO_MASK & (boards | mask_of(hand)) == 0)
    mine, theirs = hand_values(boards, COMBO_INDEX[*hand]), hand_values(boards, np.arange(1326))
    return np.array([(weights * kept).sum(axis=1) for kept in (mine > theirs, mine == theirs, 1)])


@pytest.fixture(scope="module")
def flops(tmp_path_factory):
    return table("flop", tmp_path_factory.mktemp("flop"), backend="numba")


def test_the_flop_table_holds_every_deal_once(flops):
    rows, estimate = flops.to_arrow(), estimate_table("flop")
    assert flops.rows == len(rows) == estimate.rows == 1_286_792
    assert 0.7 < sum(p.stat().st_size for p in flops.path.glob("part*")) / estimate.bytes < 1.1
    weight, wins, ties = (rows[c].to_numpy().astype(int) for c in ("weight", "wins", "ties"))
    assert weight.sum() == comb(52, 3) * comb(49, 2)
    assert weight @ (2 * wins + ties) == weight.sum() * 1_070_190


def test_a_look_up_takes_any_suits_and_order(flops):
    found = flops.lookup(["AsKh", "KcAd"], ["Qh7d2c", "2s Qc 7h"]).to_pylist()
    row = {"board": "Qs7h2d", "hand": "AcKs", "weight": 24, "wins": 589_791, "ties": 11_469}
    assert found == [row | {"total": 1_070_190, "equity": (589_791 + 11_469 / 2) / 1_070_190}] * 2


def test_every_row_is_found_by_its_own_cards(flops):
    rows = flops.to_arrow()
    rows = rows.take(np.random.default_rng(1).integers(len(rows), size=100_000))
    text = rows.cast(pa.schema([(f.name, pa.string()) for f in rows.schema]))
    assert flops.lookup(text["hand"], text["board"]).cast(text.schema) == text


def test_one_board_serves_many_hands(flops):
    board = parse_cards("8h8d3h")
    hands = COMBO_CARDS[COMBO_MASK & mask_of(board) == 0]
    found = flops.lookup(hands, board, ["equity"])
    assert found.column_names == ["equity"]
    assert found["equity"].to_numpy().mean() == pytest.approx(0.5, abs=1e-12)
    for n in (0, 500, 1175):
        wins, ties, total = by_runout(hands[n].tolist(), board, "random").sum(axis=1)
        assert found["equity"][n].as_py() == (wins + ties / 2) / total
    assert len(flops.lookup([], board)) == 0
    with pytest.raises(InputError, match="no column 'win', only board, hand"):
        flops.lookup(hands, board, ["win"])


@pytest.mark.parametrize(("street", "bins"), [("flop", 7), ("turn", 10), ("river", None)])
def test_random_rows_equal_every_showdown_played_out(street, bins):
    random, request = np.random.default_rng(2), table_request(street, RANGES, histogram=bins)
    for board in random.integers(len(street_index(street).boards) - 2, size=3).tolist():
        rows = street_rows(request, slice(board, board + 2), choose_backend("numba", 1))
        assert "wins2" not in rows.column_names
        for row in rows.take(random.integers(len(rows), size=3)).to_pylist():
            cards = parse_cards(row["hand"]), parse_cards(row["board"])
            (wins, ties, total), weighted = (by_runout(*cards, text) for text in RANGES)
            counts = [wins.sum(), ties.sum(), total.sum()]
            assert [row["wins1"], row["ties1"], row["total1"]] == counts
            assert row["equity2"] == pytest.approx(
                weighted.sum(axis=1) @ [1, 0.5, 0] / weighted[2].sum(), abs=1e-12
            )
            if bins:
                places = np.minimum((2 * wins + ties) * bins // (2 * total), bins - 1).astype(int)
                assert row["histogram1"] == np.bincount(places, minlength=bins).tolist()


@pytest.mark.usefixtures("small")
def test_histograms_and_blocked_ranges_survive_the_file_and_the_look_up(tmp_path):
    turns = table("turn", tmp_path, vs=["random", "22"], histogram=5, backend="numba")
    rows = turns.to_arrow().to_pylist()
    blocked = [row for row in rows if row["equity2"] is None]
    assert {(row["total2"], *row["histogram2"]) for row in blocked} == {(0,) * 6}
    assert {sum(row["histogram1"]) for row in rows} == {46}
    hands = [cards_text(parse_cards(row["hand"])[::-1]) for row in rows]
    assert turns.lookup(hands, [row["board"] for row in rows]).to_pylist() == rows
