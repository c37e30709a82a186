"""The certificate's two kinds of deals: they agree, and neither lets a bad chart pass."""

from dataclasses import replace

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.preflop.game.payoffs import payoffs_of
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers.certificate import Certificate
from gpueq.preflop.solvers.choice import measure_chart, solve_spots
from gpueq.preflop.solvers.options import SolverOptions
from gpueq.preflop.solvers.rare_deals import RareDeals, rare_lots

QUICK = SolverOptions(audit=False)


@pytest.fixture(scope="module")
def seven_handed():
    return solve_spots([Spot((8,) * 7, ante=0.125)], QUICK, choose_backend("numba", 1))[0]


@pytest.mark.parametrize("payouts", [(), (50, 30, 20)])
def test_drawn_deals_find_the_gains_that_ordinary_deals_do(cpu, payouts):
    problem = Problem(Spot((9, 4, 12, 7), payouts=payouts))
    chart = np.random.default_rng(1).random((15, 169)) ** 2
    chart[1] = 0.3  # any two cards, whose importance is reckoned differently
    chart = problem.decisions.strategy(chart)
    ordinary = measure_chart(problem, chart, 200_000, 1, cpu)
    drawn = RareDeals(ordinary, problem.decisions.decides * 1, payoffs_of(problem), 1, cpu)
    for _ in range(2):
        drawn.deal(100_000, np.ones(4, bool))
    np.testing.assert_allclose(drawn.to_gain, ordinary.to_gain[:, drawn.nodes], rtol=0.1)
    assert drawn.dealt == drawn.node_deals.sum() == pytest.approx(200_000, abs=50)


def test_every_backend_draws_the_same_deals(backend, cpu, seven_handed):
    payoffs, lots = payoffs_of(seven_handed.problem), np.zeros(127, int)
    lots[np.flatnonzero(rare_lots(seven_handed, payoffs))[::12]] = 2
    own, numbas = (RareDeals(seven_handed, lots, payoffs, 5, each) for each in (backend, cpu))
    for each in (own, numbas):
        each.deal(100, np.ones(7, bool))
    assert numbas.to_gain[0].all()
    np.testing.assert_allclose(own.to_gain, numbas.to_gain, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("where", ["first in", "common calls", "rare calls"])
def test_a_chart_that_loses_twice_the_tolerance_fails(cpu, seven_handed, where):
    decisions, payoffs = seven_handed.decisions, payoffs_of(seven_handed.problem)
    is_rare, is_last = rare_lots(seven_handed, payoffs) > 0, decisions.seat == 6
    nodes = {
        "first in": np.arange(127) == 0,
        "common calls": is_last & ~is_rare & decisions.decides,
        "rare calls": is_last & is_rare,
    }[where]
    worse = np.where(nodes[:, None], seven_handed.edge < 0, seven_handed.frequency)
    lost = (seven_handed.chance * (seven_handed.frequency - worse) * seven_handed.edge).sum()
    assert lost > 0.0016
    chart = seven_handed.frequency + (worse - seven_handed.frequency) * 0.0016 / lost
    spoiled = replace(seven_handed, frequency=chart)
    for seed in range(2):
        options = SolverOptions(0.8, max_deals=160_000, seed=seed)
        assert Certificate(spoiled, payoffs, options, cpu).deal_on(fault=1).worst_mbb > 1.2


def test_both_kinds_of_deals_count_towards_the_limit(cpu, seven_handed):
    options = SolverOptions(tolerance_mbb=0.9, max_deals=140_000)
    spoiled = replace(seven_handed, frequency=seven_handed.frequency * 0.9)
    certified = Certificate(spoiled, payoffs_of(spoiled.problem), options, cpu).deal_on(fault=1)
    assert certified.spot_deals == pytest.approx(140_000, abs=1)
    rare = rare_lots(spoiled, payoffs_of(spoiled.problem)) > 0
    assert certified.deals[rare].min() >= 20


def test_threads_that_share_a_spot_do_not_change_it(cpu):
    spot, three = Spot((12, 7, 25, 4, 18, 9, 15, 11, 6), bb_ante=1), choose_backend("numba", 3)
    options = SolverOptions(tolerance_mbb=2)
    (alone,), (shared,) = (solve_spots([spot], options, each) for each in (cpu, three))
    for name in ("frequency", "ev_all_in", "to_gain", "deals"):
        assert np.array_equal(getattr(alone, name), getattr(shared, name))
