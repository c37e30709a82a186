import random
from itertools import combinations, permutations

import numpy as np
import pytest

from gpueq import InputError
from gpueq.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX, COMBO_NAMES
from gpueq.cards.deck import DECK, cards_text, parse_board_and_dead, parse_cards
from gpueq.cards.symmetry import distinct_boards, subsets
from gpueq.cards.values import hand_values, value_tables
from tests import oracle
from tests.backends import jobs

# Published in many places; high card first.
SEVEN_CARD_HANDS = [
    23_294_460,
    58_627_800,
    31_433_400,
    6_461_620,
    6_180_020,
    4_047_644,
    3_473_184,
    224_848,
    41_584,
]


def test_every_seven_card_hand_falls_in_its_category():
    # Each hand once: its two highest cards on every board of lower ones.
    boards, counts = subsets(DECK >> 2, 5), np.zeros(7463, np.int64)
    for second in range(5, 51):
        lower = boards[: np.searchsorted(boards, 1 << second)]
        hands = np.array([COMBO_INDEX[second, top] for top in range(second + 1, 52)])
        counts += np.bincount(hand_values(lower, hands[:, None]).ravel(), minlength=7463)
    assert np.bincount(value_tables().category, counts).tolist() == SEVEN_CARD_HANDS
    assert counts.sum() == 133_784_560
    assert np.count_nonzero(counts) == 4_824


def test_hands_come_in_the_naive_evaluators_order():
    rng = random.Random(1)
    hands = [
        rng.sample(jobs.clumped_deck(seed)[: rng.choice([8, 14, 52])], 7) for seed in range(15_000)
    ]
    boards = np.array([jobs.mask(cards[2:]) for cards in hands])
    values = hand_values(boards, np.array([jobs.combo("".join(cards[:2])) for cards in hands]))
    pairs = sorted(set(zip(map(oracle.best_hand, hands), values.tolist(), strict=True)))
    assert len(pairs) == len(dict(pairs)) > 3_000
    assert (np.diff([value for _, value in pairs]) > 0).all()
    assert all(value_tables().category[value] == final[0] for final, value in pairs)


def test_combos_and_classes():
    assert {frozenset(oracle.split(name)) for name in COMBO_NAMES} == set(
        map(frozenset, combinations(oracle.DECK, 2))
    )
    assert [CLASS_NAMES[n] for n in (0, 1, 13, 14, 168)] == ["AA", "AKs", "AKo", "KK", "22"]
    for name, hand_class in zip(COMBO_NAMES, COMBO_CLASS, strict=True):
        assert oracle.hand_class(*oracle.split(name)) == CLASS_NAMES[hand_class]


@pytest.mark.parametrize(("size", "count"), [(2, 169), (3, 1_755), (4, 16_432), (5, 134_459)])
def test_distinct_boards_stand_for_every_board(size, count):
    boards, times = distinct_boards(size)
    suits = boards[:, None] >> 13 * np.arange(4) & 0x1FFF
    images = np.sort(suits @ (1 << 13 * np.array(list(permutations(range(4))))).T, axis=1)
    assert len(boards) == count
    assert (1 + (np.diff(images) != 0).sum(axis=1) == times).all()
    assert times.sum() == len(subsets(DECK, size))


@pytest.mark.parametrize(
    "text", ["Th9d2c", "Th 9d 2c", "Th,9d,2c", "10h9d2c", "[Th 9d 2c]", "T♥9♦2♣", "tH9D2C"]
)
def test_cards_as_players_write_them(text):
    assert cards_text(parse_cards(text)) == "Th9d2c"


@pytest.mark.parametrize(
    ("board", "dead", "named"),
    [
        ("AhAh", "", "Ah"),
        ("Ah2c3c", "Ah", "Ah"),
        ("Ah1c", "", "1c"),
        ("AhK", "", "'K'"),
        ("2c3c4c5c6c7c", "", "5 cards"),
    ],
)
def test_bad_cards_are_named(board, dead, named):
    with pytest.raises(InputError, match=named):
        parse_board_and_dead(board, dead)
