"""The tree solver against the push/fold solver. The benchmarks use it too."""

from dataclasses import replace

import numpy as np

from gpueq.preflop.game.decisions import Decisions
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import LARGEST_STACK
from gpueq.preflop.solvers.model import Effort, solve_on_model
from gpueq.preflop.solvers.trees import Aim, solve_trees


def against_push_fold(spot, backend, same_chart=False):
    """The share of the cells that play comes to whose edges agree within the two margins, and
    whether every seat's EV does. Sizes that no stack allows leave the tree only its all-ins.

    With `same_chart`, the push/fold model values the tree's chart in place of solving its own.
    """
    spot = replace(spot, max_all_ins=3)
    sizes = {"open": (LARGEST_STACK,), "sb_open": LARGEST_STACK, "limps": "none", "flops": "none"}
    (tree,) = solve_trees([replace(spot, **sizes)], backend, Aim(goal_mbb=0.05))
    decisions, charts = Decisions.of(spot), {chart.decision: chart for chart in tree.charts}
    assert set(charts) == set(map(decisions.at, decisions.nodes))
    guess = np.zeros((len(decisions.seat), 169))
    guess[decisions.nodes] = [
        charts[decisions.at(node)].frequencies[-1] for node in decisions.nodes
    ]
    problem = Problem(spot, first_guess=guess if same_chart else None)
    (pushed,) = solve_on_model([problem], backend, Effort(stages=()) if same_chart else Effort())
    agree = []
    for node in decisions.nodes[pushed.reach[decisions.nodes] > 1e-3]:
        chart, edge = charts[decisions.at(node)], pushed.ev_all_in[node] - pushed.ev_fold[node]
        agree.append(np.abs(chart.edge - edge) <= np.hypot(chart.margin, pushed.margin[node]))
    apart = np.abs(tree.ev - pushed.ev)
    return np.mean(agree), bool(np.all(apart <= np.hypot(tree.ev_margin, pushed.ev_margin)))
