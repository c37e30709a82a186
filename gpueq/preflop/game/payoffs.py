"""Settling a hand, and the table of payoffs that keeps the rules out of the kernels."""

from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.pushfold import BEATS, FOLDS, LARGEST_PAYOFF, TIES, Game
from gpueq.preflop.game.decisions import Decisions
from gpueq.preflop.game.problem import Ahead, Problem
from gpueq.preflop.game.spot import DUST, Spot
from gpueq.preflop.game.worth import collect_bounties, ending_worth, starting_worth

_AT_ONCE = 10_000  # outcomes; their knockouts then take a few megabytes


class Settlement(NamedTuple):
    """How some outcomes of a hand end."""

    stacks: Floats  # [outcomes, seats], less any rake
    # For each seat, [winner, outcomes]: who wins the pot that holds its last chips.
    last_pots: list[Bools]

    def knockouts(self) -> Floats:
        """[outcomes, winner, victim]: the winner's share of knocking that victim out."""
        last_pots = np.array(self.last_pots).T
        winners = last_pots.sum(axis=1).clip(min=1)
        shares: Floats = last_pots * ((self.stacks == 0) / winners)[:, None]
        return shares


class Pots(NamedTuple):
    """What the seats have put in, where that is not just a post or an all-in."""

    bets: Floats  # [outcomes, seats]. Each seat that is in has the highest bet, or is all in.
    saw_flop: bool  # Then a pot is raked even if it is not shown down.


class Payoffs(NamedTuple):
    """A seat's EV is `unit` times a payoff of the game, plus its `offset`."""

    game: Game
    unit: float
    offsets: Floats


def by_depth(spot: Spot) -> Ints:
    """The seats by live stack, deepest first."""
    return np.argsort(-spot.posts.live, kind="stable")


def settle(spot: Spot, outcomes: Ints, pots: Pots | None = None) -> Settlement:
    """Share out the pots.

    Each seat tops a layer of the pot, which reaches down to the next shallower stack. It goes to
    the best hands among the seats so far, so uncalled chips are a layer with one contender. Seats
    that only call put nothing into the layers above the largest all-in.
    """
    order = by_depth(spot)
    live, place_of = spot.posts.live[order], np.argsort(order)
    places = np.arange(spot.players, dtype=np.uint32)[:, None]
    digits = (outcomes.astype(np.uint32) >> 2 * places).astype(np.uint8) & 3  # [places, outcomes]
    is_in, bets, ending = _endings(spot, digits != FOLDS, pots)
    rake, raked = _rake(spot, is_in, bets, bool(pots and pots.saw_flop))
    stacks = (live[:, None] - bets).take(ending, axis=1)
    # Equal stacks have their last chips in one layer, which is the last of theirs.
    last_layers = ((live > spot.posts.live[:, None] - DUST).sum(axis=1) - 1).tolist()
    best, winners = np.zeros(digits.shape, bool), {}
    for place, (top, bottom) in enumerate(zip(live, [*live[1:], 0], strict=True)):
        so_far = slice(place + 1)
        best[so_far] &= digits[place] != BEATS
        best[place] = digits[place] >= TIES
        if place in last_layers:
            winners[place] = best[place_of]
        dead = spot.posts.dead if place == spot.players - 1 else 0
        if top > bottom or dead:
            layer = (bets.clip(bottom, top) - bottom).sum(axis=0) + dead
            if spot.rake:
                layer -= rake * ((raked.clip(bottom, top) - bottom).sum(axis=0) + dead)
            sharers = np.maximum(best.view(np.uint8).sum(axis=0, dtype=np.uint8), 1)
            stacks[so_far] += best[so_far] * (layer.take(ending) / sharers)
    np.putmask(stacks, stacks < DUST, 0)
    return Settlement(stacks[place_of].T, [winners[layer] for layer in last_layers])


def _endings(spot: Spot, is_in: Bools, pots: Pots | None) -> tuple[Bools, Floats, Ints]:
    """[places, endings] twice: who is in, and the bets. Then each outcome's ending.

    Many outcomes differ only in who wins, so their pots are worked out once.
    """
    order = by_depth(spot)
    if pots:
        return is_in, pots.bets.T[order], np.arange(is_in.shape[1])
    bits = (1 << order[:, None]).astype(np.uint16)
    ending = (is_in * bits).sum(axis=0, dtype=np.uint16).astype(np.intp)
    is_in = np.arange(1 << spot.players, dtype=np.uint16) & bits > 0
    bets = np.where(is_in, spot.posts.live[order, None], spot.posts.posted[order, None])
    if spot.deep_seats_call:
        bets = np.minimum(bets, Decisions.of(spot).highest_bet)
    return is_in, bets, ending


