"""Every hand against a range on a board, in time linear in the combos and without a sort.

Tables give each hand's level on the board. The opponent's weight is tallied by level and by card,
and summed upwards with a card in each lane. A hand then reads the weight below it, less what holds
either of its own cards.
"""

import numpy as np

from gpueq.arrays import Ints, aligned_zeros
from gpueq.backends.contract import FIRST_CATEGORY, TIE, TOTAL, WIN, Sweep
from gpueq.backends.lookups import (
    PAIR_LANES,
    HandLookups,
    LevelLookups,
    hand_lookups,
    level_lookups,
)
from gpueq.backends.numba.cards import flush_suit, hand_value, rank_state, signed, unsigned
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.lanes import LANES, load, scratch, store, where
from gpueq.cards.deck import ALL_RANKS

_ANY_CARD = 52
_MOST_LEVELS = 2 * PAIR_LANES


def sweep(job: Sweep, sums: Ints) -> None:
    weights = job.opponent.astype(np.int16 if job.opponent.sum() < 2**15 else np.int64)
    _sweep(
        hand_lookups(),
        level_lookups(),
        np.ascontiguousarray(job.boards, np.int64),
        np.ascontiguousarray(job.times, np.int64),
        job.hands.astype(np.uint16),
        np.flatnonzero(weights).astype(np.uint16),
        weights,
        job.categories,
        job.bins,
        aligned_zeros((_MOST_LEVELS, 2 * LANES), weights.dtype),
        sums,
    )


@step
def _merge_levels(order: LevelLookups, pattern: int, suited: int, levels: Ints) -> int:
    """Fill levels[0] by rank pair and levels[1] by holding. Returns the highest."""
    below_flush, plain_levels = order.plain_levels[pattern, 0], order.plain_levels[pattern, 1]
    flushes, flush_levels = order.flush_levels[suited, 0], order.flush_levels[suited, 1]
    for lane in range(0, PAIR_LANES, LANES):
        plain, flush = load(order.plain, (pattern, lane)), load(order.flush, (suited, lane))
        store(levels, (0, lane), where(plain > below_flush, plain + flushes, plain))
        raised = where(flush > flushes, flush + plain_levels, flush + below_flush)
        store(levels, (1, lane), where(flush > 0, raised, 0))
    highest: int = plain_levels + flush_levels
    return highest


@step
def _level(look: HandLookups, levels: Ints, suit: int, combo: int) -> int:
    level: int = max(levels[0, look.rank_pair[combo]], levels[1, look.holding[suit, combo]])
    return level


@kernel
def _sweep(
    look: HandLookups,
    order: LevelLookups,
    boards: Ints,
    times: Ints,
    hands: Ints,
    opponents: Ints,
    weights: Ints,
    categories: bool,
    bins: int,
    up_to: Ints,
    sums: Ints,
) -> None:
    """up_to[level, card] becomes the opponent's weight up to that level that holds the card."""
    levels = scratch(np.int16, 2, PAIR_LANES)
    for group in range(boards.shape[0]):
        tally = sums[group]
        for index in range(boards.shape[1]):
            board = boards[group, index]
            pattern, suit = rank_state(look, board), flush_suit(board)
            top = _merge_levels(order, pattern, unsigned(board >> 13 * suit & ALL_RANKS), levels)
            for level in range(top + 1):
                store(up_to, (level, 0), 0)
                store(up_to, (level, LANES), 0)

            for combo in opponents:
                weight = weights[combo] * (look.mask[combo] & board == 0)
                at = up_to[unsigned(_level(look, levels, unsigned(suit), combo))]
                at[look.cards[combo, 0]] += weight
                at[look.cards[combo, 1]] += weight
                at[_ANY_CARD] += weight

            low, high = load(up_to, (0, 0)), load(up_to, (0, LANES))
            for level in range(1, top + 1):
                low += load(up_to, (level, 0))
                high += load(up_to, (level, LANES))
                store(up_to, (level, 0), low)
                store(up_to, (level, LANES), high)

            every, counts = up_to[top], times[group, index]
            for hand in range(len(hands)):
                combo = hands[hand]
                if look.mask[combo] & board:
                    continue
                level = _level(look, levels, unsigned(suit), combo)
                below, at = up_to[unsigned(level - 1)], up_to[unsigned(level)]
                a, b = look.cards[combo, 0], look.cards[combo, 1]
                # The opponent's copy of this very hand was taken out for both cards.
                wins = signed(below[_ANY_CARD]) - below[a] - below[b]
                ties = signed(at[_ANY_CARD]) - at[a] - at[b] + weights[combo] - wins
                met = signed(every[_ANY_CARD]) - every[a] - every[b] + weights[combo]
                tally[hand, WIN] += wins * counts
                tally[hand, TIE] += ties * counts
                tally[hand, TOTAL] += met * counts
                if categories:
                    value = unsigned(hand_value(look, board, pattern, suit, combo))
                    tally[hand, unsigned(FIRST_CATEGORY + look.category[value])] += met * counts
                elif bins and met:
                    equity_bin = min((2 * wins + ties) * bins // (2 * met), bins - 1)
                    tally[hand, unsigned(FIRST_CATEGORY + equity_bin)] += counts
