"""Settling a hand, and the table of payoffs that keeps the rules out of the kernels."""

from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.pushfold import BEATS, FOLDS, LARGEST_PAYOFF, TIES, Game
from gpueq.pushfold.game.icm import prize_equities
from gpueq.pushfold.game.spot import DUST, Spot

_AT_ONCE = 1 << 13


class Payoffs(NamedTuple):
    """A seat's EV is `unit` times a payoff of the game, plus its `offset`."""

    game: Game
    unit: float
    offsets: Floats


def by_depth(spot: Spot) -> Ints:
    """The seats by live stack, deepest first."""
    return np.argsort(-spot.posts.live, kind="stable")


def final_stacks(spot: Spot, outcomes: Ints) -> Floats:
    """[outcomes, seats].

    Each seat tops a layer of the pot, which reaches down to the next shallower stack. It goes to
    the best hands among the seats so far, so uncalled chips are a layer with one contender.
    """
    order = by_depth(spot)
    posted, live = spot.posts.posted[order], spot.posts.live[order]
    digits = outcomes >> 2 * np.arange(spot.players)[:, None] & 3  # [places, outcomes]
    bets = np.where(digits == FOLDS, posted[:, None], live[:, None])
    stacks = live[:, None] - bets
    winners = np.zeros(digits.shape, bool)
    for place, (top, bottom) in enumerate(zip(live, [*live[1:], 0], strict=True)):
        winners &= digits[place] != BEATS
        winners[place] = digits[place] >= TIES
        dead = spot.posts.dead if place == spot.players - 1 else 0
        if top > bottom or dead:
            layer = (bets.clip(bottom, top) - bottom).sum(axis=0) + dead
            stacks += winners * (layer / winners.sum(axis=0).clip(min=1))
    stacks[stacks < DUST] = 0
    by_seat: Floats = stacks[np.argsort(order)].T
    return by_seat


def results(spot: Spot, outcomes: Ints) -> Floats:
    """[outcomes, seats]: each seat's net result, in big blinds or in prize equity."""
    before, after = np.array([spot.stacks]), final_stacks(spot, outcomes)
    if spot.payouts:
        before, after = (prize_equities(s, spot.payouts, before[0]) for s in (before, after))
    change: Floats = after - before
    return change


def payoffs_of(spot: Spot) -> Payoffs:
    seats = spot.players
    # The deepest seat that is in has nobody to lose to.
    outcomes = np.concatenate(
        [(4 * np.arange(4 ** (seats - 1 - place)) + BEATS) * 4**place for place in range(seats)]
    )
    parts = np.array_split(outcomes, 1 + len(outcomes) // _AT_ONCE)
    table = np.concatenate([results(spot, part) for part in parts])
    offsets = np.zeros(seats)
    if not spot.payouts:
        offsets = spot.posts.live - spot.posts.posted - spot.stacks  # What a fold loses.
    table -= offsets
    # A power of two, so that whole and half blinds stay exact.
    unit = 2.0 ** np.ceil(np.log2(max(np.abs(table).max(), DUST) / LARGEST_PAYOFF))
    payoffs = np.zeros((seats, 4**seats), np.int32)
    payoffs[:, outcomes] = np.rint(table.T / unit)

    # The blinds have three quarters of the decisions, so they score each deal more than once.
    rotations = np.maximum(1, min(8 if spot.is_shallow else 4, seats - 1) >> np.arange(seats)[::-1])
    game = Game(np.argsort(by_depth(spot)), payoffs, bool(spot.payouts), rotations)
    return Payoffs(game, float(unit), offsets)
