"""The nodes' ranges as a chain, in which each link is the last one and a few more *terms*.

A range's sum over a table is a row of the running sums for each change of frequency on the way
down their order. After many all-ins, ranges keep to that order badly. But those that face the same
number are nearly nested. So they are taken from narrow to wide, and equal ones share a link.
"""

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.model import FOLDING, SHOVING
from gpueq.backends.numba.cards import signed, unsigned
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import node_of
from gpueq.backends.numba.lanes import (
    LANES,
    bit_count,
    bits_of,
    count,
    gather,
    load,
    lowest_bit,
    scratch,
    store,
)
from gpueq.backends.numba.model.work import LINKS, ROWS_READ, Work, f32
from gpueq.backends.situations import ANY_TWO_ROW, GOOD_HANDS_ROW, RunningSums

# The columns of a link: one of its nodes, its first term, whether its sum starts from nothing, and
# whether any ending that is scored goes all in with it.
NODE, FIRST_TERM, STARTS_AFRESH, IS_SHOVED = range(4)
# The chain's rounding would tell on an action that is rarer than aces, so its sum starts afresh.
_SLIGHT = 0.004


@step
def _sort(work: Work, seats: int) -> None:
    """By the all-ins faced, the width and the looseness. It is by insertion, since the order
    changes little from one pass to the next."""
    keys = scratch(np.float64, 1024)
    for seat in range(seats):
        for all_in in range(1 << seat):
            node = unsigned(node_of(seat, all_in))
            keys[node] = 2 * bit_count(all_in) - work.mass[node, FOLDING]
            keys[node] += 1e-9 * work.looseness[node]
    for turn in range(1, len(work.turns)):
        node, place = work.turns[turn], turn
        while place and keys[unsigned(work.turns[unsigned(place - 1)])] > keys[unsigned(node)]:
            work.turns[unsigned(place)] = work.turns[unsigned(place - 1)]
            place -= 1
        work.turns[unsigned(place)] = node


@step
def _find_drops(sums: RunningSums, work: Work, node: int, drops: Floats) -> None:
    """How far the frequency falls after each place in the order."""
    ordered = scratch(f32, 256)
    for lane in range(0, CLASS_LANES, LANES):
        store(ordered, (lane,), gather(work.strategy[node], load(sums.order, (lane,))))
    work.any_two[node] = ordered[CLASS_LANES] = ordered[ANY_TWO_ROW]
    for lane in range(0, CLASS_LANES, LANES):
        store(drops, (lane,), load(ordered, (lane,)) - load(ordered, (lane + 1,)))


@step
def link_ranges(sums: RunningSums, work: Work, seats: int, every_node: bool) -> None:
    _sort(work, seats)
    drops, last = scratch(f32, CLASS_LANES), scratch(f32, CLASS_LANES)
    for lane in range(0, CLASS_LANES, LANES):
        store(last, (lane,), 0)
    links = terms = 0
    for turn in range(len(work.turns)):
        node = unsigned(work.turns[turn])
        if not (every_node or work.on_common_path[node]):
            continue
        _find_drops(sums, work, node, drops)
        alone = linked = 0
        for lane in range(0, CLASS_LANES, LANES):
            alone += count(load(drops, (lane,)) != 0)
            linked += count(load(drops, (lane,)) != load(last, (lane,)))
        is_shoved = every_node or work.on_common_path[node] >> SHOVING > 0

        before = unsigned(work.links[max(links - 1, 0), NODE])
        is_alike = links > 0 and not linked and work.any_two[before] == work.any_two[node]
        if not is_alike or (is_shoved and work.looseness[before] != work.looseness[node]):
            slightest = min(work.mass[node, FOLDING], work.mass[node, SHOVING])
            afresh = alone <= linked or (slightest < _SLIGHT and linked > 0)
            link = work.links[links]
            link[NODE], link[FIRST_TERM] = node, terms
            link[STARTS_AFRESH], link[IS_SHOVED] = afresh, False
            links, terms = links + 1, _add_terms(work, terms, drops, last, afresh)
        work.link_of[node] = links - 1
        work.links[links - 1, IS_SHOVED] |= is_shoved
    work.links[links, FIRST_TERM], work.counts[LINKS] = terms, links
    _list_rows(work, terms)


@step
def _add_terms(work: Work, terms: int, drops: Floats, last: Floats, afresh: bool) -> int:
    """Those that lead from the `last` link's drops to these, which take their place."""
    for lane in range(0, CLASS_LANES, LANES):
        own = load(drops, (lane,))
        more = own if afresh else own - load(last, (lane,))
        store(last, (lane,), own)
        store(drops, (lane,), more)
        rows = signed(bits_of(more != 0))
        while rows:
            row = unsigned(lane + lowest_bit(rows))
            rows &= rows - 1
            work.rows[unsigned(terms)], work.weights[unsigned(terms)] = row, drops[row]
            terms += 1
    return terms


@step
def _list_rows(work: Work, terms: int) -> None:
    is_read = scratch(np.uint8, CLASS_LANES)
    for row in range(GOOD_HANDS_ROW + 1):
        is_read[row] = row >= ANY_TWO_ROW
    for term in range(terms):
        is_read[unsigned(work.rows[term])] = True
    listed = 0
    for row in range(GOOD_HANDS_ROW + 1):
        work.rows_read[unsigned(listed)] = row
        listed += is_read[row]
    work.counts[ROWS_READ] = listed
