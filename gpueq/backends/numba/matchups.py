"""Parts of preflop matchups, 32 kinds of board at a time in 16-bit lanes.

A suit's part skips the boards on which nobody holds enough of the suit, and each lane's sums stay
under 7,600 for the whole of it. The NO_FLUSH part weighs more, and is added up every 16 rows.
"""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.board_kinds import NO_RANK, PADDING, BoardKinds, board_kinds
from gpueq.backends.contract import FIRST_CATEGORY, NO_FLUSH, POT, SHARE, TALLY, TIE, WIN, Matchups
from gpueq.backends.numba.cards import unsigned
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.lanes import (
    LANES,
    Lanes,
    bit_count,
    count,
    lanes_of,
    load,
    maximum,
    scratch,
    store,
    total,
    where,
)
from gpueq.cards.deck import ALL_RANKS

LOW, HIGH, RANK_PAIR, HOLDING, HELD = range(5)
_EACH_SUIT = 1 | 1 << 13 | 1 << 26 | 1 << 39


def matchups(job: Matchups, first: int, end: int) -> Ints:
    tables = board_kinds()
    hands = tables.hand[job.kinds[first:end]]
    tallies = np.zeros((*hands.shape[:2], TALLY), np.int64)
    suits = np.ascontiguousarray(job.suits[first:end], np.int64)
    _count(tables, np.ascontiguousarray(hands), suits, job.dead, job.categories, tallies)
    return tallies


@step
def _award(values: Ints, ways: Lanes, players: int, splits: Ints) -> None:
    """Add `ways` to splits[player, k] where the player shares the pot with k others."""
    best = load(values, (0, 0))
    for player in range(1, players):
        best = maximum(best, load(values, (player, 0)))
    others = lanes_of(-1, np.int16)
    for player in range(players):
        others += lanes_of(load(values, (player, 0)) == best, np.int16)
    for player in range(players):
        won = where(load(values, (player, 0)) == best, ways, 0)
        for k in range(players):
            at = (player, k, 0)
            store(splits, at, load(splits, at) + where(others == k, won, 0))


@step
def _promote(floors: Ints, old: Lanes, new: Lanes, ways: Lanes, player: int, reached: Ints) -> None:
    """Add `ways` to each category whose floor the player's hand rises to."""
    for category in range(9):
        risen = (new >= floors[category]) & (old < floors[category])
        at = (player, category, 0)
        store(reached, at, load(reached, at) + where(risen, ways, 0))


@step
def _clear(sums: Ints, players: int, columns: int) -> None:
    for player in range(players):
        for column in range(columns):
            store(sums, (player, column, 0), 0)


@step
def _collect(splits: Ints, reached: Ints, players: int, categories: bool, tally: Ints) -> None:
    for player in range(players):
        for k in range(players):
            pots = total(load(splits, (player, k, 0)))
            tally[player, TIE if k else WIN] += pots
            tally[player, SHARE] += pots * (POT // (k + 1))
        above = 0
        for category in range(8, -1 if categories else 8, -1):
            at_least = total(load(reached, (player, category, 0)))
            tally[player, FIRST_CATEGORY + category] += at_least - above
            above = at_least


@step
def _without_flushes(
    tables: BoardKinds, hands: Ints, left: Ints, categories: bool, tally: Ints
) -> None:
    players, rows = len(hands), tables.ways.shape[2]
    values = scratch(np.int16, 10, LANES)
    splits = scratch(np.int16, 10, 10, LANES)
    reached = scratch(np.int16, 10, 9, LANES)
    for first in range(0, rows, 16):
        _clear(splits, players, players)
        _clear(reached, players, 9)
        for row in range(first, min(first + 16, rows)):
            ways = lanes_of(1, np.int16)
            for rank in range(13):
                ways *= load(tables.ways, (rank, max(0, left[rank]), row, 0))
            for player in range(players):
                value = load(tables.pattern_value, (hands[player, RANK_PAIR], row, 0))
                store(values, (player, 0), value)
                if categories:
                    _promote(tables.category_floor, value * 0, value, ways, player, reached)
            _award(values, ways, players, splits)
        _collect(splits, reached, players, categories, tally)


@step
def _flushes(
    tables: BoardKinds,
    hands: Ints,
    players: int,
    gone: int,
    left: Ints,
    categories: bool,
    tally: Ints,
) -> None:
    """`gone` is the suit's ranks that no board can have, and `left` each rank's off-suit cards."""
    plain = scratch(np.int16, 10, LANES)
    flushed = scratch(np.int16, 10, LANES)
    splits = scratch(np.int16, 10, 10, LANES)
    reached = scratch(np.int16, 10, 9, LANES)
    _clear(splits, players, players)
    _clear(reached, players, 9)
    most_held = 0
    for player in range(players):
        most_held = max(most_held, bit_count(hands[player, HELD]))

    for stretch in range(len(tables.stretch)):
        size = tables.stretch[stretch, 0]
        possible = load(tables.suited, (stretch, 0)) & gone == 0
        if size + most_held < 5 or not count(possible):
            continue
        for row in range(tables.stretch[stretch, 1], tables.stretch[stretch, 2]):
            a, b = tables.off_suit[unsigned(row), 0], tables.off_suit[unsigned(row), 1]
            paired = (a == b) & (a != NO_RANK)
            ways = where(possible, lanes_of(left[a] * (left[b] - paired) >> paired, np.int16), 0)
            for player in range(players):
                old = load(tables.plain_value, (hands[player, RANK_PAIR], row, 0))
                new = maximum(old, load(tables.flush_value, (hands[player, HOLDING], stretch, 0)))
                store(plain, (player, 0), old)
                store(flushed, (player, 0), new)
                if categories and size + bit_count(hands[player, HELD]) >= 5:
                    _promote(tables.category_floor, old, new, ways, player, reached)
            _award(flushed, ways, players, splits)
            _award(plain, ways * -1, players, splits)
    _collect(splits, reached, players, categories, tally)


@kernel
def _count(
    tables: BoardKinds, hands: Ints, suits: Ints, dead: int, categories: bool, tallies: Ints
) -> None:
    items, players, _ = hands.shape
    left = scratch(np.int64, 14)
    left[NO_RANK] = 1
    for item in range(items):
        suit, hand, tally = suits[item], hands[item], tallies[item]
        for rank in range(13):
            left[rank] = 4 - bit_count(dead >> rank & _EACH_SUIT)
        gone = PADDING | dead >> 13 * suit & ALL_RANKS
        for player in range(players):
            left[hand[player, LOW]] -= 1
            left[hand[player, HIGH]] -= 1
            gone |= hand[player, HELD]
        if suit == NO_FLUSH:
            _without_flushes(tables, hand, left, categories, tally)
            continue
        for rank in range(13):
            left[rank] = max(0, left[rank] - (~gone >> rank & 1))
        if players == 2:  # As a constant, it lets the sums stay in registers.
            _flushes(tables, hand, 2, gone, left, categories, tally)
        else:
            _flushes(tables, hand, players, gone, left, categories, tally)
