"""The raise tree's rules, and its solver against values that are known from elsewhere."""

from dataclasses import replace

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.backends.tree import DEEPEST_FLOP_NODE, DEPTH, MOST_FLOP_PLAYS, MOST_WAITING
from gpueq.preflop.game.chart import Action
from gpueq.preflop.game.decisions import decisions_of
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.game.tree import tree_of
from gpueq.preflop.game.tree_payoffs import bets_after, ending_payoffs
from gpueq.preflop.solvers.options import SolverOptions
from gpueq.preflop.solvers.tree_certificate import TreePlayouts, certified
from gpueq.preflop.solvers.trees import Aim, solve_trees
from tests.backends import tree_oracle
from tests.preflop.random_spots import random_spot
from tests.preflop.tree_checks import against_push_fold


def choices(spot):
    return {str(d): [f"{p.action} {p.to_bb:g}" for p in d.plays] for d in decisions_of(spot)}


def test_the_heads_up_tree():
    assert choices(Spot((20, 20), raises=True)) == {
        "SB first in": ["fold 0.5", "call 1", "raise 2", "all_in 20"],
        "SB v SB:call,BB:3": ["fold 1", "call 3", "all_in 20"],
        "SB v SB:call,BB": ["fold 1", "all_in 20"],
        "SB v SB:2,BB:6": ["fold 2", "call 6", "all_in 20"],
        "SB v SB:2,BB": ["fold 2", "all_in 20"],
        "BB v SB:call": ["check 1", "raise 3", "all_in 20"],
        "BB v SB:2": ["fold 1", "call 2", "raise 6", "all_in 20"],
        "BB v SB": ["fold 1", "all_in 20"],
        "BB v SB:call,BB:3,SB": ["fold 3", "all_in 20"],
        "BB v SB:2,BB:6,SB": ["fold 6", "all_in 20"],
    }


@pytest.mark.parametrize(
    ("rules", "decision", "plays"),
    [
        ({}, "CO first in", ["fold 0", "raise 2", "all_in 20"]),
        ({}, "SB first in", ["fold 0.5", "call 1", "raise 3", "all_in 20"]),
        ({}, "SB v CO:2,BTN:6", ["fold 0.5", "all_in 20"]),
        ({}, "CO v CO:2,BTN:6", ["fold 2", "call 6", "all_in 20"]),
        ({}, "BB v CO:2,BTN:call", ["fold 1", "call 2", "raise 6", "all_in 20"]),
        ({"flop_players": 2}, "BB v CO:2,BTN:call", ["fold 1", "raise 6", "all_in 20"]),
        ({"open": (2.5, 2)}, "BB v CO:2.5", ["fold 1", "call 2.5", "all_in 20"]),
        ({"limps": "all"}, "BTN v CO:call", ["fold 0", "call 1", "raise 3", "all_in 20"]),
        ({"limps": "none"}, "SB first in", ["fold 0.5", "raise 3", "all_in 20"]),
        ({"flops": "none"}, "BB v CO:2", ["fold 1", "raise 6", "all_in 20"]),
        ({"ante": 0.5}, "BB v CO:2", ["fold 1", "call 2", "raise 6", "all_in 19.5"]),
        ({"stacks": (5, 30, 30, 30)}, "BTN v CO", ["fold 0", "call 5"]),
        ({"stacks": (5, 30, 30, 30), "calls": "all-in"}, "BTN v CO", ["fold 0", "all_in 30"]),
        ({"stacks": (5, 30, 30, 30)}, "BB v CO", ["fold 1", "all_in 5"]),
    ],
)
def test_what_a_seat_may_do(rules, decision, plays):
    assert choices(Spot(**{"stacks": (20,) * 4, "raises": True} | rules))[decision] == plays


@pytest.mark.parametrize("seed", range(16))
def test_every_hand_is_legal_and_paid_as_the_oracle_pays_it(seed):
    spot = random_spot(seed, most_seats=5, shortest=1.5, deepest=300)
    tree = tree_of(replace(spot, limps=("sb", "all")[seed % 3 == 0]))
    payoffs, most = ending_payoffs(tree), spot.posts.live
    assert len(set(tree.decisions[spot.players :])) == len(tree.seat) - spot.players
    assert tree.level.max() * np.diff(tree.first).max() <= MOST_WAITING
    for ending, (bets, live) in enumerate(zip(tree.bets, tree.live, strict=True)):
        live = live[live >= 0]
        assert np.all(bets <= most + 1e-9)
        called = np.minimum(np.sort(bets)[-2], most[live])
        assert np.all(bets[live] >= called - 1e-9)
        assert tree.has_flop[ending] == (len(live) > 1 and np.all(bets[live] < most[live]))
        ranks = np.zeros(spot.players, int)
        ranks[live] = np.arange(len(live), 0, -1)
        expected = tree_oracle.results(spot, tuple(bets), tuple(ranks))
        np.testing.assert_allclose(payoffs[ending, 0], expected, atol=1e-6)
        if tree.has_flop[ending]:
            flop = bets_after(tree, ending)
            assert np.all(bets[live] + flop.added <= most[live] + 1e-6)
            assert np.all(
                flop.nodes[:, DEPTH : DEPTH + 2] <= (DEEPEST_FLOP_NODE - 2, MOST_FLOP_PLAYS)
            )