def _rake(spot: Spot, is_in: Bools, bets: Floats, saw_flop: bool) -> tuple[Floats, Floats]:
    """The share that the house takes [endings], and the called bets that it takes it from."""
    if not spot.rake:
        return np.zeros(bets.shape[1]), bets
    called = np.minimum(bets, np.sort(bets, axis=0)[-2])
    share = np.where((is_in.sum(axis=0) > 1) | saw_flop, spot.rake, 0)
    if spot.rake_cap is not None:
        pot = called.sum(axis=0) + spot.posts.dead
        share = np.minimum(share, spot.rake_cap / pot.clip(min=DUST))
    return share, called


def final_stacks(spot: Spot, outcomes: Ints) -> Floats:
    """[outcomes, seats]."""
    return settle(spot, outcomes).stacks


def end_states(spot: Spot, outcomes: Ints) -> tuple[Floats, Floats]:
    """[outcomes, seats] twice: the stacks, and the bounty on each head."""
    hands = settle(spot, outcomes)
    return hands.stacks, _heads(spot, hands)


def _heads(spot: Spot, hands: Settlement) -> Floats:
    if not spot.bounties:
        return np.zeros(hands.stacks.shape)
    return collect_bounties(spot, hands.knockouts())[0]


def results(
    spot: Spot, outcomes: Ints, ahead: Ahead | None = None, pots: Pots | None = None
) -> Floats:
    """[outcomes, seats]: each seat's net result, in big blinds or in the payouts' unit."""
    worth = np.empty((len(outcomes), spot.players), order="F")  # as `settle` lays its stacks out
    for first in range(0, len(outcomes), _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        hands = settle(spot, outcomes[some], pots and pots._replace(bets=pots.bets[some]))
        knockouts = hands.knockouts() if spot.bounties else None
        worth[some] = ending_worth(spot, hands.stacks, knockouts)
        if ahead:
            worth[some] += ahead(hands.stacks, _heads(spot, hands))
    worth -= starting_worth(spot)
    return worth


def fold_results(problem: Problem) -> Floats:
    """[seats]: a fold's result, if it is known at once, and else 0. Payoffs count from there."""
    spot = problem.spot
    if problem.fold_varies:
        return np.zeros(spot.players)
    lost: Floats = spot.posts.live - spot.posts.posted - spot.stacks
    return lost


def payoffs_of(problem: Problem) -> Payoffs:
    spot, seats = problem.spot, problem.spot.players
    # The deepest seat that is in has nobody to lose to.
    deepest_in = [slice(BEATS * 4**place, None, 4 ** (place + 1)) for place in range(seats)]
    outcomes = [np.arange(*some.indices(4**seats)) for some in deepest_in]
    table = results(spot, np.concatenate(outcomes), problem.ahead)
    offsets = fold_results(problem)
    table -= offsets
    # A power of two, so that whole and half blinds stay exact.
    unit = 2.0 ** np.ceil(np.log2(max(table.max(), -table.min(), DUST) / LARGEST_PAYOFF))
    payoffs = np.zeros((seats, 4**seats), np.int32)
    table *= 1 / unit  # in place, since fresh memory for so large a table costs more than the sums
    parts = np.split(np.rint(table, out=table), np.cumsum([len(each) for each in outcomes[:-1]]))
    for some, part in zip(deepest_in, parts, strict=True):
        payoffs[:, some] = part.T

    # The blinds have three quarters of the decisions, so they score each deal more than once.
    # They need still more where stacks are so short that several all-ins are common.
    is_shallow = np.median(spot.stacks) < 4 * (spot.posts.posted.sum() + spot.posts.dead)
    rotations = np.maximum(1, min(8 if is_shallow else 4, seats - 1) >> np.arange(seats)[::-1])
    game = Game(np.argsort(by_depth(spot)), payoffs, problem.fold_varies, rotations)
    return Payoffs(game, float(unit), offsets)
