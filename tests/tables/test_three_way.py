"""The three-way table, on a few classes at a time."""

from collections import Counter
from itertools import combinations_with_replacement, permutations, product
from math import comb

import numpy as np
import pytest

import gpueq
from gpueq import InputError
from gpueq.backends.contract import ORDERS
from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_INDEX, CLASS_SIZE, COMBO_MASK
from gpueq.cards.deck import DECK
from gpueq.cards.symmetry import subsets
from gpueq.cards.values import hand_values
from gpueq.showdown.preflop import class_matchups
from gpueq.showdown.three_way import PLACES, reseated, triples_with
from gpueq.tables import three_way
from gpueq.tables.three_way import COUNTS

CLASSES = ["AA", "AKs", "AQs", "AKo", "KK", "T9s", "98o", "72o", "22"]  # in grid order
HANDS = ["hand1", "hand2", "hand3"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(three_way, "PART_ROWS", 50)
        return gpueq.table("three-way", tmp_path_factory.mktemp("three"), hands=",".join(CLASSES))


def test_the_whole_table_has_a_row_for_each_unordered_triple():
    assert gpueq.estimate_table("three-way").rows == 818_805


def test_rows_are_in_grid_order_and_count_every_deal_and_board(made):
    rows = made.to_arrow().to_pylist()
    assert made.request["parts"] == 3
    assert [tuple(row[h] for h in HANDS) for row in rows] == [
        *combinations_with_replacement(CLASSES, 3)
    ]
    for row in rows:
        firsts = [CLASS_FIRST_COMBO[CLASS_INDEX[row[h]]] for h in HANDS]
        sizes = [CLASS_SIZE[CLASS_INDEX[row[h]]] for h in HANDS]
        masks = [COMBO_MASK[a : a + n].tolist() for a, n in zip(firsts, sizes, strict=True)]
        deals = sum((a | b | c).bit_count() == 6 for a, b, c in product(*masks))
        assert (row["weight"], row["total"]) == (deals, deals * comb(46, 5))
        assert sum(row[name] for name in COUNTS) == row["total"]
        assert (row["equity1"] is None) == (deals == 0)


def test_all_thirteen_counts_are_those_of_showing_down_every_board(made):
    # Suited hands that share the aces' ranks: every deal is this one in other suits.
    aces, big_slick, ace_queen = (CLASS_FIRST_COMBO[CLASS_INDEX[h]] for h in ("AA", "AKs", "AQs"))
    combos = np.array([big_slick + 2, aces, ace_queen + 3])
    boards = subsets(DECK ^ int(COMBO_MASK[combos].sum()), 5)
    values = hand_values(boards, combos[:, None])
    places = [1 + (values > own).sum(axis=0) for own in values]
    expected = Counter((100 * places[0] + 10 * places[1] + places[2]).tolist())
    (row,) = made.lookup(["AKs", "AA", "AQs"]).to_pylist()
    assert [row[f"places_{order}"] for order in ORDERS] == [12 * expected[o] for o in ORDERS]


def test_a_look_up_in_any_order_agrees_with_exact_equity(made):
    triples = [*permutations(["72o", "AKo", "T9s"]), *permutations(["98o", "KK", "98o"])]
    for triple, row in zip(triples, made.lookup(triples).to_pylist(), strict=True):
        assert tuple(row[h] for h in HANDS) == triple
        counts = np.array([row[name] for name in COUNTS]) / row["total"]
        for n, player in enumerate(gpueq.equity(triple, method="exact").players):
            first, alone = PLACES[:, n] == 1, (PLACES == 1).sum(axis=1) == 1
            found = row[f"equity{n + 1}"], counts @ (first & alone), counts @ (first & ~alone)
            assert found == pytest.approx((player.equity, player.win, player.tie), abs=1e-12)


def test_a_look_up_gives_back_every_stored_row(made):
    rows = made.to_arrow().to_pylist()
    assert made.lookup([[row[h] for h in HANDS] for row in rows]).to_pylist() == rows
    assert made.lookup([0, 1, 13]) == made.lookup(["aa", "KAs", " AKo"])
    assert made.lookup(["KK", "AA", "22"], columns=["weight"]).to_pydict() == {"weight": [216]}
    assert made.lookup([]).num_rows == 0


def test_summing_out_the_third_hand_gives_the_heads_up_table(cpu):
    hand = CLASS_INDEX["J8o"]
    classes, counts = triples_with(hand, np.arange(169), cpu)
    against = np.zeros((169, 13), np.int64)
    np.add.at(against, classes[:, 1], counts)
    differ = classes[:, 1] != classes[:, 2]
    np.add.at(against, classes[differ, 2], counts[differ][:, reseated(np.array([0, 2, 1]))])
    wins, ties, _ = class_matchups(cpu)
    thirds = comb(43, 2)  # that two hands and a board leave
    assert (against @ (PLACES[:, 0] < PLACES[:, 1]) == thirds * wins[hand]).all()
    assert (against @ (PLACES[:, 0] == PLACES[:, 1]) == thirds * ties[hand]).all()


def test_every_backend_resumes_to_the_same_rows(made, backend, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(three_way, "PART_ROWS", 1)
    command = "table", "three-way", "--hands", "AKo,22", "-o", tmp_path, "--backend", backend.name
    assert cli(*command).out.startswith("4 rows")
    kept = (tmp_path / "part-00001.parquet").stat().st_mtime_ns
    (tmp_path / "part-00000.parquet").unlink()
    assert cli(*command).code == 0
    assert (tmp_path / "part-00001.parquet").stat().st_mtime_ns == kept
    expected = made.lookup(list(combinations_with_replacement(["AKo", "22"], 3)))
    assert gpueq.read_table(tmp_path).to_arrow().to_pylist() == expected.to_pylist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([["AA", "KK"]], "three hands"),
        ([[["AA", "KK", "22"], ["AA"]]], "three hands"),
        (["AA KK 22"], "three hands"),
        ([["AA", "KK", "AK"]], "'AK' is not one class"),
        ([["AA", "KK", "Th9h"]], "'Th9h' is not one class"),
        ([["AA", "KK", None]], "not one class"),
        ([["AA", "KK", "QQ"]], "without QQ"),
        ([[0, 1, 169]], "0 to 168"),
        ([[0, 1, -1]], "0 to 168"),
        ([["AA", "KK", "22"], "Qh7d2c"], "hands alone"),
    ],
)
def test_a_bad_look_up_names_its_cause(made, arguments, cause):
    with pytest.raises(InputError, match=cause):
        made.lookup(*arguments)
