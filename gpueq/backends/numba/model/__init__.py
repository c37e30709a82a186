"""The model solver, a spot at a time. A lone spot's threads share its blocks of classes."""

from functools import partial

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.crew import Crew
from gpueq.backends.model import FOLDING, MOST_CORRECTIONS, SHOVING, Modelled, ModelSpots
from gpueq.backends.nodes import endings_in_tree_order, node_count
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.model import matching
from gpueq.backends.numba.model.beliefs import set_beliefs
from gpueq.backends.numba.model.chain import link_ranges
from gpueq.backends.numba.model.prices import price_endings, set_margins, sort_endings
from gpueq.backends.numba.model.scores import list_endings, score
from gpueq.backends.numba.model.tiles import BLOCKS, tiled_sums
from gpueq.backends.numba.model.work import ModelSpot, Work, f32, work_for
from gpueq.backends.numba.references import by_reference
from gpueq.backends.numba.sharing import claim, count_one, counted
from gpueq.backends.situations import RunningSums
from gpueq.cards.combos import CLASSES

# The parts of a pass. A crew shares the prices and the scores, each as a task for every block.
_BELIEVE, _PRICE, _SCORE, _JUDGE = range(4)
_DONE = 4 * BLOCKS  # the place, after the tasks' claims, of how many are done
# The strategy that a pass begins from.
_AVERAGE, _CORRECTED, _LATEST, _AS_IT_IS = range(4)
_GAIN, _CHANGED = range(2)  # what a check finds: the most to gain, and the cells to correct


def model(job: ModelSpots, first: int, end: int, crew: Crew) -> Modelled:
    crew = crew._replace(size=min(crew.size, BLOCKS))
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
    sums, verdict, played = tiled_sums(), np.zeros(2), 0

    def run(start: int, first: int = 0, end: int = 1) -> None:
        crew.check_stop()
        tasks = np.zeros(_DONE + 1, np.int64)
        crew.each(partial(_passes, sums, spot, work, start, first, end, verdict, tasks, crew.size))

    for rounds in job.stages:
        for attempt in range(1 + MOST_CORRECTIONS):
            run(_CORRECTED if attempt else _AVERAGE)
            if verdict[_GAIN] > job.goal:
                break
            if not (job.corrects and verdict[_CHANGED]):
                return
        run(_LATEST, played + 1, played + rounds + 1)
        played += rounds
    run(_AVERAGE)


@kernel
def _passes(
    sums: RunningSums,
    spot: ModelSpot,
    work: Work,
    start: int,
    first: int,
    end: int,
    verdict: Floats,
    tasks: Ints,
    members: int,
    member: int,
) -> None:
    """The rounds from `first` up to `end`. Round 0 stands for a check of the chart.

    Every kind of pass goes through this one loop, so that each step is compiled once.
    """
    sums, spot, work = by_reference(sums), by_reference(spot), by_reference(work)
    due = 0
    for round_ in range(first, end):
        checking, stage = round_ == 0, (end - first) * (round_ == first)
        for part in range(4):
            count = BLOCKS if part in (_PRICE, _SCORE) else 1
            count *= checking or part in (_BELIEVE, _SCORE)
            for turn in range(count):
                # Each member starts at its own blocks, which are in its core's cache.
                task = (count * member // members + turn) % count
                if not claim(tasks, part * BLOCKS + task, round_ + 1):
                    continue
                if part == _BELIEVE:
                    _believe(sums, spot, work, start if round_ == first else _AS_IT_IS, checking)
                elif part == _PRICE:
                    price_endings(spot, work, task, count)
                elif part == _SCORE:
                    score(sums, spot, work, task, checking, work.factors[member])
                    matching.set_values(work, task, checking)
                    if not checking:
                        matching.match_regrets(spot, work, task, round_, stage)
                else:
                    set_margins(spot, work)
                    verdict[_GAIN] = matching.most_to_gain(sums, spot, work)
                    verdict[_CHANGED] = matching.correct_cells(sums, spot, work)
                count_one(tasks, _DONE)
            due += count
            while counted(tasks, _DONE) < due:
                pass


@step
def _believe(sums: RunningSums, spot: ModelSpot, work: Work, start: int, checking: bool) -> None:
    if start == _AVERAGE:
        matching.take_average(spot, work)
    elif start == _CORRECTED:
        matching.take(work.corrected, work)
    elif start == _LATEST:
        matching.take(work.latest, work)
    set_beliefs(sums, spot, work, checking)
    link_ranges(sums, work, len(spot.by_depth), checking)
    if checking:
        sort_endings(sums, spot, work)
    list_endings(spot, work, checking)
