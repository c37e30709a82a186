"""The model solver, a spot at a time. A lone spot's threads share its blocks of classes."""

from functools import partial

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.chunks import Crew
from gpueq.backends.model import FOLDING, MOST_CORRECTIONS, SHOVING, Modelled, ModelSpots
from gpueq.backends.nodes import endings_in_tree_order, node_count
from gpueq.backends.numba.compiling import kernel
from gpueq.backends.numba.model import matching
from gpueq.backends.numba.model.beliefs import set_beliefs
from gpueq.backends.numba.model.chain import link_ranges
from gpueq.backends.numba.model.prices import price_endings, set_margins, sort_endings
from gpueq.backends.numba.model.scores import list_endings, score
from gpueq.backends.numba.model.work import ModelSpot, Work, f32, work_for
from gpueq.backends.numba.references import by_reference
from gpueq.backends.situations import RunningSums, running_sums
from gpueq.cards.combos import CLASSES

# The steps of a pass, as bits. A crew shares _PRICE and _SCORE, and its first member does the rest.
_TAKE_AVERAGE, _TAKE_LATEST, _BELIEVE, _PRICE, _SCORE, _JUDGE, _CORRECT = (1 << n for n in range(7))
_GAIN, _CHANGED = range(2)  # what a check finds: the most to gain, and the cells corrected


def model(job: ModelSpots, first: int, end: int, crew: Crew) -> Modelled:
    work, endings = work_for(job.seats, crew.size), endings_in_tree_order(job.seats)
    cells = np.empty((4, end - first, node_count(job.seats), CLASSES), f32)
    margins = np.empty(cells.shape[1:3], f32)
    for place, index in enumerate(range(first, end)):
        spot = ModelSpot(
            job.by_depth[index],
            job.payoffs[index],
            job.split_pots[index],
            bool(job.fold_varies[index]),
            endings[job.possible[index, endings] > 0],
            job.free[index],
        )
        work.regrets[:] = work.strategy[:] = 0
        work.strategy[:, :CLASSES] = job.start[index]
        work.average[:] = work.strategy
        work.turns[:] = np.arange(len(work.turns))
        _solve(job, spot, work, crew)
        results = work.strategy, work.values[:, SHOVING], work.values[:, FOLDING], work.likelihood
        for cell, result in zip(cells, results, strict=True):
            cell[place] = result[:, :CLASSES]
        margins[place] = work.margin
    return Modelled(cells[0], cells[1], cells[2], cells[3], margins)


def _solve(job: ModelSpots, spot: ModelSpot, work: Work, crew: Crew) -> None:
    sums, verdict, played = running_sums(), np.zeros(2), 0

    def run(steps: int, first: int = 0, end: int = 1, member: int = 0) -> None:
        _passes(sums, spot, work, steps, first, end, member, crew.size, verdict)

    def check(before: int) -> None:
        crew.check_stop()
        if crew.size == 1:
            return run(before | _BELIEVE | _PRICE | _SCORE | _JUDGE)
        run(before | _BELIEVE)
        crew.each(lambda member: run(_PRICE, member=member))
        crew.each(lambda member: run(_SCORE, member=member))
        return run(_JUDGE)

    def play(first: int, end: int) -> None:
        run(_TAKE_LATEST)
        if crew.size == 1:
            return run(_BELIEVE | _SCORE, first, end)
        for round_ in range(first, end):
            run(_BELIEVE, round_, round_ + 1)
            crew.each(partial(run, _SCORE, round_, round_ + 1))
        return None

    for rounds in job.stages:
        for attempt in range(1 + MOST_CORRECTIONS):
            check(0 if attempt else _TAKE_AVERAGE)
            if verdict[_GAIN] > job.goal:
                break
            if job.corrects:
                run(_CORRECT)
            if not verdict[_CHANGED]:
                return
        play(played + 1, played + rounds + 1)
        played += rounds
    check(_TAKE_AVERAGE)


@kernel
def _passes(
    sums: RunningSums,
    spot: ModelSpot,
    work: Work,
    steps: int,
    first: int,
    end: int,
    member: int,
    members: int,
    verdict: Floats,
) -> None:
    """Some steps of the rounds from `first` up to `end`. Round 0 stands for a check of the chart.

    Every kind of pass goes through this one loop, so that each step is compiled once.
    """
    sums, spot, work = by_reference(sums), by_reference(spot), by_reference(work)
    if steps & _TAKE_AVERAGE:
        matching.take_average(spot, work)
    if steps & _TAKE_LATEST:
        matching.take_latest(work)
    for round_ in range(first, end):
        checking = round_ == 0
        if steps & _BELIEVE:
            set_beliefs(sums, spot, work, checking)
            link_ranges(sums, work, len(spot.by_depth), checking)
            if checking:
                sort_endings(sums, spot, work)
            list_endings(spot, work, checking)
        if steps & _PRICE:
            price_endings(spot, work, member, members)
        for block in range(member, len(work.sums) if steps & _SCORE else 0, members):
            score(sums, spot, work, block, checking, work.factors[member])
            matching.set_values(work, block, checking)
            if not checking:
                matching.match_regrets(spot, work, block, round_, end * (round_ == first))
    if steps & _JUDGE:
        set_margins(spot, work)
        verdict[_GAIN] = matching.most_to_gain(sums, spot, work)
    if steps & _CORRECT:
        verdict[_CHANGED] = matching.correct_cells(sums, spot, work)
