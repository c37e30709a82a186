"""Deals drawn for one push/fold decision, scored for every class and weighted by importance."""

from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints, aligned_zeros
from gpueq.backends.dealing import CARD_DRAW, RangeTables
from gpueq.backends.lookups import (
    CLASS_LANES,
    ClassLookups,
    HandLookups,
    class_lookups,
    hand_lookups,
)
from gpueq.backends.nodes import seats_and_masks
from gpueq.backends.numba.cards import (
    deal_cards,
    draw_hand,
    random_bits,
    unsigned,
)
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.hero import ALL_LIVE, combos_reaching
from gpueq.backends.numba.lanes import LANES, lanes_of, load, scratch, store
from gpueq.backends.numba.references import by_reference
from gpueq.backends.numba.table import (
    FOR_BEATING,
    FOR_TYING,
    LIVE_CARDS,
    MASK,
    RIVAL,
    VALUE,
    ChartedGame,
    charted_game,
    find_levels,
    fold_payoff,
    group_deal,
    play_behind,
    read_board,
    read_hand,
    show,
)
from gpueq.backends.pushfold import ALL_IN_SUM, COUNT, FOLD_SUM, TopUp
from gpueq.cards.combos import CLASSES

# A hero's payoffs: for going all in and losing, and for folding.
_LOWEST, _FOLD = range(2)


def top_up(job: TopUp, first: int, end: int) -> Floats:
    sums: Floats = aligned_zeros((end - first, 3, CLASS_LANES), np.float64)
    seats, masks = seats_and_masks(job.game.seats)
    items = [
        np.ascontiguousarray(column[first:end], np.int64)
        for column in (seats[job.nodes], masks[job.nodes], job.order, job.dealt_from, job.deals)
    ]
    game, keys = charted_game(job.game, job.strategy), np.ascontiguousarray(job.keys[first:end])
    _top_up(hand_lookups(), class_lookups(), game, job.ranges, *items, keys, sums)
    return sums[:, :, :CLASSES]


@step
def _deal(
    look: HandLookups,
    ranges: RangeTables,
    order: Ints,
    dealt_from: Ints,
    hero: int,
    keys: Ints,
    hands: Ints,
    boards: Ints,
    importance: Floats,
) -> None:
    """A deal for each key, with `hands` by seat. All the deals draw from a range in a row, which
    lets their reads overlap."""
    cards, combos = scratch(np.uint8, LANES, 32), scratch(np.uint16, 10, LANES)
    gone, dealt, is_dealt = scratch(np.int64, LANES), 0, False
    store(gone, (0,), 0)
    store(importance, (0,), 1)
    for turn in range(len(order)):
        seat, row = unsigned(order[turn]), dealt_from[turn]
        store(combos, (seat, 0), 0)
        if row < 0:
            continue
        for lane in range(len(keys)):
            if importance[lane]:
                combo, live_share = draw_hand(
                    look, ranges, unsigned(row), keys[lane], turn, gone[lane], cards[lane], dealt
                )
                combos[seat, lane] = combo
                importance[lane] *= live_share
                gone[lane] |= look.mask[combo]
        dealt += 2
        is_dealt |= order[turn] == hero
    for lane in range(len(keys)):
        deal_cards(random_bits(keys[lane], CARD_DRAW), gone[lane], 5, cards[lane])
        read_board(look, cards[lane], boards[lane])
    for lane in range(len(keys)):
        board = boards[lane]
        board[LIVE_CARDS] = (
            look.mask[combos[hero, lane]] if is_dealt else ~(gone[lane] | board[MASK])
        )
        for seat in range(len(order)):
            read_hand(look, board, combos[seat, lane], keys[lane], seat, hands[seat, :, lane])


@step
def _play(
    game: ChartedGame, hero: int, faced: int, hands: Ints, payoffs: Ints, levels: Ints, found: Ints
) -> None:
    shown = scratch(np.int32, 10, 2, LANES)[: len(game.places)]
    all_in, behind = lanes_of(faced, np.int32), hands[hero + 1 :]
    for seat in range(hero):
        show(game, seat, all_in & 1 << seat != 0, hands[seat], shown)
    if game.fold_varies:
        play_behind(game, hero, all_in, behind, shown)
        store(payoffs, (_FOLD, 0), fold_payoff(game, hero, shown))
    play_behind(game, hero, all_in | 1 << hero, behind, shown)
    store(found, (0,), 0)
    store(payoffs, (_LOWEST, 0), find_levels(game, hero, all_in, shown, levels, found))


@step
def _add(sums: Floats, row: int, lane: int, more: Any, importance: float) -> None:
    store(sums, (row, lane), load(sums, (row, lane)) + lanes_of(more, np.float64) * importance)


@kernel
def _top_up(
    look: HandLookups,
    classes: ClassLookups,
    game: ChartedGame,
    ranges: RangeTables,
    heroes: Ints,
    faced: Ints,
    order: Ints,
    dealt_from: Ints,
    deals: Ints,
    keys: Ints,
    sums: Floats,
) -> None:
    look, classes, game = by_reference(look), by_reference(classes), by_reference(game)
    ranges = by_reference(ranges)
    own_keys, importance = scratch(np.uint64, LANES), scratch(np.float64, LANES)
    hands, boards = scratch(np.int32, 11, 4, LANES), scratch(np.int64, LANES, 4)
    levels, found = scratch(np.int32, LANES, 9, 4), scratch(np.int32, LANES)
    payoffs, groups = scratch(np.int32, 2, LANES), scratch(np.int16, 7, CLASS_LANES)
    for seat in range(len(hands)):  # Lanes without a deal are played too, and must be harmless.
        for row in range(4):
            store(hands, (seat, row, 0), 0)
    for item in range(len(heroes)):
        for start in range(0, deals[item], LANES):
            hero, count = heroes[item], min(LANES, deals[item] - start)
            for deal in range(count):
                own_keys[deal] = random_bits(keys[item], start + deal)
            some = own_keys[:count]
            _deal(
                look, ranges, order[item], dealt_from[item], hero, some, hands, boards, importance
            )
            _play(game, hero, faced[item], hands, payoffs, levels, found)
            for deal in range(count):
                group_deal(classes, boards[:count], deal, groups)
                for lane in range(0, CLASS_LANES, LANES):
                    live = lanes_of(load(groups, (ALL_LIVE, lane)), np.int32)
                    payoff = live * payoffs[_LOWEST, deal]
                    for index in range(found[deal]):
                        level = levels[deal, index]
                        value = hands[unsigned(level[RIVAL]), VALUE, deal]
                        payoff += combos_reaching(groups, lane, value) * level[FOR_TYING]
                        payoff += combos_reaching(groups, lane, value + 1) * level[FOR_BEATING]
                    _add(sums[item], COUNT, lane, live, importance[deal])
                    _add(sums[item], ALL_IN_SUM, lane, payoff, importance[deal])
                    if game.fold_varies:
                        fold = live * payoffs[_FOLD, deal]
                        _add(sums[item], FOLD_SUM, lane, fold, importance[deal])
