"""What each ending pays each seat, for each number of opponents that it beats."""

import numpy as np

from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.model import (
    COMMON,
    COMMON_ALL_INS,
    COMMON_CHANCE,
    LED,
    LOST,
    NEGLIGIBLE,
    RARE,
    TINY,
    margin_of,
)
from gpueq.backends.numba.cards import unsigned
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import node_of
from gpueq.backends.numba.lanes import (
    LANES,
    bit_count,
    float_total,
    lanes_of,
    load,
    lowest_bit,
    scratch,
    store,
)
from gpueq.backends.numba.model.chain import FIRST_TERM, NODE, STARTS_AFRESH
from gpueq.backends.numba.model.work import LINKS, ModelSpot, Work, f32
from gpueq.backends.situations import ANY_TWO_ROW, GOOD_HANDS_ROW, MET, TIED, WON, RunningSums

_margin = step(margin_of)


@step
def sort_endings(sums: RunningSums, spot: ModelSpot, work: Work) -> None:
    """Tell which are common, and how the ranges fare against each other."""
    seats = len(spot.by_depth)
    _meet_ranges(sums, work)
    for seat in range(seats):
        for all_in in range(1 << seat):
            work.on_common_path[node_of(seat, all_in)] = 0
            for earlier in range(seat):
                if all_in >> earlier & 1:
                    _duel(sums, work, node_of(seat, all_in), earlier, node_of(earlier, all_in))
    for ending in spot.endings:
        _sort_ending(spot, work, ending)


@step
def price_endings(spot: ModelSpot, work: Work, first: int, stride: int) -> None:
    for index in range(first, len(spot.endings), stride):
        ending = spot.endings[index]
        for hero in range(len(spot.by_depth)):
            if ending >> hero & 1 or spot.fold_varies:
                _price(spot, work, ending, hero)


@step
def _sort_ending(spot: ModelSpot, work: Work, ending: int) -> None:
    """List its all-ins, and tell whether it is common."""
    seats, all_ins = len(spot.by_depth), 0
    for seat in spot.by_depth:
        if ending >> seat & 1:
            work.all_ins[ending, all_ins] = seat
            all_ins += 1
    last = node_of(seats - 1, ending)
    chance = work.reach[last] * work.mass[last, ending >> seats - 1]
    work.kind[ending] = RARE
    if all_ins <= COMMON_ALL_INS or chance > COMMON_CHANCE:
        work.kind[ending] = COMMON
        for seat in range(seats):
            work.on_common_path[node_of(seat, ending)] |= 1 << (ending >> seat & 1)


@step
def set_margins(spot: ModelSpot, work: Work) -> None:
    seats = len(spot.by_depth)
    for node in range(len(work.swings)):
        work.swings[node, 0] = work.swings[node, 1] = work.swings[node, 2] = 0
    for ending in spot.endings:
        later, rivals = f32(1), bit_count(ending) - 1
        for hero in range(seats - 1, -1, -1):
            node, action = node_of(hero, ending), ending >> hero & 1
            if action:
                swing = f32(0)
                for beaten in range(1, rivals + 1):
                    swing += abs(work.steps[ending, hero, beaten])
                work.swings[node, 0] += later
                work.swings[node, 1] += later * swing
                work.swings[node, 2] += later * swing if rivals > 1 else 0
            later *= work.mass[node, action]
    for node in range(len(work.margin)):
        chance = max(work.swings[node, 0], TINY)
        swing, multiway = work.swings[node, 1] / chance, work.swings[node, 2] / chance
        work.margin[node] = _margin(seats, spot.fold_varies, work.rarity[node], swing, multiway)


@step
def _meet_ranges(sums: RunningSums, work: Work) -> None:
    for kind in range(3):
        for lane in range(0, CLASS_LANES, LANES):
            total = zero = lanes_of(0, f32)
            for link in range(work.counts[LINKS]):
                node = unsigned(work.links[link, NODE])
                total = zero if work.links[link, STARTS_AFRESH] else total
                for term in range(work.links[link, FIRST_TERM], work.links[link + 1, FIRST_TERM]):
                    row, weight = unsigned(work.rows[unsigned(term)]), work.weights[unsigned(term)]
                    total += load(sums.matchups, (row, kind, lane)) * weight
                more = load(sums.matchups, (ANY_TWO_ROW, kind, lane)) * work.any_two[node]
                more += load(sums.matchups, (GOOD_HANDS_ROW, kind, lane)) * work.looseness[node]
                store(work.against, (node, kind, lane), total + more)
    for node in range(len(work.against)):
        alike = work.against[unsigned(work.links[unsigned(work.link_of[node]), NODE])]
        for kind in range(3):
            for lane in range(0, CLASS_LANES, LANES):
                store(work.against, (node, kind, lane), load(alike, (kind, lane)))


