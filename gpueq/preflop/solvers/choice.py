"""The one seam for solvers: which takes a spot, what that costs, and how a chart is measured."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.contract import Backend
from gpueq.backends.costs import model_cost, playout_cost, tree_playout_cost
from gpueq.backends.dealing import key_for
from gpueq.preflop.game.payoffs import Payoffs, payoffs_of
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers.certificate import USUAL_DEALS, Certificate
from gpueq.preflop.solvers.future import NextHands, look_ahead, looking_cost
from gpueq.preflop.solvers.heads_up import HeadsUp
from gpueq.preflop.solvers.model import GOAL_MBB, Effort, solve_on_model, with_correction
from gpueq.preflop.solvers.options import CORRECTED, MODEL, SAMPLER, SolverOptions
from gpueq.preflop.solvers.playouts import Playouts
from gpueq.preflop.solvers.raises import tree_cost
from gpueq.preflop.solvers.sampler import FIRST_DEALS, sample
from gpueq.preflop.solvers.solution import Solution

_EXACT_COST = 0.005  # seconds
# A chart that is this near to the tolerance would need more deals to pass than to be trained on.
_WORTH_TRAINING = 0.8


def is_exact(spot: Spot) -> bool:
    return spot.players == 2 and not spot.raises


def problem_of(spot: Spot, backend: Backend) -> Problem:
    """The spot, with any hands that it looks ahead to solved."""
    if not spot.future_hands:
        return Problem(spot)
    looking_cost(spot)  # for its refusals
    return Problem(spot, look_ahead(spot, partial(solve_unaudited, backend=backend)))


def solve_spots(spots: Sequence[Spot], options: SolverOptions, backend: Backend) -> list[Solution]:
    """A solution for each spot, in order."""
    return solve_problems([problem_of(spot, backend) for spot in spots], options, backend)


def solve_problems(
    problems: Sequence[Problem], options: SolverOptions, backend: Backend
) -> list[Solution]:
    solutions = []
    # A table of payoffs is large, so only the first is made while the model is at work.
    dealt = [each for each in problems if options.audit and not is_exact(each.spot)]
    early = {each: backend.meanwhile(partial(payoffs_of, each)) for each in dealt[:1]}
    for solution in solve_unaudited(problems, Effort(), backend):
        problem = solution.problem
        if options.audit and not is_exact(problem.spot):
            payoffs = early.pop(problem).result() if problem in early else payoffs_of(problem)
            solution = _on_real_deals(solution, payoffs, options, backend)
        if isinstance(ahead := problem.ahead, NextHands):
            solution = replace(solution, unforeseen=ahead.chance_unforeseen(solution))
        solutions.append(solution)
    return solutions


def solve_unaudited(
    problems: Sequence[Problem], effort: Effort, backend: Backend
) -> list[Solution]:
    """Two seats exactly, and more on the model. Each solver gets all of its spots in one batch.

    With an effort of no stages, the first guesses are only valued.
    """
    exact: list[Solution] = []
    if pairs := [each for each in problems if is_exact(each.spot)]:
        solver, guesses = HeadsUp(pairs, backend), [each.first_guess for each in pairs]
        roughness = effort.goal_mbb / GOAL_MBB
        exact = (
            solver.solve(roughness) if effort.stages else solver.measure(np.array(guesses, float))
        )
    larger = [each for each in problems if not is_exact(each.spot)]
    solved = {True: iter(exact), False: iter(solve_on_model(larger, backend, effort))}
    return [next(solved[is_exact(each.spot)]) for each in problems]


def _on_real_deals(
    modelled: Solution, payoffs: Payoffs, options: SolverOptions, backend: Backend
) -> Solution:
    if options.solver == SAMPLER:
        return sample(modelled, payoffs, options, True, backend)
    if options.solver == MODEL:
        return Certificate(modelled, payoffs, options, backend).deal_on(fault=1)

    def stands(certified: Solution) -> bool:
        out_of_deals = certified.spot_deals >= options.max_deals - 1
        return certified.worst_mbb <= options.tolerance_mbb or out_of_deals

    first = Certificate(modelled, payoffs, options, backend)
    if stands(certified := first.deal_on(_WORTH_TRAINING)):
        return certified
    corrected = replace(with_correction(modelled, first.correction(), backend), solver=CORRECTED)
    second = Certificate(corrected, payoffs, options, backend)
    if stands(certified := second.deal_on(_WORTH_TRAINING)):
        return certified
    return sample(corrected, payoffs, options, False, backend)


def measure_chart(
    problem: Problem, frequency: Floats, deals: int, seed: int, backend: Backend
) -> Solution:
    """What a chart [nodes, 169] is worth: exactly for two seats, and else on fresh deals."""
    if is_exact(problem.spot):
        return HeadsUp([problem], backend).measure(frequency[None])[0]
    key = key_for(seed, "audit")
    return Playouts(problem, payoffs_of(problem), frequency, key, backend).measure(deals)


def solving_cost(spot: Spot, options: SolverOptions) -> float:
    """Roughly, in the cost model's seconds, and without any hands that the spot looks ahead to."""
    if spot.raises:
        return tree_cost(spot, options)
    if is_exact(spot):
        return _EXACT_COST
    deals = options.deals_for(int(USUAL_DEALS * _bounty_noise(spot))) if options.audit else 0
    if options.solver == SAMPLER:
        deals = 2 * options.deals_for(FIRST_DEALS)
    return model_cost(spot.players) + deals * playout_cost(spot.players)


def _bounty_noise(spot: Spot) -> float:
    """How many times the usual deals a certificate needs. Large bounties bring many seats into
    every pot. The rule was fitted to nine seats, with bounties that pay up to 8 bb."""
    paid_bb = spot.bounty_cash * sum(spot.bounties) / spot.players / spot.big_blind_worth
    return 1 + min(paid_bb / 3, 3) ** 3 * (spot.players / 9) ** 2


def measuring_cost(spot: Spot, deals: int) -> float:
    if spot.raises:  # Its flops are solved first.
        return tree_cost(spot, SolverOptions(audit=False)) + deals * tree_playout_cost(spot.players)
    return _EXACT_COST if is_exact(spot) else deals * playout_cost(spot.players)
