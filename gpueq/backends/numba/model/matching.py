"""From the endings' sums to each cell's EVs, and from those to the next strategy."""

from gpueq.arrays import Floats
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.model import (
    AVERAGE_POWER,
    COMMON,
    FOLDING,
    FORECAST,
    PAID,
    RARE,
    REACHED,
    REGRET_POWER,
    RESIDUE,
    SHOVING,
    TINY,
)
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import node_of
from gpueq.backends.numba.lanes import (
    LANES,
    Lanes,
    count,
    float_total,
    lanes_of,
    load,
    maximum,
    store,
    where,
)
from gpueq.backends.numba.model.tiles import over_situations
from gpueq.backends.numba.model.work import ModelSpot, Work, f32
from gpueq.backends.situations import RunningSums


@step
def set_values(work: Work, block: int, every_node: bool) -> None:
    common, rare, lane = work.sums[block, COMMON], work.sums[block, RARE], block * LANES
    for node in range(len(work.values)):
        if not (every_node or work.on_common_path[node]):
            continue
        likelihood = lanes_of(0, f32)
        for action in (FOLDING, SHOVING):
            paid = load(common, (node, action, PAID, 0)) + load(rare, (node, action, PAID, 0))
            cell = node, action, REACHED, 0
            reached = load(common, cell) + load(rare, cell)
            paid, reached = over_situations(paid, block), over_situations(reached, block)
            store(work.values, (node, action, lane), paid / maximum(reached, TINY))
            likelihood = where(reached > 0, reached, likelihood)
        store(work.likelihood, (node, lane), likelihood)


@step
def _edge(work: Work, node: int, lane: int) -> Lanes:
    return load(work.values, (node, SHOVING, lane)) - load(work.values, (node, FOLDING, lane))


@step
def match_regrets(spot: ModelSpot, work: Work, block: int, round_: int, stage: int) -> None:
    """The edges off the common path stand still, so a stage's first round plays all of theirs.
    `stage` is then the number of its rounds, and otherwise 0."""
    for node in range(len(spot.free)):
        rounds = 1 if work.on_common_path[node] else stage
        if rounds and spot.free[node]:
            _play(work, node, block * LANES, round_, round_ + rounds)


@step
def _play(work: Work, node: int, lane: int, first: int, end: int) -> None:
    played, mean = load(work.strategy, (node, lane)), load(work.average, (node, lane))
    shove, fold = (
        load(work.regrets, (node, SHOVING, lane)),
        load(work.regrets, (node, FOLDING, lane)),
    )
    edge = _edge(work, node, lane)
    for round_ in range(first, end):
        weighted = edge * f32(round_) ** REGRET_POWER
        for_shove, for_fold = weighted - played * weighted, played * weighted * -1
        shove, fold = shove + for_shove, fold + for_fold
        wish = maximum(shove + for_shove * FORECAST, 0)
        whole = wish + maximum(fold + for_fold * FORECAST, 0)
        played = where(whole > 0, wish / whole, lanes_of(edge > 0, f32))
        # A running mean with this share has weights that grow as the round to the power.
        mean += (played - mean) * (f32(AVERAGE_POWER + 1) / f32(round_ + AVERAGE_POWER))
    store(work.strategy, (node, lane), played)
    store(work.average, (node, lane), mean)
    store(work.regrets, (node, SHOVING, lane), shove)
    store(work.regrets, (node, FOLDING, lane), fold)


@step
def take_average(spot: ModelSpot, work: Work) -> None:
    """Put the latest round's strategy aside, and the chart so far in its place."""
    for node in range(len(spot.free)):
        for lane in range(0, CLASS_LANES, LANES):
            mean = load(work.average, (node, lane))
            if spot.free[node]:
                mean = where(mean < RESIDUE, lanes_of(0, f32), mean)
                mean = where(mean > 1 - RESIDUE, lanes_of(1, f32), mean)
            store(work.latest, (node, lane), load(work.strategy, (node, lane)))
            store(work.strategy, (node, lane), mean)


@step
def take(strategy: Floats, work: Work) -> None:
    for node in range(len(work.strategy)):
        for lane in range(0, CLASS_LANES, LANES):
            store(work.strategy, (node, lane), load(strategy, (node, lane)))


@step
def most_to_gain(sums: RunningSums, spot: ModelSpot, work: Work) -> float:
    most = f32(0)
    for seat in range(len(spot.by_depth)):
        gain = lanes_of(0, f32)
        for node in range(node_of(seat, 0), node_of(seat + 1, 0)):
            for lane in range(0, CLASS_LANES if spot.free[node] else 0, LANES):
                edge, played = _edge(work, node, lane), load(work.strategy, (node, lane))
                chance = load(work.likelihood, (node, lane)) * load(sums.dealt, (lane,))
                gain += (maximum(edge, 0) - played * edge) * chance * work.reach[node]
        most = max(most, float_total(gain))
    return float(most)


@step
def correct_cells(sums: RunningSums, spot: ModelSpot, work: Work) -> int:
    """Copy the chart, with the better action in each cell whose edge is beyond its margin. Counts
    the changes."""
    changed = 0
    for node in range(len(spot.free)):
        for lane in range(0, CLASS_LANES, LANES):
            edge, played = _edge(work, node, lane), load(work.strategy, (node, lane))
            margin = load(sums.margin_times, (lane,)) * (work.margin[node] * spot.free[node])
            clear = (maximum(edge, edge * -1) > margin) & (margin > 0)
            corrected = where(clear, lanes_of(edge > 0, f32), played)
            store(work.corrected, (node, lane), corrected)
            changed += count(corrected != played)
    return changed