@step
def _duel(sums: RunningSums, work: Work, node: int, earlier: int, earlier_node: int) -> None:
    met = won = tied = lanes_of(0, f32)
    for lane in range(0, CLASS_LANES, LANES):
        trace = load(sums.good_hands, (lane,)) * work.looseness[earlier_node]
        held = (load(work.strategy, (earlier_node, lane)) + trace) * load(sums.dealt, (lane,))
        met += held * load(work.against, (node, MET, lane))
        won += held * load(work.against, (node, WON, lane))
        tied += held * load(work.against, (node, TIED, lane))
    work.duels[node, earlier, 0] = float_total(won) / float_total(met)
    work.duels[node, earlier, 1] = float_total(tied) / float_total(met)


@step
def _odds(work: Work, ending: int, seat: int, other: int) -> float:
    """The odds on a seat's range against the other's."""
    share: float = work.duels[node_of(max(seat, other), ending), min(seat, other), 0]
    return share / (1 - share) if seat < other else (1 - share) / share


@step
def _price(spot: ModelSpot, work: Work, ending: int, hero: int) -> None:
    rival, digit = scratch(np.int64, 10), scratch(np.int64, 10)
    lead, worth = scratch(np.float64, 10), scratch(np.float64, 11)
    rivals = deeper = own_digit = 0
    power = 1
    for seat in spot.by_depth:
        if ending >> seat & 1 and seat == hero:
            deeper, own_digit = rivals, power
        elif ending >> seat & 1:
            against = 1.0
            for index in range(rivals):
                against += _odds(work, ending, rival[index], seat)
            rival[rivals], digit[rivals], lead[rivals] = seat, power, 1 / against
            rivals += 1
        power *= 3

    # Each set of leaders, as a mask without the deepest rival, which always leads.
    chances, outcomes = scratch(np.float64, 512), scratch(np.int64, 512)
    chances[0], outcomes[0], sets = 1, own_digit * LOST + (digit[0] * LED if rivals else 0), 1
    for index in range(1, rivals):
        for leaders in range(sets):
            with_it = unsigned(sets + leaders)
            chances[with_it] = chances[leaders] * lead[index]
            chances[leaders] *= 1 - lead[index]
            outcomes[with_it] = outcomes[leaders] + digit[index] * LED
            outcomes[leaders] += digit[index] * LOST
        sets *= 2

    # The hero can stop only at a leader, or after beating them all. `rises[m]` is what it adds to
    # get as far as rival m, and worth[m] is to multiply the chance that it beats the first m.
    rises, payoffs = scratch(np.float64, 11), spot.payoffs[:, hero]
    for beaten in range(rivals + 1):
        rises[beaten] = 0
    for leaders in range(sets):
        outcome, before = outcomes[leaders], 0.0
        stops = 1 | leaders << 1 | 1 << rivals if own_digit else 1
        while stops:
            beaten = lowest_bit(stops)
            stops &= stops - 1
            leads = own_digit * (LED - LOST) * (beaten >= deeper)
            payoff = payoffs[unsigned(outcome + leads)]
            rises[unsigned(beaten)] += chances[leaders] * (payoff - before)
            outcome -= digit[unsigned(beaten)] * (LED - LOST) * (beaten >= deeper)
            before = payoff
    worth[0] = 0
    for beaten in range(rivals if own_digit else 0):
        worth[beaten] += rises[beaten] / lead[beaten]
        worth[beaten + 1] = rises[beaten] - rises[beaten] / lead[beaten]
    last = rivals if own_digit else 0
    worth[last] += rises[last]

    steps = work.steps[ending, hero]
    work.split_bonus[ending, hero] = 0
    for beaten in range(rivals + 1 if own_digit else 1):
        steps[beaten] = worth[beaten] if abs(worth[beaten]) > NEGLIGIBLE else 0
    if bit_count(ending) == 2 and own_digit:
        work.split_bonus[ending, hero] = spot.split_pots[hero, rival[0], hero]
    elif bit_count(ending) == 2:
        first, second = min(rival[0], rival[1]), max(rival[0], rival[1])
        tied = work.duels[node_of(second, ending), first, 1]
        steps[0] += tied * spot.split_pots[first, second, hero]
