"""The exact solver for two seats: predictive CFR+ over the matchup table, many spots at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpueq.arrays import Bools, Floats
from gpueq.backends.contract import Backend
from gpueq.backends.pushfold import BEATS, LOSES, TIES
from gpueq.cards.combos import CLASSES
from gpueq.preflop.game.payoffs import by_depth, results
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.solvers.solution import Solution
from gpueq.showdown.preflop import class_matchups

SB, BB = 0, 2  # The node between them is the big blind's walk.
TARGET_MBB = 1e-4
_ROUNDS_A_CHECK, _MOST_CHECKS = 50, 1000


class HeadsUp:
    """The payoffs of some two-seat spots. With rake or other tables, they do not add up to 0."""

    def __init__(self, problems: Sequence[Problem], backend: Backend) -> None:
        self.backend = backend
        self.problems = problems
        wins, ties, boards = class_matchups(backend)
        # [4, 169, 169]: the chance of the two classes; and of them with a win, a tie and a loss.
        self.chances = np.array([boards, wins, ties, wins.T]) / boards.sum()
        # [spots, seats, 5]: the result if the small blind folds, if it steals, and if this seat
        # wins, ties and loses a showdown.
        self.results = np.array([_results(problem) for problem in problems])

    def solve(self, roughness: float = 1) -> list[Solution]:
        """Until no seat can gain so many times the target."""
        strategy = np.array([problem.decisions.strategy(0.5) for problem in self.problems])
        start = strategy[:, [SB, BB]].swapaxes(0, 1)
        strategy[:, [SB, BB]] = self._equilibrium(start, roughness).swapaxes(0, 1)
        return self.measure(strategy)

    def measure(self, strategies: Floats) -> list[Solution]:
        """For strategies [spots, 3, 169]."""
        return [
            self._measure(*each)
            for each in zip(self.problems, self.results, strategies, strict=True)
        ]

    def _equilibrium(self, start: Floats, roughness: float) -> Floats:
        """[2, spots, 169]. A spot leaves the batch when its last or mean strategy will do."""
        free = np.array([each.decisions.free[[SB, BB]] for each in self.problems]).T[:, :, None]
        worth = np.array([each.spot.big_blind_worth for each in self.problems])
        target = roughness * TARGET_MBB / 1000 * worth
        best, least = start.copy(), np.full(len(target), np.inf)
        spots, payoffs = np.arange(len(target)), self.results
        current, average, regrets = start.copy(), start.copy(), np.zeros((2, *start.shape))
        for check in range(_MOST_CHECKS):
            self.backend.check_stop()
            for round_ in range(check * _ROUNDS_A_CHECK + 1, (check + 1) * _ROUNDS_A_CHECK + 1):
                for seat in (0, 1):
                    edge = self._edge(seat, current[1 - seat], payoffs)
                    latest = np.array([(1 - current[seat]) * edge, -current[seat] * edge])
                    regrets[:, seat] = (regrets[:, seat] + latest).clip(min=0)
                    all_in, fold = (regrets[:, seat] + latest).clip(min=0)
                    moved = free[seat] & (all_in + fold > 0)
                    np.divide(all_in, all_in + fold, out=current[seat], where=moved)
                regrets *= round_ / (round_ + 1)  # This discount cuts the rounds tenfold.
                average += (current - average) * (4 / (round_ + 3))
            for candidate in (current, np.where(free, _tidy(average), current)):
                gain = self._most_to_gain(candidate, payoffs, free)
                better = gain < least[spots]
                best[:, spots[better]], least[spots[better]] = candidate[:, better], gain[better]
            going = least[spots] > target[spots]
            if not going.any():
                break
            spots, payoffs, regrets = spots[going], payoffs[going], regrets[:, :, going]
            current, average, free = current[:, going], average[:, going], free[:, going]
        return best

    def _edge(self, seat: int, other: Floats, payoffs: Floats) -> Floats:
        """[spots, 169]: what going all in gains over folding, per hand dealt."""
        if seat == 1:
            other = _believed(other)
        folds, steals, wins, ties, losses = payoffs[:, seat].T[:, :, None]
        met, won = other @ self.chances[0], other @ self.chances[3]
        tied = other @ self.chances[2]
        edge: Floats = (losses - steals) * met + (wins - losses) * won + (ties - losses) * tied
        return edge if seat else edge + (steals - folds) * self.chances[0].sum(axis=1)

    def _most_to_gain(self, strategy: Floats, payoffs: Floats, free: Bools) -> Floats:
        edges = np.array([self._edge(seat, strategy[1 - seat], payoffs) for seat in (0, 1)])
        gains: Floats = (free * (edges.clip(min=0) - strategy * edges)).sum(axis=2).max(axis=0)
        return gains

    def _measure(self, problem: Problem, payoffs: Floats, strategy: Floats) -> Solution:
        folds, walks = payoffs[:, 0]
        gives_up = payoffs[1, 1]
        dealt, shoves = self.chances[0].sum(axis=1), strategy[SB]
        chance = np.array([dealt, (1 - shoves) @ self.chances[0], shoves @ self.chances[0]])
        edges = [
            self._edge(0, strategy[BB][None], payoffs[None])[0] / dealt,
            np.zeros(CLASSES),
            self._edge(1, shoves[None], payoffs[None])[0] / (_believed(shoves) @ self.chances[0]),
        ]
        ev_fold = np.array([[folds], [walks], [gives_up]]) * np.ones(CLASSES)
        ev = np.array(
            [
                dealt @ (folds + shoves * edges[SB]),
                walks * chance[1].sum() + chance[BB] @ (gives_up + strategy[BB] * edges[BB]),
            ]
        )
        solution = Solution(
            problem,
            method="exact",
            solver="exact",
            frequency=strategy,
            ev_all_in=ev_fold + edges,
            ev_fold=ev_fold,
            margin=0 * chance,
            chance=chance,
            deals=np.zeros(3, np.int64),
            ev=ev,
            ev_margin=np.zeros(2),
        )
        return replace(solution, to_gain=np.array([solution.loss.sum(axis=1)] * 2))


def _results(problem: Problem) -> Floats:
    digit = 4 ** np.argsort(by_depth(problem.spot))  # of each seat
    showdowns = [BEATS + 4 * shallower for shallower in (LOSES, TIES, BEATS)]
    outcomes = [BEATS * digit[1], BEATS * digit[0], *showdowns[:: 1 if digit[0] == 1 else -1]]
    small, big = results(problem.spot, np.array(outcomes), problem.ahead).T
    return np.array([small, big[[0, 1, 4, 3, 2]]])


def _believed(shoves: Floats) -> Floats:
    """A shove that never comes is answered as if it were any two cards.

    Unanswered, the big blind could keep it from coming with calls that would hurt them both.
    """
    return np.where(shoves.any(axis=-1, keepdims=True), shoves, 1)


def _tidy(frequencies: Floats) -> Floats:
    """Without what the first rounds left in the average."""
    return np.where(np.abs(frequencies - 0.5) > 0.499, frequencies.round(), frequencies)
