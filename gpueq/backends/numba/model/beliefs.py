"""From a strategy to what each seat is believed to hold."""

from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.model import FOLDING, LOOSEN_BELOW, LOOSEST, NARROWEST, SHOVING, TREMBLE
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import node_of
from gpueq.backends.numba.lanes import LANES, float_total, lanes_of, load
from gpueq.backends.numba.model.work import ModelSpot, Work, f32
from gpueq.backends.situations import RunningSums


@step
def set_beliefs(sums: RunningSums, spot: ModelSpot, work: Work, every_node: bool) -> None:
    seats = len(spot.by_depth)
    work.rarity[0] = work.reach[0] = 1
    good = lanes_of(0, f32)
    for lane in range(0, CLASS_LANES, LANES):
        good += load(sums.dealt, (lane,)) * load(sums.good_hands, (lane,))
    for seat in range(seats):
        for all_in in range(1 << seat):
            node = node_of(seat, all_in)
            if not (every_node or work.on_common_path[node]):
                continue
            width = lanes_of(0, f32)
            for lane in range(0, CLASS_LANES, LANES):
                width += load(sums.dealt, (lane,)) * load(work.strategy, (node, lane))
            shoves, rarity = float_total(width), work.rarity[node]
            looseness = min(TREMBLE * max(LOOSEN_BELOW / rarity, 1), LOOSEST)
            work.looseness[node] = looseness
            work.mass[node, SHOVING] = shoves + looseness * float_total(good)
            work.mass[node, FOLDING] = max(1 - shoves, 0) + TREMBLE
            if seat + 1 < seats:
                folded, shoved = node_of(seat + 1, all_in), node_of(seat + 1, all_in | 1 << seat)
                work.rarity[folded], work.rarity[shoved] = rarity, rarity * max(shoves, NARROWEST)
                work.reach[folded] = work.reach[node] * work.mass[node, FOLDING]
                work.reach[shoved] = work.reach[node] * work.mass[node, SHOVING]
