"""The least that the solvers' CUDA kernels must do for a call, counted from the call's own arrays.

The figures for one item are read off the kernels' inner loops. They leave out the arithmetic of
addresses, and every step that is a small share of its kernel, so a card does more than this.
"""

from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.cuda.model import SLICES
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.model import COMMON_ALL_INS, COMMON_CHANCE, ModelSpots
from gpueq.backends.nodes import endings_in_tree_order, node_count, paths
from gpueq.backends.numpy.model.beliefs import beliefs_of
from gpueq.backends.pushfold import Game
from gpueq.backends.situations import running_sums
from gpueq.backends.tree import DEALS, END_NODE, FAINT, FIRST_NODE, FIRST_ROW, KIND, Due, Forest
from gpueq.backends.tree_tables import BUCKETS, PLACES, RANKS, SPREADS, TILTS
from gpueq.cards.combos import CLASSES

# Work is an array of three counts: the threads' operations; the bytes that they read through a
# multiprocessor's L1 cache or shared memory; and those that a launch reads from the card's memory
# or writes there, each counted once.
OPERATIONS, READ, MOVED = range(3)
_ROW, _PLACES = 4 * CLASS_LANES, 4 * PLACES  # bytes


def work(operations: Any, read: Any, moved: Any) -> Floats:
    """From counts, or from arrays of them."""
    return np.array([np.sum(each, dtype=float) for each in (operations, read, moved)])


def model_work(job: ModelSpots, spot: int, chart: Floats, stages: list[int]) -> Floats:
    """Each round and each check is counted as it would be with the final chart."""
    check, round_ = model_steps(job, spot, chart)
    return (len(stages) + 1) * check + sum(stages) * round_


def model_steps(job: ModelSpots, spot: int, chart: Floats) -> tuple[Floats, Floats]:
    """A check, and a round."""
    nodes, actions = paths(job.seats)
    chance = beliefs_of(chart).mass[nodes, actions].prod(axis=1)
    endings = endings_in_tree_order(job.seats)
    endings = endings[job.possible[spot, endings] > 0]
    is_common = (np.bitwise_count(endings) <= COMMON_ALL_INS) | (chance[endings] > COMMON_CHANCE)
    terms = np.count_nonzero(np.diff(chart[:, running_sums().order]), axis=1)
    check, round_ = (
        _scores(nodes[listed], actions[listed], terms, bool(job.fold_varies[spot]))
        for listed in (endings, endings[is_common])
    )
    # A check moves 12 rows of every node and reads the payoffs. A round moves 14 of a common node.
    check[MOVED] += 12 * _ROW * node_count(job.seats) + job.payoffs[spot].nbytes
    round_[MOVED] += 14 * _ROW * len(np.unique(nodes[endings[is_common]]))
    return check, round_


def _scores(nodes: Ints, actions: Ints, terms: Ints, fold_varies: bool) -> Floats:
    """`model_scores`, for a list of endings whose nodes and actions are [endings, seats]."""
    is_new = np.diff(2 * nodes + actions, axis=0, prepend=-1) != 0
    factors = (is_new * (1 + actions)).sum()
    rows = (is_new * (1 + actions) * (terms[nodes] + 1 + actions)).sum()
    all_ins = actions.sum(axis=1)
    heroes, rivals = actions.size if fold_varies else all_ins.sum(), all_ins @ (all_ins - 1)
    operations = 3 * rows + 16 * factors + 3 * actions.size + 14 * heroes + 11 * rivals
    # A hero's two rows of scores are written here, and read by `model_nodes`.
    return work(32 * SLICES * operations, 32 * SLICES * 12 * (rows + rivals), 4 * _ROW * heroes)


def deals_work(deals: int, heroes: int) -> Floats:
    """`playout` and `top_up`: each class is grouped once a deal, and then scored for each hero."""
    each = CLASS_LANES * deals
    return work(each * (35 + 8 * heroes), each * (8 + 12 * heroes), 0)


def ledger_work(game: Game) -> Floats:
    """A cell's 3 sums are moved three times, and its 8 moments twice."""
    return work(0, 0, game.nodes * CLASSES * 8 * (3 * 3 + 2 * 8))


def tree_work(forest: Forest, flop_rows: int, ranges: Floats, due: Due) -> Floats:
    """A round. `ranges` [branches, 192] is what the seats hold."""
    hands = (ranges > FAINT).sum(axis=1)
    flops = _flops(forest, flop_rows, due.flops)
    return _turns(forest, due.turns) + _endings(forest, hands, due.endings) + flops


def _turns(forest: Forest, turns: Ints) -> Floats:
    """`tree_ranges` and `tree_values`: 18 rows a branch, and 2 for each item that it leads to."""
    branches = np.diff(forest.first)[turns]
    below = np.diff((forest.endings_from + forest.turns_from)[forest.first])[turns]
    operations = CLASS_LANES * ((4 * RANKS + 45) * branches + 4 * below)
    rows = 18 * branches + 2 * below
    return work(operations, _ROW * (rows + RANKS * branches), _ROW * rows)


def _endings(forest: Forest, hands: Ints, endings: Ints) -> Floats:
    """`tree_endings`: each live seat reads some rows of the duels for each hand of each rival."""
    live, last = forest.live[endings], forest.last[endings]
    seats = (live >= 0).sum(axis=1)
    held = (hands[np.take_along_axis(last, live.clip(min=0), axis=1)] * (live >= 0)).sum(axis=1)
    a_hand = 1 + TILTS + np.where(seats == 3, SPREADS, forest.ties_matter[endings])
    duels, blocking = (seats - 1) * held * a_hand, seats * (seats - 1) * RANKS
    read = _ROW * (duels + blocking + 2 * last.shape[1])
    return work(CLASS_LANES * (2 * duels + 4 * blocking), read, _ROW * (1 + 2 * seats))


def _flops(forest: Forest, flop_rows: int, flops: Ints) -> Floats:
    """`tree_flops`: the way into the buckets and out, the bets, and two matrices for each card."""
    columns = forest.flops[flops]
    seats = (forest.live[forest.flop >= 0][flops] >= 0).sum(axis=1)
    first, end = columns[:, FIRST_NODE], columns[:, END_NODE]
    dealt = np.cumsum([0, *(forest.flop_nodes[:, KIND] == DEALS)])
    rows = np.diff(forest.flops[:, FIRST_ROW], append=flop_rows)[flops]
    tables = seats * (CLASSES + 2 * CLASS_LANES + 2 * BUCKETS * (dealt[end] - dealt[first]))
    held = seats * (end - first)  # each in local memory, and read about three times
    operations = PLACES * (2 * tables + 4 * held + 10 * rows)
    return work(operations, _PLACES * (tables + 3 * held + 4 * rows), 4 * _PLACES * rows)
