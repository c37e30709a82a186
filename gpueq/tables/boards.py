"""The boards table: one range against another on each of the 1,755 distinct flops.

A complete board is swept once and serves all ten of its flops. With symmetric ranges, so do its
relabellings, which leaves 134,459 boards in place of 1,755 times 1,176.
"""

from functools import partial
from itertools import combinations

import numpy as np
import pyarrow as pa

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, Backend, Sweep
from gpueq.cards.deck import ALL_RANKS, RANKS
from gpueq.cards.made import Ranks, pairing, straight_possible, suiting
from gpueq.cards.ranges import Range
from gpueq.cards.symmetry import canonical, distinct_boards
from gpueq.tables.index import board_names, cards_in
from gpueq.tables.parts import Part, by_range, equity_column, is_unweighted
from gpueq.tables.request import TableRequest

FLOPS = 1755
SWEEP_CELLS = 1_000_000
SECONDS_A_RANGE = 0.7


def plan(request: TableRequest) -> list[Part]:
    ranges = len(request.vs)
    return [Part(partial(flop_rows, request), FLOPS, 30_000 * ranges, SECONDS_A_RANGE * ranges)]


def flop_rows(request: TableRequest, backend: Backend) -> pa.Table:
    assert request.hero is not None
    flops, flop_weights = distinct_boards(3)
    boards, board_weights = distinct_boards(5)
    flop = _flops_of(boards, flops)
    figures = []
    for opponent in request.vs:
        on_boards = _showdowns(boards, request.hero, opponent, backend) * board_weights
        wins, ties, total = (
            np.bincount(flop.ravel(), np.tile(counts, len(flop))) / flop_weights
            for counts in on_boards
        )
        columns = {"equity": equity_column(wins, ties, total)}
        if is_unweighted(request.hero) and is_unweighted(opponent):
            counts = {"wins": wins, "ties": ties, "total": total}
            columns |= {name: count.astype(np.int64) for name, count in counts.items()}
        figures.append(columns)
    names = {"board": board_names(flops, 3), "weight": flop_weights.astype(np.int32)}
    return pa.table(names | _textures(flops) | by_range(figures))


def _textures(flops: Ints) -> dict[str, object]:
    suits = np.array([flops >> 13 * suit & ALL_RANKS for suit in range(4)])
    ranks = Ranks.of_suits(suits)
    patterns = {"pairing": pairing(ranks), "suits": suiting(np.bitwise_count(suits).T)}
    return {
        **{name: np.select([*has.values()], [*has], "") for name, has in patterns.items()},
        "straight_possible": straight_possible(ranks.held),
        "high_card": [RANKS[held.bit_length() - 1] for held in ranks.held.tolist()],
    }


def _flops_of(boards: Ints, flops: Ints) -> Ints:
    """[10, boards]: which distinct flop each three of a board's cards make."""
    bits = 1 << cards_in(boards, 5).T
    threes = combinations(bits, 3)
    return np.array([np.searchsorted(flops, canonical(a | b | c)) for a, b, c in threes])


def _showdowns(boards: Ints, hero: Range, opponent: Range, backend: Backend) -> Floats:
    """[3, boards]: the weight of the pairs of hands where the hero wins, ties, and takes part.

    Floats, since products of weights can pass 64 bits. Unweighted counts stay exact in them.
    """
    if len(hero.combos) > len(opponent.combos):  # A sweep's answer grows with the hands scored.
        losses, ties, total = _showdowns(boards, opponent, hero, backend)
        return np.array([np.maximum(total - ties - losses, 0), ties, total])
    weights = hero.whole_weights[hero.combos].astype(np.float64)
    step = SWEEP_CELLS // (3 * len(weights))
    sums = []
    for first in range(0, len(boards), step):
        job = Sweep(boards[first : first + step, None], hero.combos, opponent.whole_weights)
        tallies = backend.sweep(job)
        sums.append([np.einsum("bh,h->b", tallies[..., c], weights) for c in (WIN, TIE, TOTAL)])
    return np.concatenate(sums, axis=1)
