"""Opponent-cluster hand strength."""

import pytest

from gpueq import GpueqWarning, InputError
from gpueq.cards.combos import CLASS_INDEX
from gpueq.tables.clusters import PAPER_CLUSTERS
from gpueq.tables.preflop import class_rows
from gpueq.tables.request import table_request
from gpueq.tables.streets import street_rows


def test_the_papers_clusters_hold_every_hand_once():
    assert (sum(hands.weights for hands in table_request("river", ochs=True).vs) == 1).all()


def test_preflop_strengths_are_the_papers(cpu):
    # Figure 3 of Johanson and others, AAMAS 2013.
    published = [0.646, 0.676, 0.638, 0.724, 0.682, 0.549, 0.497, 0.389]
    request, hand = table_request("preflop", ochs=True, ehs=True, opponents=1), CLASS_INDEX["KQs"]
    (row,) = class_rows(request, range(hand, hand + 1), cpu).to_pylist()
    assert [row[f"ehs{n}"] for n in range(1, 9)] == pytest.approx(published, abs=0.0006)


@pytest.mark.parametrize("street", ["flop", "turn", "river"])
def test_the_clusters_counts_add_up_to_a_random_hands(street, cpu):
    whole = street_rows(table_request(street), slice(900, 901), cpu)
    split = street_rows(table_request(street, ochs=True), slice(900, 901), cpu)
    for name in ("wins", "ties", "total"):
        parts = [split[f"{name}{n}"].to_numpy() for n in range(1, 9)]
        assert (sum(parts) == whole[name].to_numpy()).all()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# mine\nQQ+, AKs  # strong\n\n72o\n", "utf-8"),
        ('"QQ+,AKs",\r\n,\r\n72o,\r\n', "utf-8-sig"),
        ("QQ+\tAKs\r\n72o\t\r\n", "utf-16"),
    ],
)
def test_a_file_of_clusters_is_a_repeated_vs(tmp_path, text, encoding):
    (tmp_path / "mine.txt").write_bytes(text.encode(encoding))
    assert table_request("turn", ochs_file="mine.txt") == table_request("turn", ["QQ+,AKs", "72o"])


def test_the_option_is_a_repeated_vs():
    assert table_request("flop", ochs=True) == table_request("flop", PAPER_CLUSTERS)
    with pytest.warns(GpueqWarning, match="needs only --opponents 1"):
        assert table_request("preflop", ochs=True) == table_request("preflop", PAPER_CLUSTERS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AA\n\nKK,XYZ", "mine.txt, line 3: .*XYZ"),
        ("AA\nAhKh", "line 2: .* not suit-symmetric"),
        ("AA\nnone", "line 2: .* holds no hands"),
        ("# nothing\n", "holds no clusters"),
        ("AA\n" * 65, "1 to 64 ranges, not 65"),
    ],
)
def test_a_bad_file_is_refused_by_line(tmp_path, text, cause):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        table_request("flop", ochs_file="mine.txt")
