"""Topping up: deals drawn for the decisions that plain dealing starves."""

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.dealing import key_for, range_tables
from gpueq.backends.numpy.cards import random_bits
from gpueq.backends.pushfold import ALWAYS, Game, TopUp
from gpueq.cards.combos import CLASS_INDEX, CLASS_SIZE, CLASSES, COMBO_CLASS, COMBOS
from gpueq.cards.ranking import RANKING
from gpueq.margins import ratio
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.solvers.batches import Batches

BATCHES = 16
_NODES_AT_ONCE = 128
_EVERY_CLASS = -1
_FEWEST_SEEN, _DEALS_ALONE, _DEALS_FOR_ACES = 20, 512, 4096

# Every range is believed to hold a trace of every hand, so that any decision can be dealt for. The
# trace is at most a millionth, and strongest for the best hands if all in, or the worst if folded.
_RANK = np.argsort([CLASS_INDEX[name] for name in RANKING])
_CERTAIN = 2**29
_TRACE = np.array([512 ** (_RANK / 168), 512 ** (1 - _RANK / 168)]).round().astype(np.int64)
# A decision that is rarer than this is off the path of play: somebody has left the chart. Its
# all-ins may also ask for more aces than the deck has. So each is believed to be any good hand now
# and then.
OFF_PATH = 1e-7
_OFF_PATH_TRACE = np.maximum(_CERTAIN / 4 * 0.5 ** (_RANK / 8), _TRACE[1]).astype(np.int64)
_TRACES = np.vstack([_TRACE, _OFF_PATH_TRACE])  # for a fold, an all-in, and one off the path


def rough_reach(strategy: Ints) -> Floats:
    """[nodes], as if cards were dealt with replacement."""
    width = strategy @ CLASS_SIZE / (ALWAYS * COMBOS)
    reach = [np.ones(1)]
    for seat in range(len(width).bit_length() - 1):
        goes = width[(1 << seat) - 1 : (2 << seat) - 1]
        reach.append(np.concatenate([reach[-1] * (1 - goes), reach[-1] * goes]))
    return np.concatenate(reach)


def wanted_deals(decisions: Decisions, effort: float) -> Ints:
    """[nodes]: the fewest deals for each decision. Those that charts print get more."""
    printed = np.bitwise_count(decisions.facing) <= 2
    each = np.where(printed, 1408 if decisions.spot.is_shallow else 1024, 64) * effort
    deals: Ints = BATCHES * each.clip(min=8).astype(np.int64) * decisions.decides
    return deals


def top_up(
    game: Game, strategy: Ints, nodes: Ints, deals: Ints, key: int, backend: Backend
) -> Batches:
    """Sums [nodes, 169] over `deals` [nodes] drawn for each of the nodes."""
    sums = Batches((len(nodes), CLASSES))
    for size in np.unique(deals).tolist():
        alike = np.flatnonzero(deals == size)
        for some in np.array_split(alike, 1 + len(alike) // _NODES_AT_ONCE):
            every = np.full(len(some), _EVERY_CLASS)
            sums.replace((some,), _deal(game, strategy, nodes[some], every, size, key, backend))
    return sums


def top_up_every_class(
    game: Game, strategy: Ints, nodes: Ints, deals: Ints, key: int, backend: Backend
) -> Batches:
    """As `top_up`, but minding that the seats all in may leave almost no aces.

    A class that few deals left live, or whose answer is in doubt for that reason, is dealt again:
    first, and on its own.
    """
    sums = top_up(game, strategy, nodes, deals, key, backend)

    def deal_alone(chosen: Bools, size: int) -> None:
        rows, classes = np.nonzero(chosen)
        for first in range(0, len(rows), _NODES_AT_ONCE):
            cells = rows[first : first + _NODES_AT_ONCE], classes[first : first + _NODES_AT_ONCE]
            sums.replace(
                cells, _deal(game, strategy, nodes[cells[0]], cells[1], size, key, backend)
            )

    def in_doubt() -> Bools:
        return ~(np.abs(sums.edge) > 2 * sums.margin)

    live = sums.count / CLASS_SIZE
    share = np.nan_to_num(ratio(live, np.median(live, axis=1, keepdims=True)))
    seen = share * deals[:, None]
    deal_alone((seen < _FEWEST_SEEN) | in_doubt() & (share < 0.4) & (seen < 300), _DEALS_ALONE)
    # Aces are blocked most, and a fold of them that came from noise would discredit a chart.
    aces = (np.arange(CLASSES) == CLASS_INDEX["AA"]) & (seen < _DEALS_FOR_ACES)
    deal_alone(in_doubt() & aces, _DEALS_FOR_ACES)
    return sums


def _deal(
    game: Game, strategy: Ints, nodes: Ints, classes: Ints, deals: int, key: int, backend: Backend
) -> Batches:
    """Sums for every class at each node, or else for one class at each."""
    seats = np.arange(game.seats)
    hero = np.frexp(nodes[:, None] + 1)[1] - 1
    all_in = nodes[:, None] + 1 - (1 << hero)
    action = (all_in >> seats & 1) * (1 + (rough_reach(strategy)[nodes, None] < OFF_PATH))

    # Ranges are numbered: any two cards, then each class alone, then each node's three actions.
    earlier_node = (1 << seats) - 1 + (all_in & (1 << seats) - 1)
    ranges = np.where(seats < hero, 1 + CLASSES + 3 * earlier_node + action, 0)
    ranges = np.where(seats == hero, 1 + classes[:, None], ranges)
    used, dealt_from = np.unique(ranges, return_inverse=True)
    weights = _weights(strategy, used)
    # Narrow ranges go first, which evens out the deals' importance.
    widths = (weights @ CLASS_SIZE / weights.max(axis=1))[dealt_from]
    order = np.argsort(np.where(seats == hero, 0, widths), axis=1, kind="stable")
    dealt_from[(seats == hero) & (classes[:, None] == _EVERY_CLASS)] = -1
    dealt_from = np.take_along_axis(dealt_from, order, axis=1)

    keys = random_bits(key_for(key, "top up"), nodes * (CLASSES + 1) + classes + 1)
    job = TopUp(
        game,
        strategy,
        range_tables(weights[:, COMBO_CLASS]),
        nodes.repeat(BATCHES),
        order.repeat(BATCHES, axis=0),
        dealt_from.repeat(BATCHES, axis=0),
        keys=random_bits(keys[:, None], np.arange(BATCHES)).ravel(),
        deals=deals // BATCHES,
    )
    batches: Floats = backend.top_up(job).reshape(len(nodes), BATCHES, 3, CLASSES)
    if classes[0] != _EVERY_CLASS:
        batches = batches[np.arange(len(nodes)), :, :, classes]
    sums = Batches((len(nodes), *batches.shape[3:]))
    for batch in np.moveaxis(batches, 0, 2):
        sums.add(batch)
    return sums


def _weights(strategy: Ints, ranges: Ints) -> Ints:
    """[ranges, 169]."""
    node, action = np.divmod((ranges - 1 - CLASSES).clip(min=0), 3)
    shoves = strategy[node].astype(np.int64) * (_CERTAIN // ALWAYS)
    acted = np.maximum(np.where(action[:, None], shoves, _CERTAIN - shoves), _TRACES[action])
    fixed = (ranges[:, None] == 0) | (ranges[:, None] == 1 + np.arange(CLASSES))
    return np.where(ranges[:, None] > CLASSES, acted, fixed)
