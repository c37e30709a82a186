"""The figures of a shove for all 169 classes: counted, sampled, or by the textbook's sum.

Stacks are equal, and only the big blind can have less to play for. So the seats are in order of
depth, and a seat's digit in an outcome is its own number.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends import pushfold
from gpueq.backends.contract import POT, Backend
from gpueq.backends.dealing import key_for, range_tables
from gpueq.backends.margins import Ratios
from gpueq.backends.nodes import node_of
from gpueq.backends.numpy.cards import random_bits
from gpueq.cards.combos import CLASS_SIZE, CLASSES, COMBO_CLASS, COMBOS
from gpueq.preflop.game.payoffs import payoffs_of, results
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import Spot
from gpueq.showdown.preflop import class_matchups

_BATCHES = 200
_LONGEST_ITEM = 2500  # deals; it bounds NumPy's memory, and the wait for Ctrl-C


class Figures(NamedTuple):
    """[2, 169] each: a figure and its margin. Equity is NaN where nobody calls."""

    all_fold: Floats
    equity: Floats
    gain: Floats
    deals: int = 0


def textbook(calls: Sequence[Floats], pot: float, risk: float, backend: Backend) -> Figures:
    """Each seat calls with its share of all the combos, and the first to call matches `risk`."""
    wins, ties, boards = class_matchups(backend)
    all_fold, called, won = 1.0, 0.0, np.zeros(CLASSES)
    for call in calls:
        if share := float(call @ CLASS_SIZE) / COMBOS:
            won += all_fold * share * ((wins + ties / 2) @ call) / (boards @ call)
            called += all_fold * share
            all_fold *= 1 - share
    gain = all_fold * pot + won * (2 * risk + pot) - called * risk
    return _exact(np.full(CLASSES, called), won, gain)


def counted(spot: Spot, call: Floats, backend: Backend) -> Figures:
    """The small blind's shove, when nothing is known of any folded cards."""
    wins, ties, boards = class_matchups(backend)
    hero = spot.players - 2
    showdowns = np.array([wins, ties, boards - wins - ties]) @ call / boards.sum(axis=1)
    called = showdowns.sum(axis=0)
    shoves = [
        pushfold.BEATS + 4 * big_blind
        for big_blind in (pushfold.FOLDS, pushfold.LOSES, pushfold.TIES, pushfold.BEATS)
    ]
    fold, steal, *played = results(spot, np.array([4 * pushfold.BEATS, *shoves]) * 4**hero)[:, hero]
    gain = (1 - called) * steal + np.array(played) @ showdowns - fold
    return _exact(called, showdowns[0] + showdowns[1] / 2, gain)


def sampled(
    spot: Spot, hero: int, strategy: Ints, deals: int, seed: int, backend: Backend
) -> Figures:
    """Play the same deals three times: for chips, for being called, and for a share of the pot."""
    game, unit, _ = payoffs_of(Problem(spot))
    rounds = -(-deals // (_BATCHES * _LONGEST_ITEM))
    size = -(-deals // (_BATCHES * rounds))
    keys = random_bits(key_for(seed, "shove"), np.arange(rounds * _BATCHES).reshape(rounds, -1))

    # A seat before the hero holds a hand that it folds. The trace of every other hand lets the deal
    # go on where it hardly ever folds.
    seats = np.arange(spot.players)
    folds = (pushfold.ALWAYS - strategy[node_of(seats, 0)].astype(np.int64)).clip(min=1)
    job = pushfold.TopUp(
        game,
        strategy,
        range_tables(np.where(seats[:, None] < hero, folds, 1)[:, COMBO_CLASS]),
        nodes=np.full(_BATCHES, node_of(hero, 0)),
        order=np.tile(seats, (_BATCHES, 1)),
        dealt_from=np.tile(np.where(seats == hero, -1, seats), (_BATCHES, 1)),
        keys=keys[0],
        deals=np.full(_BATCHES, size),
    )

    def play(payoffs: Ints, fold_varies: bool = False) -> Floats:
        scoring = replace(job, game=replace(game, payoffs=payoffs, fold_varies=fold_varies))
        sums = np.zeros((_BATCHES, 3, CLASSES))
        for own in keys:
            sums += backend.top_up(replace(scoring, keys=own))
        return sums

    chips = play(game.payoffs, game.fold_varies)
    called, won = (
        play(table)[:, pushfold.ALL_IN_SUM] for table in _call_tables(spot.players, hero)
    )
    hands = chips[:, pushfold.COUNT]
    return Figures(
        all_fold=_ratio(hands - called, hands),
        equity=_ratio(won / POT, called),
        gain=_ratio((chips[:, pushfold.ALL_IN_SUM] - chips[:, pushfold.FOLD_SUM]) * unit, hands),
        deals=rounds * _BATCHES * size,
    )


def _call_tables(players: int, hero: int) -> Ints:
    """Two tables of payoffs: 1 if the hero is called; and then its share of the main pot."""
    behind = np.arange(1, 4 ** (players - 1 - hero))
    beaten, sharing = np.zeros(len(behind), bool), np.ones(len(behind), np.int32)
    for place in range(players - 1 - hero):
        digit = behind >> 2 * place & 3
        beaten |= digit == pushfold.BEATS
        sharing += digit == pushfold.TIES
    outcomes = (pushfold.BEATS + 4 * behind) * 4**hero
    tables = np.zeros((2, players, 4**players), np.int32)
    tables[0, hero, outcomes] = 1
    tables[1, hero, outcomes] = np.where(beaten, 0, POT // sharing)
    return tables


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """[2, 169]: the ratio of two sums [batches, 169], and its margin."""
    ratios = Ratios((CLASSES,))
    ratios.add(top, bottom)
    return np.array([ratios.value, ratios.margin])


def _exact(called: Floats, won: Floats, gain: Floats) -> Figures:
    equity = np.divide(won, called, out=np.full(CLASSES, np.nan), where=called > 0)
    all_fold = (1 - called).round(14).clip(min=0)
    none = np.zeros(CLASSES)
    return Figures(
        np.array([all_fold, none]), np.array([equity, 0 * equity]), np.array([gain, none])
    )
