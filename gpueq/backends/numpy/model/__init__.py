"""The model solver: predictive regret matching on each decision's own edge.

An edge is what going all in gains over folding, given that play gets there. So a rare decision
settles as fast as a common one. Between stages the chart so far is checked, with every ending
priced and scored. Within a stage, the prices and the rare endings' sums stand still.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.crew import Crew
from gpueq.backends.model import (
    AVERAGE_POWER,
    COMMON_ALL_INS,
    COMMON_CHANCE,
    FOLDING,
    FORECAST,
    MOST_CORRECTIONS,
    PAID,
    REACHED,
    REGRET_POWER,
    RESIDUE,
    SHOVING,
    TINY,
    Modelled,
    ModelSpots,
)
from gpueq.backends.nodes import node_of, paths
from gpueq.backends.numpy.model.beliefs import Beliefs, beliefs_of
from gpueq.backends.numpy.model.prices import Prices, prices_of
from gpueq.backends.numpy.model.scores import score
from gpueq.backends.situations import DEALT, MARGIN_TIMES


def model(job: ModelSpots, first: int, end: int, crew: Crew) -> Modelled:
    spots = [_solve(job, spot, crew.check_stop) for spot in range(first, end)]
    return Modelled(*(np.array(part, np.float32) for part in zip(*spots, strict=True)))


class _Check(NamedTuple):
    """A chart with every ending scored, and what the next stage keeps of that."""

    valued: Modelled
    most_to_gain: float
    prices: Prices
    common: Ints  # endings
    rare_sums: Floats


def _solve(job: ModelSpots, spot: int, check_stop: Callable[[], None]) -> Modelled:
    free = job.free[spot, :, None] > 0
    played = average = job.start[spot]
    regrets, round_ = np.zeros((2, *played.shape), np.float32), 0
    for rounds in job.stages:
        chart = _tidy(average, free)
        for _ in range(1 + MOST_CORRECTIONS):
            check_stop()
            check = _check(job, spot, chart)
            if check.most_to_gain > job.goal:
                break
            corrected = _corrected(check.valued, free) if job.corrects else chart
            if np.array_equal(corrected, chart):
                return check.valued
            chart = corrected

        for _ in range(rounds):
            check_stop()
            round_ += 1
            sums = check.rare_sums + score(beliefs_of(played), check.prices, check.common)
            values = _values(sums)
            edge = (values[SHOVING] - values[FOLDING]) * round_**REGRET_POWER
            latest = np.array([-played * edge, (1 - played) * edge])
            regrets += latest
            wishes = (regrets + FORECAST * latest).clip(min=0)
            whole, best = wishes.sum(axis=0), (edge > 0).astype(np.float32)
            matched = np.divide(wishes[SHOVING], whole, out=best, where=whole > 0)
            played = np.where(free, matched, played)
            # A running mean with this share has weights that grow as the round to the power.
            average = average + (played - average) * (AVERAGE_POWER + 1) / (round_ + AVERAGE_POWER)
    return _check(job, spot, _tidy(average, free)).valued


def _check(job: ModelSpots, spot: int, chart: Floats) -> _Check:
    beliefs, endings = beliefs_of(chart), np.flatnonzero(job.possible[spot])
    prices = prices_of(job, spot, beliefs, endings)
    nodes, actions = paths(job.seats)
    chance = beliefs.mass[nodes[endings], actions[endings]].prod(axis=1)
    common = (np.bitwise_count(endings) <= COMMON_ALL_INS) | (chance > COMMON_CHANCE)
    rare_sums = score(beliefs, prices, endings[~common])
    sums = rare_sums + score(beliefs, prices, endings[common])

    values, reached = _values(sums), sums[REACHED]
    likelihood = np.where(reached[SHOVING] > 0, reached[SHOVING], reached[FOLDING])
    valued = Modelled(chart, values[SHOVING], values[FOLDING], likelihood, prices.margin)
    gain = _most_to_gain(valued, beliefs, job.free[spot] > 0, job.seats)
    return _Check(valued, gain, prices, endings[common], rare_sums)


def _values(sums: Floats) -> Floats:
    """[action, nodes, 169]."""
    values: Floats = sums[PAID] / sums[REACHED].clip(min=TINY)
    return values


def _most_to_gain(valued: Modelled, beliefs: Beliefs, free: Bools, seats: int) -> float:
    edge = valued.ev_all_in - valued.ev_fold
    losses = (edge.clip(min=0) - valued.frequency * edge) * valued.likelihood @ DEALT
    by_seat = np.add.reduceat(losses * beliefs.reach * free, node_of(np.arange(seats), 0))
    return float(by_seat.max())


def _corrected(valued: Modelled, free: Bools) -> Floats:
    """The chart, with the better action in each cell whose edge is beyond its margin."""
    edge = valued.ev_all_in - valued.ev_fold
    clear = np.abs(edge) > valued.margin[:, None] * MARGIN_TIMES
    return np.where(free & clear, edge > 0, valued.frequency)


def _tidy(average: Floats, free: Bools) -> Floats:
    nearly_pure = (average < RESIDUE) | (average > 1 - RESIDUE)
    return np.where(free & nearly_pure, average.round(), average)
