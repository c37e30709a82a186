"""The tree solver: regret matching before and after the flop in one loop, steered from the host.

The kernels play the rounds. Here are the pace, which items are due, when a spot is done, and how
the mean of the rounds becomes a chart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.situations import DEALT
from gpueq.backends.tree import BELIEVED, PLAYED, Due, Growth, Valued
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.game.tree import Tree, tree_of
from gpueq.preflop.game.tree_locks import first_strategy
from gpueq.preflop.solvers.forest import joined, planted
from gpueq.preflop.solvers.tree_margins import action_margins, against_the_best
from gpueq.preflop.solvers.tree_solution import TreeSolution, most_to_gain

# The rounds played by the end of each stage. After the first few, a spot stops as soon as no seat
# can gain more than its goal.
STAGES = (8, 24, 56, 120, 200, 296, 424, 600, 856, 1208, 1720, 2424, 3448)
_FEWEST_ROUNDS = 200
# In mbb. Two seats without a flop game are solved almost exactly, since that costs next to nothing.
_EXACT_GOAL_MBB = 0.02
# In a hurry, a large tree stops short of its goal at about this many endings times rounds: 296
# rounds of nine seats, which leave 1 to 2 mbb. Otherwise more rounds are cheaper than the deals
# that would be needed to pass a chart so near to the tolerance.
HURRIED_WORK, _MOST_WORK = 600_000, 3_000_000
# Each seat is believed to slip into each action this often, over the rounds so far. The slips keep
# a range for an action that the chart never takes, and they fade, since they cost a little.
_SLIPS, _MOST_SLIPS = 0.1, 0.003
# A locked seat does as it is told. It keeps this share of its slips, just to give them a range.
_LOCKED_SLIPS = 0.02
# The commonest endings are stepped every round, the next so many every second one, and so on. Each
# action counts as at least _DOUBT likely, or nothing would show that an unused one is worse.
_ENDINGS_BY_PERIOD, _DOUBT = (350, 900), 0.03
_CYCLE = 8
# An action is what the early rounds left in the mean if a class takes it less often than the first
# figure; or than the second, and it is clearly worse. Larger mixes stay: they are what keeps the
# other seats honest.
_SPECK, _RESIDUE = 0.004, 0.03


def _pace(regret_power: float, forecast: float, mean_power: float, later_power: float) -> Floats:
    """Step t's regrets count about t to the first power, and its strategy t to the second.

    With prizes, ranges can chase each other in circles. A longer forecast and a shorter memory damp
    that but are slower to settle, so both come in for the spots that are still playing late.
    """
    step = np.arange(STAGES[-1] + 1.0)
    share = (mean_power + 1) / (step + mean_power + 1)
    forecasts = forecast + ((step - 400) / 250).clip(0, 4)
    powers = (regret_power + (step - 424) / 100).clip(regret_power, later_power)
    return np.array([(step / (step + 1)) ** powers, forecasts, share]).T


PACES = np.array([_pace(1.5, 1.5, 3, later_power=1.5), _pace(1, 2, 3, later_power=1)])
# The shorter memory would outrun the flop games, so it is only for trees that have none.
_PACES_WITHOUT_FLOPS = np.array([_pace(1.5, 1.5, 3, later_power=5), PACES[1]])


class Aim(NamedTuple):
    goal_mbb: float = 1.0  # the most that a seat may gain in the model
    hurried: bool = False
    most_rounds: int = STAGES[-1]

    def is_met(self, tree: Tree, gain: float, rounds: int) -> bool:
        is_exact = tree.spot.players == 2 and not tree.has_flop.any()
        goal = min(self.goal_mbb, _EXACT_GOAL_MBB) if is_exact else self.goal_mbb
        is_spent = rounds * len(tree.live) >= (HURRIED_WORK if self.hurried else _MOST_WORK)
        return 1000 * gain <= goal or is_spent or rounds >= self.most_rounds


@dataclass(eq=False)
class _Growing:
    """One tree of a forest."""

    tree: Tree
    start: Floats
    free: Bools
    payoffs: Floats
    turns: slice
    branches: slice
    flops: slice
    endings: slice
    rounds: int = 0  # once it is done

    def own(self, valued: Valued) -> Valued:
        values, arrivals, mass = valued
        return Valued(values[self.branches], arrivals[self.turns], mass[self.branches])


def solve_trees(
    spots: Sequence[Spot], backend: Backend, aim: Aim, rivals: Sequence[Floats] = ()
) -> list[TreeSolution]:
    """For spots of one table size. `rivals` are other charts of them, for `TreeSolution.gain`."""
    if not spots:
        return []
    trees = [tree_of(spot) for spot in spots]
    has_flops = [bool(tree.has_flop.any()) for tree in trees]
    if len(set(has_flops)) > 1:  # A forest has one pace.
        solved = {}
        for kind in (True, False):
            own = [each == kind for each in has_flops]
            own_spots, own_rivals = list(compress(spots, own)), list(compress(rivals, own))
            solved[kind] = iter(solve_trees(own_spots, backend, aim, own_rivals))
        return [next(solved[kind]) for kind in has_flops]
    paces = PACES if has_flops[0] else _PACES_WITHOUT_FLOPS
    starts, frees = zip(*map(first_strategy, trees, (s.play_locks for s in spots)), strict=True)
    forests = [planted(tree, free, paces) for tree, free in zip(trees, frees, strict=True)]
    sizes = [[len(f.seat), len(f.turn), len(f.flops), len(f.live)] for f, _ in forests]
    places = ([slice(*ends) for ends in pairwise(accumulate(n, initial=0))] for n in zip(*sizes))  # noqa: B905
    payoffs = (each.forest.payoffs for each in forests)
    growing = list(map(_Growing, trees, starts, frees, payoffs, *places))
    forest, flop_rows = joined(forests)
    growth = backend.grow(forest, np.concatenate(starts), flop_rows)
    _play(growth, growing, aim)
    return _solutions(growth, growing, rivals)


def _play(growth: Growth, growing: list[_Growing], aim: Aim) -> None:
    chart = np.concatenate([each.start for each in growing])
    average = np.broadcast_to(chart, (2, *chart.shape))
    for done, rounds in pairwise((0, *STAGES)):
        cycles = [_cycle(each, average[BELIEVED]) for each in growing if not each.rounds]
        if not cycles:
            return
        cycle = [Due(*map(np.concatenate, zip(*due, strict=True))) for due in zip(*cycles)]  # noqa: B905
        growth.play(cycle * ((rounds - done) // _CYCLE), min(_SLIPS / rounds, _MOST_SLIPS))
        average = growth.average()
        if rounds < min(_FEWEST_ROUNDS, aim.most_rounds):
            continue
        for each in (each for each in growing if not each.rounds):
            _set_mean_play(each, average, chart[None])
        valued = growth.value(chart, chart)
        for each in (each for each in growing if not each.rounds):
            tree = each.tree
            gain = most_to_gain(tree, chart[each.branches], each.own(valued), each.free).max()
            if aim.is_met(tree, gain, rounds):
                each.rounds = rounds


def _cycle(growing: _Growing, believed: Floats) -> list[Due]:
    """What is due in each of the next few rounds."""
    tree, weight = growing.tree, believed[growing.branches].sum(axis=1, dtype=float)
    weight = tree.reach((weight / tree.by_turn(weight).clip(min=1e-300)[tree.turn]).clip(_DOUBT))
    rank = np.argsort(np.argsort(-weight[tree.ending_parent], kind="stable"))
    ending_period = 2 ** np.searchsorted(_ENDINGS_BY_PERIOD, rank, side="right")
    below = np.zeros(len(tree.turn), int)  # by branch, the shortest period of its endings
    below[tree.ending_parent] = ending_period
    for turns in reversed(tree.by_depth[1:]):
        below[tree.parent[turns]] = -tree.largest(-below, turns)
    # A first decision has nothing new to learn until the endings of its plays are valued again.
    below[tree.first[:-1][tree.level == 1]] = _CYCLE
    turn_period = -tree.largest(-below)
    # The flops that cost most for what they tell take half as many steps again.
    is_slow = (ending_period > 1) | (tree.live[:, 2] >= 0)
    flop_period = (ending_period * (1 + is_slow))[tree.has_flop]

    def due(items: slice, is_due: Bools) -> Ints:
        return (items.start + np.flatnonzero(is_due)).astype(np.int32)  # type: ignore[no-any-return]

    return [
        Due(
            due(growing.turns, (round_ % turn_period == 0) & (tree.level > 0)),
            due(growing.flops, round_ % flop_period == 0),
            due(growing.endings, round_ % ending_period == 0),
        )
        for round_ in range(_CYCLE)
    ]


def _set_mean_play(growing: _Growing, average: Floats, means: Floats) -> None:
    """Fill in a tree's part of `means` [1 or 2, branches, 169]: the mean strategy, and then the
    same with the slips."""
    own_average, own_means = average[: len(means), growing.branches], means[:, growing.branches]
    for _, turns, branches in growing.tree.alike:
        own, start = own_average[:, branches].astype(float), growing.start[branches]
        arrived = own[PLAYED].sum(axis=0)
        mean = np.divide(own, arrived, out=np.array([start] * len(own)), where=arrived > 0)
        locked = ~growing.free[turns]
        mean[BELIEVED:, :, locked] += (1 - _LOCKED_SLIPS) * (start - mean[BELIEVED:])[:, :, locked]
        mean[PLAYED][:, locked] = start[:, locked]
        own_means[:, branches] = mean


def _solutions(
    growth: Growth, growing: list[_Growing], rivals: Sequence[Floats]
) -> list[TreeSolution]:
    average, bonus = growth.average(), growth.bonus()
    chart, believed = means = np.empty(average.shape)
    for each in growing:
        _set_mean_play(each, average, means)
    valued = growth.value(chart, believed)
    margins = [action_margins(g.tree, g.payoffs, g.own(valued).mass) for g in growing]
    # A seat's last decisions are tidied first, since its earlier EVs count on them.
    for level in range(max(each.tree.alike[0].level for each in growing), 0, -1):
        for each, own_margins in zip(growing, margins, strict=True):
            own = each.branches
            figures = chart[own], average[PLAYED, own], valued.values[own], own_margins
            for _, turns, branches in (some for some in each.tree.alike if some.level == level):
                free = branches[:, each.free[turns]]
                chart[own][free] = _tidy(*(part[free] for part in figures))
        if level > 1:  # No EV counts on a first decision.
            valued = growth.value(chart, believed)
    as_charted = growth.value(chart, chart)
    as_rivals = growth.value(np.concatenate(rivals), chart) if rivals else None
    return [
        TreeSolution.of(
            each.tree,
            chart[each.branches],
            each.free,
            valued.values[each.branches],
            own_margins,
            each.own(as_charted),
            as_rivals and each.own(as_rivals),
            bonus[each.flops],
            each.payoffs,
        )
        for each, own_margins in zip(growing, margins, strict=True)
    ]


def _tidy(mean: Floats, played: Floats, values: Floats, margins: Floats) -> Floats:
    """[plays, turns, 169], without the residue. A class that hardly comes to a decision takes its
    best action there."""
    arrived = played.sum(axis=0, dtype=float) / DEALT
    presence = arrived / arrived.max(axis=1, keepdims=True).clip(min=1e-300)
    loss, margin, is_best = against_the_best(values, margins)
    is_residue = (mean < _SPECK) | ((loss > margin / 2) & (mean * presence < _RESIDUE))
    kept = mean * ~is_residue
    # What is left over goes to the best action, unless that would only make a new speck.
    takes = np.where((mean - kept).sum(axis=0) < 2 * _SPECK, kept, is_best)
    tidied: Floats = kept + takes * ((1 - kept.sum(axis=0)) / takes.sum(axis=0))
    return tidied
