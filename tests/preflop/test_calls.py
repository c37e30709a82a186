"""Deep seats only call a short all-in. The pots themselves are held to the oracle with the rest."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import gpueq
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers.model import Effort, solve_on_model
from tests.histories.dealer import ALL_IN, FOLD, Played
from tests.histories.test_review import assert_as_advised, rows
from tests.preflop.test_solvers import cells, width

SHORT_AMONG_DEEP = [6, 40, 40, 40]
RELEASED = Path(__file__).parents[1] / "released" / "format-2" / "deep-callers"


def calls_of(pack):
    return set(pack.summary["calls"].to_pylist())


def test_behind_a_short_all_in_deep_seats_play_as_if_they_were_short(cpu):
    spots = [Spot((10,) + (stack,) * 7, ante=0.125) for stack in (80, 10)]
    deep, equal = solve_on_model([Problem(spot) for spot in spots], cpu)
    mine = (equal.decisions.seat == 0) | (equal.decisions.facing & 1 > 0)
    edge, equals_edge = (each.ev_all_in - each.ev_fold for each in (deep, equal))
    # Each solve stops at its own mix of the close hands.
    close = (np.abs(edge) <= deep.margin) | (np.abs(equals_edge) <= equal.margin)
    assert (close | (deep.frequency == equal.frequency))[mine].all()
    assert close[mine].mean() < 0.1
    same_chart = Problem(spots[0], first_guess=equal.frequency)
    (valued,) = solve_on_model([same_chart], cpu, Effort(stages=()))
    np.testing.assert_allclose(
        (valued.ev_all_in - valued.ev_fold)[mine], equals_edge[mine], atol=1e-3
    )


def test_callers_who_must_go_all_in_are_tighter_and_the_short_stack_wider():
    auto, all_in = (gpueq.solve([10, 80, 80, 80], calls=c, audit=False) for c in (None, "All In"))
    assert (calls_of(auto), calls_of(all_in)) == ({"auto"}, {"all-in"})
    assert width(all_in, "BTN", "CO") < 0.8 * width(auto, "BTN", "CO")
    assert width(all_in, "CO") > width(auto, "CO")
    assert cells(auto, seat="BTN", facing="CO", hand="AA")[0]["frequency"] == 1


@pytest.mark.parametrize("stacks", [[30] * 4, [11, 30, 30], [5, 20, 20], [30, 30, 5]])
def test_where_nobody_can_just_call_the_rules_agree(stacks):
    auto, all_in = (gpueq.solve(stacks, calls=c, audit=False) for c in ("auto", "all-in"))
    assert auto.strategy.equals(all_in.strategy)


def test_people_read_calls(cli):
    asked = "advise", "6,40,40,40", "--seat", "BTN", "--facing", "CO", "--hand", "KK", "--no-audit"
    auto, all_in = cli(*asked).out, cli(*asked, "--calls", "all-in").out
    assert all(words in auto for words in ("KK: call\n", "EV calling", "Calls ", "only calls"))
    assert all(words in all_in for words in ("KK: all in\n", "Reshoves ", "every caller all in"))
    assert cli(*asked, "--calls", "flat").refused("auto or all-in")


def test_the_future_and_the_audit_keep_the_rule():
    auto, all_in = (
        gpueq.solve([25, 3, 25], payouts=[65, 35], future_hands=1, calls=c, audit=False)
        for c in ("auto", "all-in")
    )
    assert not auto.summary["ev"].equals(
        all_in.summary["ev"]
    )  # The short stack is next to act first.
    for calls in ("auto", "all-in"):
        pack = gpueq.solve(SHORT_AMONG_DEEP, calls=calls, audit=False)
        gpueq.export(pack, format="json", output=f"{calls}.json")
        for chart in (pack, f"{calls}.json"):
            (spot,) = gpueq.audit(chart, deals=300_000, losses=False).spots
            assert max(seat.exploitability for seat in spot.seats) < 0.002


def test_a_stored_pack_keeps_its_rule_when_it_is_extended(cli):
    """The release of format 2 solved the first row of spots.csv."""
    shutil.copytree(RELEASED, "charts")
    before = gpueq.read_pack("charts")
    assert calls_of(before) == {"all-in"}
    stored = before.strategy
    Path("spots.csv").write_text("stacks\n5 40 40\n6 40 40\n")
    request = "charts", "--spots", "spots.csv", "--no-audit"
    assert cli(*request, "--calls", "auto").refused("--calls all-in", "--overwrite")
    assert cli(*request).code == cli(*request).code == 0
    after = gpueq.read_pack("charts")
    assert (calls_of(after), after.strategy_of(1).equals(stored)) == ({"all-in"}, True)
    assert after.summary["backend"].to_pylist() == ["numpy"] * 3 + ["numba"] * 3
    assert cli(*request, "--overwrite").code == cli(*request).code == 0
    assert calls_of(gpueq.read_pack("charts")) == {"auto"}


def test_a_deep_seats_call_in_a_history_is_graded():
    stacks = [600, 4000, 4000, 4000]
    calls = Played(stacks, [ALL_IN, 600, FOLD, FOLD], 1, {1: "7c 2d"})
    overcalls = Played(stacks, [ALL_IN, 600, 600, FOLD], 2, number=2)
    first, second = rows(calls, overcalls)
    assert (first["action"], first["depth_bb"], first["mistake"]) == ("all_in", 6, True)
    assert (second["facing"], second["just_calling"]) == ("CO,BTN", "BTN,SB")
    assert_as_advised(first, stacks)
    assert_as_advised(second, stacks)
    assert rows(calls, calls="all-in", deepest=50)[0]["skipped"] == "flat call"


def test_a_deep_seat_that_really_went_all_in_is_faced_as_such():
    stacks = [600, 4000, 1500, 4000]
    (row,) = rows(Played(stacks, [ALL_IN, ALL_IN, FOLD, FOLD], 2))
    assert (row["calls"], row["just_calling"]) == ("all-in", "")
    assert_as_advised(row, stacks, calls="all-in")