@pytest.mark.parametrize(
    ("name", "stack", "flops", "value", "within"),
    [
        # Without flops they are of a linear programme; with them, of a solver with more sizes.
        ("numpy", 10, "none", 0.006124, 1e-4),
        ("numba", 10, "none", 0.006124, 1e-4),
        ("numba", 15, "none", 0.052688, 1e-4),
        ("numba", 10, "check", -0.028, 1e-3),
        ("numba", 15, "check", -0.057, 1e-3),
    ],
)
def test_the_small_blinds_known_values(name, stack, flops, value, within):
    (solved,) = solve_trees([Spot((stack, stack), flops=flops)], choose_backend(name), Aim())
    assert solved.ev == pytest.approx([value, -value], abs=within)


def test_with_prizes_and_only_all_ins_it_is_nearly_push_fold(cpu):
    """The two solvers put a few close hands on different sides, which moves the others' EVs by
    more than their margins. For one and the same chart, they agree."""
    spot = Spot((5, 3, 4), payouts=(65, 35))
    assert against_push_fold(spot, cpu)[0] > 0.9
    covered, seats_agree = against_push_fold(spot, cpu, same_chart=True)
    assert covered > 0.95  # what a margin promises
    assert seats_agree


def test_with_only_all_ins_it_is_push_fold(cpu):
    covered, seats_agree = against_push_fold(Spot((5, 4, 5.5)), cpu)
    assert covered > 0.99
    assert seats_agree


@pytest.fixture(scope="module")
def solved(cpu):
    spots = [
        Spot((14, 9, 25, 18), bb_ante=1, payouts=(5, 3, 2), flops=f) for f in ("check", "play")
    ]
    return solve_trees(spots, cpu, Aim())


def test_a_chart_does_not_depend_on_its_batch(cpu, solved):
    (alone,) = solve_trees([solved[0].spot], cpu, Aim())
    assert np.array_equal(alone.frequencies, solved[0].frequencies)
    assert np.array_equal(alone.evs, solved[0].evs)


def test_every_class_has_an_answer_that_follows_its_evs(solved):
    for chart in solved[1].charts:
        np.testing.assert_allclose(chart.frequencies.sum(axis=0), 1)
        assert np.all((chart.frequencies == 0) | (chart.losses <= chart.margins))
    assert any(chart.off_path for chart in solved[1].charts)
    assert solved[1].unsettled.sum() < 0.03 * 169 * len(solved[1].charts)


def test_real_deals_pay_what_the_model_says(cpu, solved):
    for solution in solved:
        playouts, tree = TreePlayouts(solution, 1, cpu), solution.tree
        playouts.deal(100_000, np.arange(4))
        sums, met = playouts.sums(solution.frequencies), playouts.met.sum(axis=0)[tree.turn]
        common = (solution.reach[tree.turn] > 0.1) & (tree.level[tree.turn] > 0)
        errors = sums[common] / met[common] - solution.evs[common] / tree.spot.big_blind_worth
        assert common.sum() > 15
        assert np.sqrt(np.mean(errors**2)) < 0.03


def test_the_certificate_finds_a_fault_at_a_seats_second_turn(cpu):
    (good,) = solve_trees([Spot((20, 20), flops="none")], cpu, Aim())
    tree, options = good.tree, SolverOptions(tolerance_mbb=2)
    assert certified(good, options, cpu).to_gain.max() < 0.002
    turn = [str(each) for each in tree.decisions].index("SB v SB:2,BB")
    chart = good.frequencies.copy()
    chart[tree.branches(turn)] = [[1], [0]]
    assert tree.plays[tree.first[turn]].action == Action.FOLD
    high, low = certified(replace(good, frequencies=chart), options, cpu).to_gain
    assert 0.05 < low[0] <= high[0]


def test_threads_that_share_a_tree_do_not_change_it(cpu):
    spot, aim = Spot((18, 12, 25, 20, 15), raises=True, bb_ante=1), Aim(most_rounds=24)
    assert len(tree_of(spot).live) > 200
    alone, shared = (
        certified(solve_trees([spot], backend, aim)[0], SolverOptions(10, 60_000), backend)
        for backend in (cpu, choose_backend("numba", 3))
    )
    assert np.array_equal(alone.frequencies, shared.frequencies)
    assert np.array_equal(alone.to_gain, shared.to_gain)


def test_ranges_that_chase_each_other_with_prizes_settle(cpu):
    spot = Spot((14, 25, 18), flops="check", payouts=(65, 35))
    (solved,) = solve_trees([spot], cpu, Aim())
    assert 1000 * solved.model_exploitability.max() / spot.big_blind_worth < 1.5


def test_trees_with_and_without_flops_settle_in_one_batch(cpu):
    spots = [Spot((30, 30), raises=True, bb_ante=1), Spot((12, 12), flops="check")]
    solutions = solve_trees(spots, cpu, Aim())
    assert [each.spot for each in solutions] == spots
    assert all(1000 * each.model_exploitability.max() < 1.3 for each in solutions)
