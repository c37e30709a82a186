from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpueq import GpueqWarning, InputError
from gpueq.pushfold.game.icm import check_payouts, prize_equities


def by_every_finishing_order(stacks, payouts, start):
    prizes = [*payouts, *[0] * len(stacks)]
    equities, total = np.zeros(len(stacks)), 0
    for order in permutations(range(len(stacks))):
        chance = 1
        for place, player in enumerate(order):
            chips = sum(stacks[other] for other in order[place:])
            first_of_the_busted = start[player] == max(start[other] for other in order[place:])
            chance *= stacks[player] / chips if chips else first_of_the_busted
        equities[list(order)] += chance * np.array(prizes[: len(order)])
        total += chance
    return equities / total


@given(st.data(), st.integers(1, 5))
def test_agrees_with_every_finishing_order(data, players):
    row = st.lists(st.sampled_from([0, 0, 0.001, 1, 2.5, 40]), min_size=players, max_size=players)
    stacks = data.draw(st.lists(row, min_size=1, max_size=4))
    payouts = data.draw(st.lists(st.integers(0, 100), min_size=1, max_size=players))
    start = data.draw(st.none() | row)
    got = prize_equities(np.array(stacks), payouts, start and np.array(start))
    expected = [by_every_finishing_order(row, payouts, start or [0] * players) for row in stacks]
    np.testing.assert_allclose(got, expected, atol=1e-11)


def test_an_outcome_does_not_depend_on_its_neighbours():
    stacks = np.random.default_rng(1).integers(0, 4, (40_000, 10)).astype(float)
    payouts = [40, 25, 15, 10, 6, 4]
    together = prize_equities(stacks, payouts, np.arange(10.0))
    np.testing.assert_allclose(together.sum(axis=1), 100)
    for row in (0, 777, 32_767, 32_768, 39_999):
        alone = prize_equities(stacks[row : row + 1], payouts, np.arange(10.0))
        np.testing.assert_allclose(together[row], alone[0], atol=1e-12)


def test_twenty_players_and_twenty_prizes():
    # When each place pays 1 more than the next, a player earns 1 for each rival outlasted.
    stacks = np.arange(1.0, 21) ** 2
    expected = (stacks[:, None] / (stacks[:, None] + stacks)).sum(axis=1) + 0.5
    np.testing.assert_allclose(prize_equities(stacks[None], range(20, 0, -1))[0], expected, 1e-12)


@pytest.mark.parametrize(
    ("payouts", "words"),
    [
        ([50, -1], "not -1"),
        ([float("nan")], "not nan"),
        ([float("inf")], "not inf"),
        ([0, 0], "more than 0"),
        ([], "more than 0"),
        ([4, 3, 2, 1], "4 payouts for 3 players"),
    ],
)
def test_bad_payouts(payouts, words):
    with pytest.raises(InputError, match=words):
        check_payouts(payouts, 3)


def test_rising_payouts_get_a_warning():
    with pytest.warns(GpueqWarning, match="place 3 pays more than place 2"):
        check_payouts([50, 20, 30], 3)
