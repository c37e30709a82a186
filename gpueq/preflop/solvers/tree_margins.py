"""How far a raise tree's EVs may be from the real game's."""

import numpy as np

from gpueq.arrays import Bools, Floats
from gpueq.backends.model import NARROWEST, margin_of
from gpueq.backends.situations import MARGIN_TIMES
from gpueq.preflop.game.chart import Action
from gpueq.preflop.game.tree import Tree

# Of the pot, for two seats at a flop and for three. They are fitted to the referee, which plays the
# flop on real cards: results/flops.md has the share of cells that they cover.
FLOP_ERROR = {2: 0.065, 3: 0.045}
# Of the swing, by whether there are prizes. The trees build a showdown of three from its duels, so
# they err more there than push/fold does; most of all where it matters who comes second.
_THREE_WAY_ERROR = {False: 0.005, True: 0.012}
# Even where nothing is modelled, the rounds leave a mixed hand's EVs about so far apart: a share of
# the swing, and a least amount in big blinds.
_UNSETTLED, _LEAST = 0.0005, 0.002


def action_margins(tree: Tree, payoffs: Floats, mass: Floats) -> Floats:
    """[branches, 169], in big blinds: of each action's own EV.

    `payoffs` and `mass` are the kernels'. The figures are the means over a branch's endings.
    """
    spot, seats = tree.spot, tree.spot.players
    live = (tree.live[:, :, None] == np.arange(seats)).any(axis=1)
    count = live.sum(axis=1, keepdims=True)
    ways = np.arange(payoffs.shape[1])[:, None] < np.choose(count, [0, 1, 3, 6])[:, None]
    swing = np.ptp(np.where(ways, payoffs, payoffs[:, :1]), axis=1)  # [endings, seats]
    pot = (tree.bets.sum(axis=1) + spot.posts.dead) * tree.has_flop
    flop_error = pot * np.where(count[:, 0] == 3, FLOP_ERROR[3], FLOP_ERROR[2])
    figures = np.stack([swing * live, swing * live * (count == 3), flop_error[:, None] * live], 2)
    swings, multiway, flops = _means(tree, figures, mass).T

    comes_in = np.array([play.action not in (Action.FOLD, Action.CHECK) for play in tree.plays])
    rarity = tree.reach(np.where(comes_in, mass.clip(min=NARROWEST), 1))[tree.parent[tree.turn]]
    showdowns = margin_of(seats, spot.fold_varies, rarity, swings, multiway)
    showdowns = showdowns[:, None] * MARGIN_TIMES
    showdowns += _THREE_WAY_ERROR[spot.fold_varies] * multiway[:, None]
    margins: Floats = np.sqrt(showdowns**2 + flops[:, None] ** 2)
    margins += (_UNSETTLED * swings + _LEAST)[:, None]
    return margins


def against_the_best(values: Floats, margins: Floats) -> tuple[Floats, Floats, Bools]:
    """From each action's EV and its margin [plays, turns, 169]: what it loses; the margin of its EV
    less the best other's; and whether it is the best, as just one is."""
    is_best = _is_last_highest(values)
    is_second = _is_last_highest(np.where(is_best, -np.inf, values))
    squares = margins**2
    best, second = ((squares * each).sum(axis=0) for each in (is_best, is_second))
    return values.max(axis=0) - values, np.sqrt(squares + np.where(is_best, second, best)), is_best


def _is_last_highest(values: Floats) -> Bools:
    play = np.arange(1, len(values) + 1, dtype=np.int8)[:, None, None]
    is_it: Bools = play == (play * (values == values.max(axis=0))).max(axis=0)
    return is_it


def _means(tree: Tree, figures: Floats, mass: Floats) -> Floats:
    """[branches, figures]: for its own seat, of figures [endings, seats, figures]."""
    means = np.zeros((len(mass), *figures.shape[1:]))
    means[tree.ending_parent] = figures
    shares = (mass / tree.by_turn(mass)[tree.turn])[:, None, None]
    weighted = means * shares
    for turns in reversed(tree.by_depth[1:]):
        parents = tree.parent[turns]
        means[parents] = tree.by_turn(weighted, turns)
        weighted[parents] = means[parents] * shares[parents]
    own: Floats = means[np.arange(len(mass)), tree.seat[tree.turn]]
    return own
