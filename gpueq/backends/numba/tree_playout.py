"""Real deals through a raise tree. The hero takes every branch, with a class in each lane."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.dealing import CARD_DRAW, FIRST_ACTION_DRAW
from gpueq.backends.lookups import (
    CLASS_LANES,
    ClassLookups,
    HandLookups,
    class_lookups,
    hand_lookups,
)
from gpueq.backends.numba.cards import (
    deal_cards,
    flush_suit,
    hand_value,
    mask_of,
    random_bits,
    rank_state,
    signed,
    unsigned,
)
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.hero import ALL_LIVE, combos_reaching, group_combos
from gpueq.backends.numba.lanes import LANES, Lanes, lanes_of, load, scratch, store
from gpueq.backends.numba.references import by_reference
from gpueq.backends.pushfold import ALWAYS
from gpueq.backends.tree import MOST_LIVE, ROLL_BITS, ChartedTree, Played, TreePlayout
from gpueq.cards.deck import ALL_RANKS, DECK

# The columns of a dealt hand.
_CLASS, _ROLLS, _VALUE = range(3)


def tree_playout(job: TreePlayout, first: int, end: int, sums: Played) -> None:
    deals = job.first_deal + first, job.first_deal + end
    _play(hand_lookups(), class_lookups(), job.tree, job.heroes, np.uint64(job.key), *deals, *sums)


@kernel
def _play(
    look: HandLookups,
    classes: ClassLookups,
    tree: ChartedTree,
    heroes: int,
    key: int,
    first: int,
    end: int,
    met: Ints,
    paid: Ints,
) -> None:
    look, classes, tree = by_reference(look), by_reference(classes), by_reference(tree)
    seats, cards = tree.payoffs.shape[2], scratch(np.int64, 40)
    hands, groups = scratch(np.int64, 10, 3), scratch(np.int16, 7, 192)
    for deal in range(first, end):
        own_key = random_bits(key, deal)
        deal_cards(random_bits(own_key, CARD_DRAW), 0, 3 + 2 * seats, cards)
        board = mask_of(cards, 0, 5)
        pattern, suit = rank_state(look, board), flush_suit(board)
        for hand in range(seats - 1):
            combo = look.combo[unsigned(cards[5 + 2 * hand]), unsigned(cards[6 + 2 * hand])]
            hands[hand, _CLASS] = look.hand_class[combo]
            hands[hand, _ROLLS] = signed(random_bits(own_key, FIRST_ACTION_DRAW + hand))
            hands[hand, _VALUE] = hand_value(look, board, pattern, suit, combo)
        live = DECK & ~mask_of(cards, 0, 3 + 2 * seats)
        group_combos(classes, pattern, suit, board >> 13 * suit & ALL_RANKS, live, groups)
        for hero in range(seats):
            if heroes >> hero & 1:
                _walk(tree, hero, hands, groups, met, paid)


@step
def _add(sums: Ints, row: int, lane: int, more: Lanes) -> None:
    store(sums, (row, lane), load(sums, (row, lane)) + lanes_of(more, np.int64))


@step
def _walk(tree: ChartedTree, hero: int, hands: Ints, groups: Ints, met: Ints, paid: Ints) -> None:
    """Each of the hero's branches waits its turn, and is followed to the next turn or an ending."""
    waiting, count = scratch(np.int64, 32), 0
    own, turn = signed(-1), signed(hero)
    while True:
        while turn >= 0 and tree.seat[turn] != hero:
            seat, branch = tree.seat[turn], signed(tree.first[turn])
            hand = hands[seat - (seat > hero)]
            roll = hand[_ROLLS] >> ROLL_BITS * (tree.level[turn] & 3) & ALWAYS - 1
            while roll >= tree.up_to[branch, hand[_CLASS]]:
                branch += 1
            turn = signed(tree.leads[branch])
        if turn < 0:
            _pay(tree, hero, ~turn, hands, groups, paid, own)
        else:
            for lane in range(0, CLASS_LANES, LANES):
                _add(met, turn, lane, load(groups, (ALL_LIVE, lane)))
            for choice in range(tree.first[turn], tree.first[turn + 1]):
                waiting[count] = choice
                count += 1 - tree.is_known[choice]
        if not count:
            return
        count -= 1
        own = waiting[count]
        turn = signed(tree.leads[own])


@step
def _payoff(tree: ChartedTree, hero: int, ending: int, values: Ints, slot: int, value: int) -> int:
    values[slot] = value
    one, two, three = values[0], values[1], values[2]
    row = (one >= two) + (one > two) + 3 * ((one >= three) + (one > three))
    payoff: int = tree.payoffs[ending, row + 9 * ((two >= three) + (two > three)), hero]
    return payoff


@step
def _pay(
    tree: ChartedTree, hero: int, ending: int, hands: Ints, groups: Ints, paid: Ints, branch: int
) -> None:
    """The hero's payoff steps only where its hand ties a rival's, and where it beats it."""
    values, slot, low, high = scratch(np.int64, 4), MOST_LIVE, 1 << 15, 0
    for place in range(MOST_LIVE):
        seat = tree.live[ending, place]
        values[place] = 0
        if seat == hero:
            slot = place
        elif seat >= 0:
            values[place] = hands[seat - (seat > hero), _VALUE]
            low, high = min(low, values[place]), max(high, values[place])

    steps, found, reached = scratch(np.int32, 4, 2), 0, 1
    lowest = payoff = _payoff(tree, hero, ending, values, slot, 1)
    for step_at in range(4 if slot < MOST_LIVE and high else 0):
        value = (high if step_at > 1 else low) + (step_at & 1)
        if value > reached:
            rise = _payoff(tree, hero, ending, values, slot, value) - payoff
            steps[found, 0], steps[found, 1] = value, rise
            found, payoff, reached = found + (rise != 0), payoff + rise, value
    flop = tree.flop[ending] if slot < MOST_LIVE else -1
    for lane in range(0, CLASS_LANES, LANES):
        each = lanes_of(lowest, np.int32)
        if flop >= 0:
            each += load(tree.bonus, (flop, slot, lane))
        total = lanes_of(load(groups, (ALL_LIVE, lane)), np.int32) * each
        for step_at in range(found):
            total += combos_reaching(groups, lane, steps[step_at, 0]) * steps[step_at, 1]
        _add(paid, branch, lane, total)
