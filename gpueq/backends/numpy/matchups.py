"""Parts of preflop matchups: each kind of board, weighted by the ways that the deck can make it."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.board_kinds import NO_RANK, PADDING, board_kinds
from gpueq.backends.contract import NO_FLUSH, Matchups
from gpueq.backends.numpy.cards import tally_of
from gpueq.cards.deck import ALL_RANKS


def matchups(job: Matchups, first: int, end: int) -> Ints:
    parts = zip(job.kinds[first:end], job.suits[first:end].tolist(), strict=True)
    return np.concatenate([_part(kinds, suit, job.dead, job.categories) for kinds, suit in parts])


def _part(kinds: Ints, suit: int, dead: int, categories: bool) -> Ints:
    tables = board_kinds()
    low, high, rank_pair, holding, held = tables.hand[kinds].T
    dead_ranks = (dead >> np.arange(52) & 1).reshape(4, 13).sum(axis=0)
    left = 4 - dead_ranks - np.bincount(np.concatenate([low, high]), minlength=13)

    if suit == NO_FLUSH:
        ways = tables.ways[np.arange(13), left.clip(min=0)].prod(axis=0)
        values = tables.pattern_value[rank_pair].reshape(len(kinds), 1, -1)
        return tally_of(values, ways.reshape(1, -1), categories)

    gone = PADDING | dead >> 13 * suit & ALL_RANKS | int(np.bitwise_or.reduce(held))
    off_suit = np.append((left - (~gone >> np.arange(13) & 1)).clip(min=0), 1)
    a, b = tables.off_suit.T
    paired = (a == b) & (a != NO_RANK)
    row_ways = off_suit[a] * (off_suit[b] - paired) >> paired
    size, first_row, end_row = tables.stretch.T
    stretch = np.repeat(np.arange(len(size)), end_row - first_row)
    rows = np.flatnonzero(size[stretch] + np.bitwise_count(held).max() >= 5)
    ways = row_ways[rows, None] * (tables.suited[stretch[rows]] & gone == 0)

    plain = tables.plain_value[rank_pair[:, None], rows]
    flushed = np.maximum(plain, tables.flush_value[holding[:, None], stretch[rows]])
    changed = np.flatnonzero((ways != 0) & (flushed != plain).any(axis=0))
    after, before = (
        tally_of(
            v.reshape(len(kinds), 1, -1)[:, :, changed], ways.ravel()[None, changed], categories
        )
        for v in (flushed, plain)
    )
    return after - before
