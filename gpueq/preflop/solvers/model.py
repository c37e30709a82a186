"""The model solver: spots as the kernel takes them, and its answers as solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.model import STAGES, Modelled, ModelSpots
from gpueq.backends.nodes import node_count, reach
from gpueq.backends.pushfold import FOLDS
from gpueq.backends.situations import DEALT, MARGIN_TIMES, RANK
from gpueq.preflop.game.payoffs import by_depth, fold_results, results
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers.aces import with_four_aces
from gpueq.preflop.solvers.nudging import nudged
from gpueq.preflop.solvers.outcomes import outcomes_of
from gpueq.preflop.solvers.solution import Solution

# The model's own exploitability, in mbb, at which it stops. Its error is as large.
GOAL_MBB = 0.05
# Cells in one call of the kernel. Each takes about 30 bytes, with its share of the payoffs.
_CELLS_AT_ONCE = 6_000_000
# The first guess is that every seat goes all in with the best 30 classes.
_FIRST_GUESS: Floats = np.where(RANK < 30, 1.0, 0.0)
# A seat's EV errs by about this share of the margins of its cells, whose errors partly cancel.
_SEAT_MARGIN = 0.25
_FIGURES = 5  # that a solution has for each cell


class Effort(NamedTuple):
    """When the model stops, as `ModelSpots` describes."""

    goal_mbb: float = GOAL_MBB
    stages: tuple[int, ...] = STAGES
    corrects: bool = True


def solve_on_model(
    problems: Sequence[Problem],
    backend: Backend,
    effort: Effort = Effort(),  # noqa: B008
    held: Sequence[Bools] | None = None,
) -> list[Solution]:
    """A solution for each spot, of any sizes, without a real deal.

    `held` [nodes] marks the decisions at which each spot's first guess is to stay.
    """
    solved = {}
    for batch in batches([problem.spot.players for problem in problems]):
        job = _job([problems[index] for index in batch], effort)
        if held is not None:
            job.free[np.array([held[index] for index in batch])] = 0
        answers = backend.model(job)
        # One block for the batch, since the system hands out small ones a page at a time.
        cells = np.empty((len(batch), _FIGURES, *job.start.shape[1:]))
        for place, index in enumerate(batch):
            answer = Modelled(*(part[place] for part in answers))
            if effort.corrects:
                answer = _finished(answer, job.only(place), backend)
            solved[index] = _solution(problems[index], answer, job.payoffs[place], cells[place])
    return [solved[index] for index in range(len(problems))]


def with_correction(modelled: Solution, correction: Floats, backend: Backend) -> Solution:
    """The spot solved again from its chart, with an amount [nodes, 169] added to each edge."""
    job = _job([modelled.problem], Effort())
    correction = correction / modelled.spot.big_blind_worth
    answer = _finished(_as_modelled(job, backend, modelled.frequency), job, backend, correction)
    cells = np.empty((_FIGURES, *modelled.frequency.shape))
    return _solution(modelled.problem, answer, job.payoffs[0], cells)


def _finished(
    answer: Modelled, job: ModelSpots, backend: Backend, correction: Floats | None = None
) -> Modelled:
    """A job's one spot, with what the kernel leaves wrong put right. Most need nothing."""
    as_modelled = partial(_as_modelled, job, backend)

    def put_right(valued: Modelled) -> Modelled:
        valued = with_four_aces(valued, as_modelled)
        if correction is None:
            return valued
        return valued._replace(ev_all_in=valued.ev_all_in + correction)

    free = (job.free[0] > 0) & bool(job.stages)
    # The kernel reckons the gain a little differently, and a chart that met its goal is left alone.
    goal = 2 * job.goal
    return nudged(put_right(answer), free, goal, lambda chart: put_right(as_modelled(chart)))


def _as_modelled(job: ModelSpots, backend: Backend, chart: Floats) -> Modelled:
    """The figures of a job's one spot, for this very chart."""
    held = replace(job, start=chart[None].astype(np.float32), free=0 * job.free, stages=())
    return Modelled(*(part[0].astype(np.float64) for part in backend.model(held)))


def batches(sizes: list[int]) -> Iterator[list[int]]:
    """The places of the spots that go into each call of the kernel, from their numbers of seats."""
    for seats in sorted(set(sizes)):
        alike = [index for index, size in enumerate(sizes) if size == seats]
        at_once = _CELLS_AT_ONCE // (node_count(seats) * len(DEALT))
        for first in range(0, len(alike), at_once):
            yield alike[first : first + at_once]


def _job(problems: list[Problem], effort: Effort) -> ModelSpots:
    spots, seats = len(problems), problems[0].spot.players
    payoffs = np.zeros((spots, 3**seats, seats), np.float32)
    split_pots = np.zeros((spots, seats, seats, seats), np.float32)
    start = np.empty((spots, node_count(seats), len(DEALT)), np.float32)
    for place, problem in enumerate(problems):
        _set_payoffs(problem, payoffs[place], split_pots[place])
        guess = _FIRST_GUESS if problem.first_guess is None else problem.first_guess
        problem.decisions.strategy(guess.astype(np.float32), out=start[place])
    return ModelSpots(
        by_depth=np.array([by_depth(each.spot) for each in problems], np.int32),
        payoffs=payoffs,
        split_pots=split_pots,
        fold_varies=np.array([each.fold_varies for each in problems], np.uint8),
        possible=np.array([each.decisions.possible_endings for each in problems], np.uint8),
        free=np.array([each.decisions.free for each in problems], np.uint8),
        start=start,
        goal=effort.goal_mbb / 1000,
        stages=effort.stages,
        corrects=effort.corrects,
    )


