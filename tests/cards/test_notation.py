import warnings

import pytest

from gpueq import GpueqWarning, InputError
from gpueq.cards.combos import CLASS_NAMES, COMBO_NAMES
from gpueq.cards.notation import LONGEST_RANGE, parse_range, uses_ranking
from gpueq.cards.ranking import RANKING

pytestmark = pytest.mark.filterwarnings("error::gpueq.GpueqWarning")
LABELLED = "22+ Kx+ Q2s+ Q6o+ J5s+ J8o+ T6s+ T8o+ 97s+ 87s"


@pytest.mark.parametrize(
    ("texts", "combos", "weight"),
    [
        (["AK", "KA", "ak", "AKs AKo"], 16, 16),
        (["A2+", "Ax", "AK-A2"], 192, 192),
        (["Axs", "A2s+", "AKs-", "AKs+,AQs-"], 48, 48),
        (["Kx"], 176, 176),
        (["Kx+", "Ax,Kx", "Kx-Ax"], 368, 368),
        (["55-", "22,33,44,55"], 24, 24),
        (["A5s-", "A5s,A4s,A3s,A2s"], 16, 16),
        (["KTo-KQo", "KQo-KTo", "KTo+", "KTo,KJo,KQo"], 36, 36),
        (["77-99", "77\u201399", "99 \u2014 77", "77 88 99"], 18, 18),
        (["98s-54s", "54s,65s,76s,87s,98s"], 20, 20),
        (["J9s-64s", "J9s,T8s,97s,86s,75s,64s"], 24, 24),
        (["A10s", "ATs", "10AS"], 4, 4),
        (["1010", "TT"], 6, 6),
        (["AhKh", "KhAh", "A♥K♥", "A♥\ufe0fK♥\ufe0f", "AHKH", "[Ah Kh]", "AKhh"], 1, 1),
        (["2dAh", "Ah2d", "ah2d", "2dAh:1"], 1, 1),
        (["AhTh+", "AhKh-AhTh", "AhTh,AhJh,AhQh,AhKh"], 4, 4),
        (["random", "any", "100%", "RANDOM"], 1326, 1326),
        (["", " ", "none", "0%", "AA:0"], 0, 0),
        (["22+,AA", "22+"], 78, 78),
        (["{ QQ+ AKs; }", "QQ+\r\nAKs,", "[QQ+, AKs]", "'QQ+', \"AKs\"", "QQ+\xa0AKs"], 22, 22),
        (["AKs:0.5", "AKs: .5", "AKs@50", "0.5(AKs)", "50%(AKs)", "AKs:50%", "AKs:5e-1"], 4, 2),
        (["AhKs: 0.5"], 1, 0.5),
        (["[25]AQo,77[/25],AA", "0.25(AQo 77) AA", "[25.0]AQo, 77[/25]AA"], 24, 10.5),
        (["AA,KK:0.5,QQ:0.001"], 18, 9.006),
        ([f"50.5%, {LABELLED}", f"50% {LABELLED}", LABELLED], 670, 670),
        (["22+, A2s+, 77-99, KTo-KQo"], 162, 162),
        (["AKs:0, 55", "AKs:0,55-55"], 6, 6),
        (["1%", "1 %", "AA,KK"], 12, 12),
        (["0.01%", "AA"], 6, 6),
        (["1-2%", "1%-2%", "QQ,JJ"], 12, 12),
    ],
)
def test_spellings_of_one_range(texts, combos, weight):
    hands = parse_range(texts[0])
    assert len(hands.combos) == combos
    assert hands.weights.sum() == pytest.approx(weight)
    for text in texts[1:]:
        assert parse_range(text) == hands, text


def test_every_combo_reads_as_itself_in_either_order():
    for combo, name in enumerate(COMBO_NAMES):
        for text in (name, name[2:] + name[:2], (name[2:] + name[:2]).lower()):
            assert parse_range(text).combos.tolist() == [combo]


def test_a_share_takes_the_top_of_the_ranking():
    assert sorted(RANKING) == sorted(CLASS_NAMES)
    hands = parse_range("15%")
    assert abs(len(hands.combos) - 199) <= 6
    assert hands == parse_range(",".join(RANKING[: int(hands.class_frequencies.sum())]))
    assert uses_ranking("76s,15%")
    assert not uses_ranking(f"50.5%, {LABELLED}")
    assert not uses_ranking("AKs:50%")


@pytest.mark.parametrize(
    ("text", "same_as", "words"),
    [
        ("T9s+", "T9s", "T9s-AKs"),
        ("AA:0.5,AA:0.2", "AA:0.2", "'AA:0.2'.*the last counts"),
        ("KK+:0.5,AA", "KK:0.5,AA", "the last counts"),
        ("15%, QQ+", "QQ+", "15% is taken as a label.*1.4%"),
        ("AKs@0.5", "AKs:0.005", "AKs:0.5"),
    ],
)
def test_warnings_come_on_every_call(text, same_as, words):
    for _ in range(2):
        with pytest.warns(GpueqWarning, match=words):
            hands = parse_range(text)
    assert hands == parse_range(same_as)


def test_the_same_weight_twice_is_no_cause_for_a_warning():
    with warnings.catch_warnings(record=True) as caught:
        parse_range("QQ+:0.5,AA:0.5,AK")
    assert not caught


@pytest.mark.parametrize(
    ("text", "token", "mend"),
    [
        ("AKs:50", "AKs:50", "0.5"),
        ("AKs-QTs", "AKs-QTs", "gap"),
        ("AA-AK", "AA-AK", "gap"),
        ("AKs-ATo", "AKs-ATo", "same suits"),
        ("AAs", "AAs", "'AA'"),
        ("AsAs", "AsAs", "As is used twice"),
        ("QQ+,ZZ", "ZZ", "not a hand"),
        ("AK0", "AK0", "'AKo'"),
        ("AA,Ah", "Ah", "one card"),
        ("AhKhQh", "AhKhQh", "commas"),
        ("QQ+AK", "QQ+AK", "commas"),
        ("15", "15", "15%"),
        ("22 +", "+", "'22+'"),
        ("150%", "150%", "100%"),
        ("AKs@150", "AKs@150", "100%"),
        ("AKs:-0.5", "AKs:-0.5", "0 to 1"),
        ("AKs:nan", "AKs:nan", "0 to 1"),
        ("AKs:", "AKs:", "0 to 1"),
        ("AKs:0,5", "0,5", "point"),
        ("AKs:0,55", "0,55", "point"),
        ("33,5%", "33,5%", "point"),
        ("77- 99", "77- 99", "'77-99'"),
        ("[25]AA", "[25]", "'[/25]'"),
        ("[25]AA[/50]", "[/50]", "'[/25]'"),
        ("AA[/25]", "[/25]", "closes nothing"),
        ("0.5(AA", "0.5(", "')'"),
        ("[25]AA:0.5[/25]", "AA:0.5", "one weight"),
        ("(AA,KK):0.5", ":0.5", "0.5(AA,KK)"),
        ("2x", "2x", "below"),
    ],
)
def test_errors_name_the_token_and_the_mend(text, token, mend):
    with pytest.raises(InputError) as caught:
        parse_range(text)
    assert f"cannot read {token!r}" in str(caught.value)
    assert mend in str(caught.value).split("range:")[1]


def test_the_length_limit():
    assert len(parse_range("AA," * (LONGEST_RANGE // 3)).combos) == 6
    with pytest.raises(InputError, match="at most 200,000 characters"):
        parse_range("AA," * LONGEST_RANGE)
