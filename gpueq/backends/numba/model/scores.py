"""Scoring the endings, a tile at a time.

Each link of the chain is made into factors first. The endings then come in the order of the game's
tree, so each shares the product of its early seats' factors with the last.
"""

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.model import (
    COMMON,
    FOLDING,
    LARGEST_PULL,
    PAID,
    REACHED,
    SHOVING,
    SMALLEST_SIZE,
    TREMBLE,
)
from gpueq.backends.numba.cards import signed, unsigned
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import node_of
from gpueq.backends.numba.lanes import (
    LANES,
    Lanes,
    bit_count,
    inverse,
    lanes_of,
    load,
    lowest_bit,
    maximum,
    minimum,
    prefetch,
    scratch,
    store,
)
from gpueq.backends.numba.model.chain import FIRST_TERM, IS_SHOVED, NODE, STARTS_AFRESH
from gpueq.backends.numba.model.tiles import TILES
from gpueq.backends.numba.model.work import LINKS, LISTED, ROWS_READ, ModelSpot, Work, f32
from gpueq.backends.situations import (
    ANY_TWO_ROW,
    GOOD_HANDS_ROW,
    MET,
    SITUATIONS,
    TIED,
    RunningSums,
)

# A link has the factor of each action, then one over their sizes, and what it changes to beat its
# shove.
_INVERSE, _BEATEN = 2, 3
_BEATEN_SHARE = 2  # the last of the inverses, after those of the two actions
_HELD, _HELD_AND_BEATEN = range(2)

Factor = tuple[Lanes, Lanes, Lanes]  # a size and two pulls


@step
def list_endings(spot: ModelSpot, work: Work, rare_too: bool) -> None:
    """Note the endings to score, with what is the same for every class."""
    count = 0
    for ending in spot.endings:
        if rare_too or work.kind[unsigned(ending)] == COMMON:
            work.listed[count], later = ending, f32(1)
            count += 1
            for seat in range(len(spot.by_depth) - 1, -1, -1):
                work.later[unsigned(ending), seat] = later
                later *= work.mass[node_of(seat, ending), ending >> seat & 1]
    work.counts[LISTED] = count


