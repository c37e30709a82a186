"""A chart agrees with its own EVs, or says that it does not."""

import numpy as np
import pytest

import gpueq
from gpueq.backends.model import Modelled
from gpueq.preflop.game.locks import apply_locks
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers import nudging
from gpueq.preflop.solvers.model import solve_on_model
from tests.preflop.random_spots import random_spot
from tests.preflop.real_evs import drawn_edges
from tests.preflop.test_model import column, contradictions
from tests.preflop.test_solvers import cells, width

SATELLITE = {"stacks": (14, 19, 11, 20), "payouts": "100x3"}


@pytest.mark.parametrize(
    "spot",
    [
        SATELLITE,
        {"stacks": (14, 24, 24, 24), "payouts": (50, 30, 20)},
        {"stacks": (300, 1000, 1000, 100), "bb_ante": 1},
        {"stacks": (300, 1000, 1000, 100), "bb_ante": 1, "calls": "all-in"},
        {"stacks": (0.8, 14.7, 43.4), "payouts": (100, 100)},
    ],
    ids=str,
)
def test_spots_that_regret_matching_cannot_settle(spot):
    pack = gpueq.solve(**spot, audit=False)
    assert (contradictions(pack), column(pack, "contradictions")) == (0, {0})


def test_a_short_stack_at_another_table_needs_no_sampler():
    stacks, field = "8.9,10.1,0.1,28.2,25.7,24.8", "17.2,1000,1.97,2,0.999"
    pack = gpueq.solve(stacks, field=field, payouts="100x10")
    assert (column(pack, "solver"), pack.converged, contradictions(pack)) == ({"model"}, True, 0)


def test_the_traces_in_an_exact_chart_lose_too_little_to_count():
    assert column(gpueq.charts(2, [6, 17.5, 20]), "contradictions") == {0}


def test_random_spots_have_none(cpu):
    spots = [Problem(random_spot(seed, most_seats=5)) for seed in range(24)]
    assert not any(each.contradictions.any() for each in solve_on_model(spots, cpu))


@pytest.mark.parametrize("audit", [[], ["--no-audit"]])
def test_a_spot_that_is_not_settled_says_so(cli, monkeypatch, audit):
    monkeypatch.setattr(nudging, "_PACES", ())
    ran = cli("solve", "14,19,11,20", "--payouts", "100x3", "-o", "pack", *audit)
    pack = gpueq.read_pack("pack")
    assert sum(pack.summary["contradictions"].to_pylist()) == contradictions(pack) > 0
    assert "against their own EVs" in ran.err
    assert "Not settled" in ran.out
    assert "Not settled" in cli("show", "pack", "--seat", "SB").out


def test_a_later_pace_begins_from_the_best_chart_so_far(monkeypatch):
    valued = Modelled(
        *np.float32([0.5, 1, 0, 1])[:, None, None] * np.ones((1, 169)), np.ones(1) / 9
    )
    tried = []

    def worse(chart):
        tried.append(chart[0, 0])
        return valued._replace(frequency=chart, ev_all_in=9 * valued.ev_all_in)

    monkeypatch.setattr(nudging, "_NUDGES_A_PACE", 2)
    assert nudging.nudged(valued, np.ones(1, bool), 0, worse) is valued
    assert tried[::2] == pytest.approx([0.5 + pace.first_nudge for pace in nudging._PACES])


def test_advice_goes_by_the_evs(cli):
    asked = "advise", "10,10", "--seat", "SB", "--hand", "32o", "--lock", "SB:=100%"
    assert cli(*asked, "--json").json()["action"] == "fold"
    assert cli(*asked).out.startswith("32o: fold (the lock goes all in 100% of the time)")
    for hand in ("52s", "J7o", "Q7o", "T2s"):
        advice = gpueq.advise(**SATELLITE, seat="SB", hand=hand, audit=False)
        assert (advice.action == "all_in") == (advice.ev_all_in > advice.ev_fold)


@pytest.mark.parametrize("stacks", [(10, 10, 10, 10), (10, 30, 20, 15)])
def test_aces_call_two_ranges_of_nothing_but_aces(cpu, stacks):
    (spot,) = apply_locks([Spot(stacks)], ["CO:=AA", "BTN:CO=AA"])
    (solution,) = solve_on_model([Problem(spot)], cpu)
    nodes = [solution.decisions.find(seat, (0, 1)) for seat in (2, 3)]
    real, noise = drawn_edges(solution, nodes, 320_000, cpu)[:, :, 0]
    assert solution.frequency[nodes, :2].tolist() == [[1, 0], [1, 0]]  # AA and AKs
    error = np.abs((solution.ev_all_in - solution.ev_fold)[nodes, 0] - real)
    assert (error < np.hypot(noise, solution.margin[nodes, 0])).all()


def test_a_bubbles_wide_shoves_say_that_they_rest_on_the_callers(cli):
    ran = cli("solve", "10x6", "--payouts", "100x5", "--no-audit", "-o", "pack")
    pack = gpueq.read_pack("pack")
    still = pack.summary["shoves_if_looser"].to_pylist()
    assert (width(pack, "UTG"), still[0] < 0.1, still[5]) == (1, True, None)
    assert "rest on tight callers" in ran.out
    assert f"UTG {still[0]:.0%}" in cli("show", "pack", "--seat", "UTG").out
    assert "tight callers" not in cli("solve", "9,9,9", "--payouts", "100", "--no-audit").out


def test_points_widen_a_range_that_a_multiple_cannot(cli):
    bubble = {"stacks": (30, 25, 1, 20), "payouts": "100x3", "audit": False}
    with pytest.warns(gpueq.GpueqWarning, match=r"changes nothing at .* of BB.*'BB:\*=\+5%'"):
        doubled = gpueq.solve(**bubble, scales=["BB:*=200%"])
    assert width(doubled, "BB", "CO") == 0
    wider = gpueq.solve(**bubble, scales=["BB:CO=+5%"])
    assert width(wider, "BB", "CO") == pytest.approx(0.05)
    assert cells(wider, seat="BB", facing="CO", hand="AA")[0]["frequency"] == 1
    plain, narrower = (gpueq.solve([10, 10], scales=s) for s in ([], ["BB:SB=-5%"]))
    assert width(narrower, "BB", "SB") == pytest.approx(width(plain, "BB", "SB") - 0.05)
    for amount in ("+5", "-0.05", "+150%"):
        assert cli("solve", "10,10", "--scale", f"BB:SB={amount}").refused("like +5%")
