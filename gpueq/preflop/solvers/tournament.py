"""A whole tournament: passes over every state, until the states' values settle.

A pass solves each state's hand against the values so far, starting from its last chart. The hands'
EVs then differ from the values. That difference is carried through all the hands to come, by the
linear system of the charts' transitions, so that few passes are needed. The transitions only steer:
where the values settle, each is the model's own EV.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.costs import model_cost
from gpueq.backends.nodes import node_count
from gpueq.cards.combos import CLASSES
from gpueq.preflop.game.grid import MOST_SEATS, Grid, RestOfTournament
from gpueq.preflop.game.payoffs import final_stacks
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.solvers.choice import solve_unaudited
from gpueq.preflop.solvers.model import Effort
from gpueq.preflop.solvers.outcomes import outcome_chances, outcomes_of
from gpueq.runs.shards import Shard, run_shards
from gpueq.runs.workers import Workers

# The values have settled once a pass moves none by more than this many thousandths of a big blind.
SETTLED_MBB = 0.5
USUAL_PASSES, MOST_PASSES = 10, 60
# Charts and values can chase each other in circles, so later passes go only part of the way.
_FULL_STRIDES, _LATER_STRIDE = 10, 0.5
_STATES_A_SHARD = 256
# The linear system is solved by playing on, until a hand adds less than this share.
_PLAYED_OUT, _MOST_HANDS = 1e-6, 100_000


class Passes(NamedTuple):
    """How far the work has come."""

    done: int
    moved_mbb: float  # the most that the last pass found a value to be off
    beyond_icm: Floats  # [cells]
    charts: Floats  # [states, 7 nodes, 169]; a heads-up state has the first three

    @property
    def settled(self) -> bool:
        return self.moved_mbb <= SETTLED_MBB


def from_icm(grid: Grid) -> Passes:
    charts = np.zeros((grid.size, node_count(MOST_SEATS), CLASSES), np.float32)
    return Passes(0, np.inf, np.zeros(MOST_SEATS * grid.size), charts)


def pass_cost(grid: Grid) -> float:
    return grid.size * model_cost(MOST_SEATS)


def problems_after(grid: Grid, passes: Passes) -> list[Problem]:
    """The states, each looking ahead to these values, and starting from its chart."""
    ahead = RestOfTournament(Grid(grid.table, grid.steps), passes.beyond_icm)
    return [
        Problem(spot, ahead, chart[: node_count(spot.players)])
        for spot, chart in zip(grid.spots, passes.charts, strict=True)
    ]


def next_pass(grid: Grid, passes: Passes, workers: Workers, progress: bool) -> Passes:
    label = f"pass {passes.done + 1}" if progress else None
    played = _play(grid, passes, Effort(), workers, label)
    change = played.through_the_tournament(played.evs - passes.beyond_icm)
    stride = 1 if passes.done < _FULL_STRIDES else _LATER_STRIDE
    moved_mbb = 1000 * float(np.abs(change).max()) / grid.table.big_blind_worth
    if moved_mbb <= SETTLED_MBB:  # These charts answer the values as they stand.
        stride = 0
    return Passes(passes.done + 1, moved_mbb, passes.beyond_icm + stride * change, played.charts)


def most_to_gain(
    grid: Grid, passes: Passes, measured: Floats, workers: Workers, progress: bool
) -> Floats:
    """[cells]: what a player could gain from there on, by the best play against these charts.

    `measured` [cells] is what real deals found to gain in each hand. The hands' gains are added up
    along the charts' own play. The best play also steers for the states with more to gain, so the
    model then values each hand again with those gains in it, and the larger figure stands.
    """
    label = "deviating" if progress else None
    each_hand, gains = measured, 0 * measured
    for _ in range(2):
        deviating = passes._replace(beyond_icm=passes.beyond_icm + gains)
        played = _play(grid, deviating, Effort(stages=()), workers, label)
        each_hand = np.maximum(each_hand, played.gains)
        gains = played.through_the_tournament(each_hand)
    return gains


class _Played(NamedTuple):
    """Every state's hand, or some neighbouring states'."""

    charts: Floats
    evs: Floats  # [cells]
    gains: Floats  # [cells]: what the better actions would add in this hand
    # Transitions: the chance of going from one cell to another in a hand.
    sources: Ints
    targets: Ints
    chances: Floats

    def through_the_tournament(self, each_hand: Floats) -> Floats:
        """[cells]: the expected sum of a figure, over this hand and all that follow."""
        total, term = each_hand.copy(), each_hand
        for _ in range(_MOST_HANDS):
            paid = self.chances * term[self.targets]
            term = np.bincount(self.sources, paid, len(term)).astype(float)
            total += term
            if np.abs(term).max() <= _PLAYED_OUT * np.abs(total).max():
                break
        return total


def _play(
    grid: Grid, passes: Passes, effort: Effort, workers: Workers, label: str | None
) -> _Played:
    problems, shards = problems_after(grid, passes), []
    for first in range(0, len(problems), _STATES_A_SHARD):
        some = problems[first : first + _STATES_A_SHARD]
        work = partial(_play_some, Grid(grid.table, grid.steps), first, some, effort)
        shards.append(Shard(str(first), work, len(some) * model_cost(MOST_SEATS)))
    parts: dict[str, _Played] = {}
    run_shards(shards, parts.__setitem__, workers, label)
    return _Played(*map(np.concatenate, zip(*(parts[shard.key] for shard in shards), strict=True)))


def _play_some(
    grid: Grid, first: int, problems: Sequence[Problem], effort: Effort, backend: Backend
) -> _Played:
    charts = np.zeros((len(problems), node_count(MOST_SEATS), CLASSES), np.float32)
    evs, gains = np.zeros((2, len(problems), MOST_SEATS))
    transitions = []
    for row, solution in enumerate(solve_unaudited(problems, effort, backend)):
        decisions, seats = solution.decisions, solution.spot.players
        charts[row, : len(solution.frequency)] = solution.frequency
        evs[row, :seats] = solution.ev
        gains[row, :seats] = decisions.by_seat(solution.loss.sum(axis=1) * decisions.decides)

        chances = outcome_chances(solution)
        targets, weights = grid.links(final_stacks(solution.spot, outcomes_of(seats).numbers))
        weights = weights * (chances / chances.sum())[:, None, None]
        sources = MOST_SEATS * (first + row) + np.indices(targets.shape)[1]
        transitions.append([each[weights > 0] for each in (sources, targets, weights)])
    sources, targets, chances = map(np.concatenate, zip(*transitions, strict=True))
    return _Played(charts, evs.ravel(), gains.ravel(), sources, targets, chances)
