"""Real deals drawn for single decisions, however rare. The accuracy benchmark uses them too."""

import numpy as np

from gpueq.backends.dealing import key_for, range_tables
from gpueq.backends.margins import Ratios
from gpueq.backends.nodes import node_of
from gpueq.backends.numpy.cards import random_bits
from gpueq.backends.numpy.model.beliefs import beliefs_of
from gpueq.backends.pushfold import ALL_IN_SUM, COUNT, FOLD_SUM, TopUp
from gpueq.cards.combos import CLASS_SIZE, COMBO_CLASS
from gpueq.preflop.game.payoffs import payoffs_of
from gpueq.preflop.solvers.playouts import in_parts

BATCHES = 32


def drawn_edges(solution, nodes, deals, backend):
    """[nodes, 169] twice: the real edges, and their margins.

    The earlier seats hold the ranges that the model believes, and the later ones play the chart.
    """
    decisions = solution.decisions
    (game, unit, _), believed = payoffs_of(solution.problem), beliefs_of(solution.frequency).ranges
    edges = []
    for node in nodes:
        hero, all_in = decisions.seat[node], decisions.all_in[node]
        weights = np.ones((game.seats, 169))
        for seat in range(hero):
            own = believed[node_of(seat, all_in), all_in >> seat & 1]
            weights[seat] = own / own.max()
        order = np.argsort(weights @ CLASS_SIZE, kind="stable")  # Narrow ranges are dealt first.
        job = TopUp(
            game,
            in_parts(solution.frequency),
            range_tables(np.rint(weights * 2**29).astype(np.int64)[:, COMBO_CLASS]),
            nodes=np.full(BATCHES, node),
            order=np.tile(order, (BATCHES, 1)),
            dealt_from=np.tile(np.where(order == hero, -1, order), (BATCHES, 1)),
            keys=random_bits(key_for("real EVs", int(node)), np.arange(BATCHES)),
            deals=np.full(BATCHES, deals // BATCHES),
        )
        sums, edge = backend.top_up(job), Ratios((169,))
        edge.add(sums[:, ALL_IN_SUM] - sums[:, FOLD_SUM], sums[:, COUNT])
        edges.append([edge.value * unit, edge.margin * unit])
    return np.reshape(edges, (-1, 2, 169)).swapaxes(0, 1)