def _set_payoffs(problem: Problem, payoffs: Floats, split_pots: Floats) -> None:
    """Fills in one spot's part of the job."""
    spot, seats = problem.spot, problem.spot.players
    numbers, _, rows, pairs = outcomes_of(seats)
    # In a tie the shallower seat's digit is TIES, between those for its loss and its win.
    tied, digit = numbers[len(rows) :], 4 ** pairs[1]
    if spot.max_all_ins:  # Most outcomes then cannot happen.
        kept = np.flatnonzero(problem.decisions.possible_endings[_endings(spot)])
        numbers, rows = np.concatenate([numbers[kept], tied]), rows[kept]
    outcomes = np.concatenate([numbers, tied - digit, tied + digit])
    worth = results(spot, outcomes, problem.ahead)
    worth -= fold_results(problem)
    worth *= 1 / spot.big_blind_worth
    payoffs[rows] = worth[: len(rows)]

    ties, loses, beats = worth[len(rows) :].reshape(3, -1, seats)
    one, other = by_depth(spot)[pairs]
    split_pots[one, other] = split_pots[other, one] = (ties - (loses + beats) / 2).round(9)


def _endings(spot: Spot) -> Ints:
    """The ending of each outcome without a tie."""
    _, digits, rows, _ = outcomes_of(spot.players)
    endings: Ints = (digits[: len(rows)] != FOLDS) @ (1 << by_depth(spot))
    return endings


def _table_totals(problem: Problem, payoffs: Floats) -> Floats | None:
    """[endings]: what the seats' results add up to, which is 0 but for rake. None if that depends
    on who wins, as it does with other tables.

    Only the endings that the rules allow count: a blind that folded to a shorter all-in would leave
    chips that nobody wins.
    """
    spot, decisions = problem.spot, problem.decisions
    if not (problem.fold_varies or spot.rake):
        return np.zeros(1 << spot.players)
    rows, endings = outcomes_of(spot.players).rows, _endings(spot)
    possible = decisions.possible_endings[endings]
    endings, rounding = endings[possible], 1e-5 * np.abs(payoffs).max()
    sums = payoffs[rows[possible]].sum(axis=1) + fold_results(problem).sum() / spot.big_blind_worth
    totals = np.zeros(1 << spot.players)
    totals[endings] = np.where(np.abs(sums) < rounding, 0, sums)
    is_fixed = np.abs(totals[endings] - sums).max() < rounding
    return totals * spot.big_blind_worth if is_fixed else None


def _solution(problem: Problem, answer: Modelled, payoffs: Floats, cells: Floats) -> Solution:
    """Its figures go into `cells` [5, nodes, 169]."""
    spot, decisions, worth = problem.spot, problem.decisions, problem.spot.big_blind_worth
    frequency, ev_all_in, ev_fold, margin, chance = cells
    decisions.strategy(answer.frequency, out=frequency)
    ev_all_in[:], ev_fold[:], folds = answer.ev_all_in, answer.ev_fold, fold_results(problem)
    if worth != 1:
        ev_all_in *= worth
        ev_fold *= worth
    for seat in np.flatnonzero(folds):
        own = slice(node_count(seat), node_count(seat + 1))
        ev_all_in[own] += folds[seat]
        ev_fold[own] += folds[seat]
    np.einsum("n,c->nc", answer.margin.astype(float), MARGIN_TIMES * worth, out=margin)

    # The sums over classes stay in the kernel's 32 bits, which halves their time.
    held, ones = answer.likelihood * DEALT.astype(np.float32), np.ones(len(DEALT), np.float32)
    # A node that is not scored, since its seat must fold for a known result, is taken as dealt.
    held[held @ ones == 0] = DEALT
    shoved = held * answer.frequency
    folded = held - shoved
    shoves = (shoved @ ones).astype(float)
    goes_all_in = shoves / (shoves + folded @ ones)
    reached, chance[:] = reach(goes_all_in), held
    scale = reached / (chance @ ones)
    chance *= scale[:, None]

    paid = np.vecdot(shoved, answer.ev_all_in) + np.vecdot(folded, answer.ev_fold)
    ev = decisions.by_seat(scale * paid) * worth + folds
    at_stake = (held if problem.fold_varies else shoved) @ MARGIN_TIMES.astype(np.float32)
    ev_margin = _SEAT_MARGIN * worth * decisions.by_seat(scale * at_stake * answer.margin)
    if (totals := _table_totals(problem, payoffs)) is not None and ev_margin.any():
        # Each seat is valued on its own classes' situations, so the EVs' sum is a little off.
        came, goes = (each[node_count(spot.players - 1) :] for each in (reached, goes_all_in))
        endings = np.concatenate([came * (1 - goes), came * goes])
        ev -= (ev.sum() - endings @ totals) * ev_margin / ev_margin.sum()
    return Solution(
        problem,
        method="modelled",
        solver="model",
        frequency=frequency,
        ev_all_in=ev_all_in,
        ev_fold=ev_fold,
        margin=margin,
        chance=chance,
        ev=ev,
        ev_margin=ev_margin,
        deals=np.zeros(len(frequency), np.int64),
    )