@step
def score(
    sums: RunningSums, spot: ModelSpot, work: Work, block: int, rare_too: bool, factors: Floats
) -> None:
    # Each seat's link, and the product of the factors before it.
    path, before = scratch(np.uint64, 10), scratch(f32, 11, 3, LANES)
    seats, zero = len(spot.by_depth), lanes_of(0, f32)
    _clear(work, block, rare_too)
    for tile in range(block * SITUATIONS, min((block + 1) * SITUATIONS, TILES)):
        _make_factors(sums.held[tile], work, spot.fold_varies, factors)
        _put(before, 0, load(sums.chance, (tile, 0)), zero, zero)
        following = sums.held[(tile + 1) % TILES]
        rows_each = -(-work.counts[ROWS_READ] // work.counts[LISTED])
        for index in range(work.counts[LISTED]):
            _send_for(following, work, index * rows_each, (index + 1) * rows_each)
            ending = signed(work.listed[unsigned(index)])
            parts_at = lowest_bit(ending ^ work.listed[unsigned(index - 1)]) if index else 0
            size, a, b = _get(before, unsigned(parts_at))
            for seat in range(parts_at, seats):
                _put(before, unsigned(seat), size, a, b)
                node = unsigned(node_of(seat, ending))
                link = path[unsigned(seat)] = unsigned(work.link_of[node])
                own = _get(factors[link], unsigned(ending >> seat & 1))
                size, a, b = size * own[0], a + own[1], b + own[2]
            _score_ending(spot, work, ending, block, (size, a, b), path, factors)


@step
def _send_for(held: Floats, work: Work, first: int, end: int) -> None:
    """The tables are larger than the cache, so the next one's rows come while this is scored."""
    for index in range(first, min(end, work.counts[ROWS_READ])):
        row = held[unsigned(work.rows_read[unsigned(index)])]
        for kind in range(2):
            for part in range(3):
                prefetch(row, (kind, part, 0))
                prefetch(row, (kind, part, LANES // 2))


@step
def _clear(work: Work, block: int, rare_too: bool) -> None:
    for kind in range(2 if rare_too else 1):
        for node in range(len(work.strategy)):
            if rare_too or work.on_common_path[node]:
                for action in (FOLDING, SHOVING):
                    store(work.sums, (block, kind, node, action, PAID, 0), 0)
                    store(work.sums, (block, kind, node, action, REACHED, 0), 0)


@step
def _growth(a: Lanes, b: Lanes) -> Lanes:
    x = a * a + b * b
    return ((x * (1 / 6) + 0.5) * x + 1) * x + 1


@step
def _get(factors: Floats, row: int) -> Factor:
    return load(factors, (row, 0, 0)), load(factors, (row, 1, 0)), load(factors, (row, 2, 0))


@step
def _put(factors: Floats, row: int, size: Lanes, a: Lanes, b: Lanes) -> None:
    store(factors, (row, 0, 0), size)
    store(factors, (row, 1, 0), a)
    store(factors, (row, 2, 0), b)


@step
def _plus(total: Factor, held: Floats, row: int, kind: int, weight: float) -> Factor:
    size, a, b = _get(held[unsigned(row)], kind)
    return total[0] + size * weight, total[1] + a * weight, total[2] + b * weight


@step
def _factor(total: Factor, mass: float) -> Factor:
    size = maximum(total[0], mass * f32(SMALLEST_SIZE))
    scale = inverse(size)
    a = minimum(maximum(total[1] * scale, -LARGEST_PULL), LARGEST_PULL)
    b = minimum(maximum(total[2] * scale, -LARGEST_PULL), LARGEST_PULL)
    return size * (f32(1) / mass) * _growth(a, b), a, b


@step
def _shove(total: Factor, held: Floats, work: Work, node: int, kind: int) -> Factor:
    total = _plus(total, held, ANY_TWO_ROW, kind, work.any_two[node])
    total = _plus(total, held, GOOD_HANDS_ROW, kind, work.looseness[node])
    return _factor(total, work.mass[node, SHOVING])


@step
def _make_factors(held: Floats, work: Work, fold_varies: bool, factors: Floats) -> None:
    zero = lanes_of(0, f32)
    total = beaten_total = zero, zero, zero  # without the part that every class shares
    for index in range(work.counts[LINKS]):
        link, own = work.links[index], factors[index]
        node = unsigned(link[NODE])
        if link[STARTS_AFRESH]:
            total = beaten_total = zero, zero, zero
        for term in range(link[FIRST_TERM], work.links[unsigned(index + 1), FIRST_TERM]):
            row, weight = work.rows[unsigned(term)], work.weights[unsigned(term)]
            total = _plus(total, held, row, _HELD, weight)
            beaten_total = _plus(beaten_total, held, row, _HELD_AND_BEATEN, weight)

        folded = total[0] * -1, total[1] * -1, total[2] * -1
        folded = _plus(folded, held, ANY_TWO_ROW, _HELD, f32(1) - work.any_two[node] + f32(TREMBLE))
        size, a, b = _factor(folded, work.mass[node, FOLDING])
        _put(own, FOLDING, size, a, b)
        if fold_varies:
            store(own, (_INVERSE, FOLDING, 0), inverse(size))
        if link[IS_SHOVED]:
            size, a, b = _shove(total, held, work, node, _HELD)
            over, beaten = inverse(size), _shove(beaten_total, held, work, node, _HELD_AND_BEATEN)
            _put(own, SHOVING, size, a, b)
            store(own, (_INVERSE, SHOVING, 0), over)
            store(own, (_INVERSE, _BEATEN_SHARE, 0), size * inverse(beaten[0]))
            _put(own, _BEATEN, beaten[0] * over, beaten[1] - a, beaten[2] - b)


@step
def _score_ending(
    spot: ModelSpot, work: Work, ending: int, block: int, whole: Factor, path: Ints, factors: Floats
) -> None:
    seats, row = len(spot.by_depth), unsigned(ending)
    sums = work.sums[block, unsigned(work.kind[row])]
    beaten = scratch(f32, 10, 3, LANES)
    _beat_all_ins(work, ending, path, factors, beaten)
    heroes = (1 << seats) - 1 if spot.fold_varies else ending
    while heroes:
        hero = lowest_bit(heroes)
        heroes &= heroes - 1
        own, action = factors[path[unsigned(hero)]], unsigned(ending >> hero & 1)
        _, a, b = _get(own, action)
        size = whole[0] * load(own, (_INVERSE, action, 0)) * work.later[row, unsigned(hero)]
        others = size, whole[1] - a, whole[2] - b
        reached = size * inverse(_growth(others[1], others[2]))
        paid = reached * work.steps[row, unsigned(hero), 0]
        if action:
            paid += _winnings(work, ending, hero, others, own, beaten)
        if action and work.split_bonus[row, unsigned(hero)]:
            ties = _ties(work, node_of(lowest_bit(ending ^ 1 << hero), ending), block)
            paid += reached * ties * work.split_bonus[row, unsigned(hero)]
        cell = sums[unsigned(node_of(hero, ending)), action]
        store(cell, (PAID, 0), load(cell, (PAID, 0)) + paid)
        store(cell, (REACHED, 0), load(cell, (REACHED, 0)) + reached)


@step
def _beat_all_ins(work: Work, ending: int, path: Ints, factors: Floats, beaten: Floats) -> None:
    """What it changes to beat the deepest all-in, then the two deepest, and so on."""
    size, a, b = lanes_of(1, f32), lanes_of(0, f32), lanes_of(0, f32)
    for index in range(bit_count(ending)):
        more = _get(factors[path[unsigned(work.all_ins[unsigned(ending), index])]], _BEATEN)
        size, a, b = size * more[0], a + more[1], b + more[2]
        _put(beaten, index, size, a, b)


@step
def _winnings(
    work: Work, ending: int, hero: int, others: Factor, own: Floats, beaten: Floats
) -> Lanes:
    """The sum of the hero's steps, each times the chance of beating that many rivals."""
    all_ins, steps = work.all_ins[unsigned(ending)], work.steps[unsigned(ending), unsigned(hero)]
    paid, rivals = lanes_of(0, f32), 0
    size, a, b = others
    for index in range(bit_count(ending)):
        if all_ins[index] == hero:  # From here on `beaten` has the hero too, which is taken out.
            _, own_a, own_b = _get(own, _BEATEN)
            size, a, b = size * load(own, (_INVERSE, _BEATEN_SHARE, 0)), a - own_a, b - own_b
            continue
        rivals += 1
        if steps[unsigned(rivals)]:
            share, more_a, more_b = _get(beaten, index)
            paid += (
                size * share * inverse(_growth(a + more_a, b + more_b)) * steps[unsigned(rivals)]
            )
    return paid


@step
def _ties(work: Work, node: int, block: int) -> Lanes:
    against, lane = work.against[node], block * LANES
    return load(against, (TIED, lane)) * inverse(load(against, (MET, lane)))
