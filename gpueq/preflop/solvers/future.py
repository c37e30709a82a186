"""Looking ahead: the end of a hand is worth the equilibrium of the hands that follow.

The tree is grown a level at a time, by rough solves that say which next hands are likely. Then it
is solved from its last level back, each level against the EVs of the next.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.costs import future_hand_cost
from gpueq.backends.model import STAGES
from gpueq.cards.deck import MOST_PLAYERS
from gpueq.errors import InputError
from gpueq.preflop.game.next_hand import blinds_of, later_hand, next_order
from gpueq.preflop.game.payoffs import end_states
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.spot import (
    LARGEST_STACK,
    MOST_FUTURE_HANDS,
    SMALLEST_STACK,
    TO_THE_END,
    Spot,
)
from gpueq.preflop.solvers.model import Effort, batches
from gpueq.preflop.solvers.outcomes import outcome_chances, outcomes_of
from gpueq.preflop.solvers.solution import Solution

Keys = NDArray[np.void]
Solve = Callable[[Sequence[Problem], Effort], list[Solution]]

# A seat's EV settles much sooner than its frequencies do, and the chances of outcomes sooner still.
_ROUGH, _FOR_EVS = Effort(5, (3, 5), corrects=False), Effort(0.3, STAGES[:5], corrects=False)
# Most next hands follow a pot of three or more, where the cells' margins are tens of mbb. So one
# that is less likely than this is solved only to a few mbb, and without the seats that would
# hardly ever join a crowded pot: those that do so this seldom in the likely hands.
_UNLIKELY, _FOR_UNLIKELY, _CROWDED = 5e-4, Effort(5, (10,), corrects=False), 5e-4
_FEWEST_ALLOWED = 4  # all-ins. A limit of three would move some of those EVs by 50 mbb.
# In choosing which hands to solve, each action counts as at least this likely. An action that the
# chart never takes must be valued too, or nothing would show that it is the worse one.
_DOUBT = 0.03
# The rarest next hands are left out, up to this much of the chance: after this hand, whose own
# decisions depend on them directly, and after each later one.
_LEFT_OUT_FIRST, _LEFT_OUT_LATER = 0.0003, 0.004
# An outcome this rare is not even listed.
_NEVER = 1e-10
# The most hands in one level. They take about 2 kB each, and for nine seats nearly an hour.
MOST_HANDS = 100_000
# By the number of seats, about how many hands a first level has, and how many times more each later
# one has. Counted on unequal stacks around 12 bb; the growth from five seats up is extrapolated.
_FIRST_LEVEL = {2: 5, 3: 15, 4: 35, 5: 70, 6: 130, 7: 240, 8: 440, 9: 800, 10: 1400}
_GROWTH = {2: 2, 3: 4, 4: 9, 5: 16, 6: 28, 7: 45, 8: 70, 9: 100, 10: 150}


@dataclass(frozen=True, eq=False)
class NextHands:
    """A solved level of the tree. It serves as the `ahead` of every spot in the level before."""

    keys: Keys  # [hands], sorted
    # These have a last row of zeros, for the states that were left out.
    evs: Floats  # [hands + 1, seats]: in the new order, and in the unit of the hand before
    unforeseen: Floats  # [hands + 1]: the chance that play goes on to a hand that is left out

    def __call__(self, stacks: Floats, bounties: Floats) -> Floats:
        """[outcomes, seats]: what the hands to come add to the ordinary worth of these states."""
        order = next_order(stacks)
        rows = self._rows(stacks, bounties, order)
        added = np.zeros(stacks.shape)
        np.put_along_axis(added, order, self.evs[rows, : stacks.shape[1]], axis=1)
        return added

    def chance_unforeseen(self, solution: Solution) -> float:
        """That play by this chart, and by those after it, comes to a hand that is left out."""
        spot = solution.spot
        stacks, bounties = end_states(spot, outcomes_of(spot.players).numbers)
        rows = self._rows(stacks, bounties, next_order(stacks))
        foreseen = np.where(rows >= 0, 1 - self.unforeseen[rows], _is_over(spot, stacks))
        return max(0.0, 1 - float(outcome_chances(solution) @ foreseen))

    def _rows(self, stacks: Floats, bounties: Floats, order: Ints) -> Ints:
        """Each state's row, or -1."""
        keys = _keys(stacks, bounties, order, self.evs.shape[1])
        first, end = self.keys.searchsorted(keys), self.keys.searchsorted(keys, side="right")
        return np.where(first < end, first, -1)


def hands_ahead(spot: Spot) -> list[int]:
    """About how many hands each level will have."""
    first, growth = _FIRST_LEVEL[spot.players], _GROWTH[spot.players]
    return [first * growth**level for level in range(spot.future_hands or 0)]


def looking_cost(spot: Spot) -> float:
    """In the cost model's seconds. Refuses a spot that could not be finished."""
    if spot.is_whole_tournament:
        raise InputError(
            f"--future-hands is from 1 to {MOST_FUTURE_HANDS}, not {TO_THE_END}: a whole "
            "tournament's state is solved by `gpueq tournament`, and audited in its pack"
        )
    _check_later_field(spot)
    levels = hands_ahead(spot)
    if levels and levels[-1] > MOST_HANDS:
        within_reach = sum(level <= MOST_HANDS for level in levels)
        raise InputError(
            f"{len(levels)} future hands for {spot.players} players need about "
            f"{float(f'{levels[-1]:.1g}'):,.0f} solves, and the limit is {MOST_HANDS:,}: "
            f"--future-hands {within_reach} is the most for this table"
        )
    return (2 * sum(levels[:-1]) + sum(levels[-1:])) * future_hand_cost(spot.players)


def _check_later_field(spot: Spot) -> None:
    """A later hand is a spot too, so at its blinds the other tables must be within the limits."""
    if not (others := spot.other_stacks):
        return
    mean = sum(others) / len(others)
    for blinds in spot.next_blinds:
        depth = sum(stack / blinds for stack in others) / len(others)
        if not SMALLEST_STACK <= depth <= LARGEST_STACK:
            raise InputError(
                f"at --next-blinds {blinds:g}, the other tables' mean stack of {mean:.6g} bb "
                f"becomes {depth:.6g} bb, and the limits are {SMALLEST_STACK:g} and "
                f"{LARGEST_STACK:,g}: give multiples of this hand's blinds, such as 1,1.5"
            )


def look_ahead(spot: Spot, solve: Solve) -> NextHands:
    """The hands after a spot. They are the same whatever its locks, which hold for it alone."""
    levels = []
    hands = [replace(spot, locks=(), scales=())]
    chances: Floats = np.ones(1)
    for later in range(1, (spot.future_hands or 0) + 1):
        keys, chances = _likely_ends(spot, later, hands, chances, solve)
        states = keys.view(np.float64).reshape(len(keys), 2, spot.players)
        hands = [later_hand(spot, later, *state[:, state[0] > 0]) for state in states]
        levels.append((later, keys, hands, chances))

    ahead = None
    for later, keys, hands, chances in reversed(levels):
        unit = 1 if spot.payouts else blinds_of(spot, later) / blinds_of(spot, later - 1)
        evs, unforeseen = np.zeros((len(hands) + 1, spot.players)), np.zeros(len(hands) + 1)
        for row, solution in _solved_for_evs(hands, chances, ahead, solve):
            evs[row, : len(solution.ev)] = solution.ev * unit
            unforeseen[row] = ahead.chance_unforeseen(solution) if ahead else 0
        ahead = NextHands(keys, evs, unforeseen)
    assert ahead is not None, "a spot that looks ahead has a next level"
    return ahead


def _likely_ends(
    spot: Spot, later: int, hands: list[Spot], chances: Floats, solve: Solve
) -> tuple[Keys, Floats]:
    """The states that some hands lead to and that are worth solving, and their chances."""
    rise = blinds_of(spot, later) / blinds_of(spot, later - 1)
    ends, weights = [np.zeros(0, _key_type(spot.players))], [np.zeros(0)]
    for row, solution in _solved(dict(enumerate(hands)), None, _ROUGH, solve):
        chance = chances[row] * outcome_chances(solution, _DOUBT)
        listed = chance > _NEVER
        stacks, bounties = end_states(hands[row], outcomes_of(hands[row].players).numbers[listed])
        # A stack that is outside a spot's limits keeps its ordinary worth.
        fits = (stacks == 0) | (stacks > SMALLEST_STACK * rise) & (stacks < LARGEST_STACK * rise)
        going = fits.all(axis=1) & ~_is_over(hands[row], stacks)
        ends.append(_keys(stacks, bounties, next_order(stacks), spot.players)[going])
        weights.append(chance[listed][going])

    keys, places = np.unique(np.concatenate(ends), return_inverse=True)
    totals = np.bincount(places, np.concatenate(weights), len(keys)).astype(float)
    rarest_first = np.argsort(totals, kind="stable")
    most_left_out = _LEFT_OUT_LATER if later > 1 else _LEFT_OUT_FIRST
    left_out = np.cumsum(totals[rarest_first]) <= most_left_out
    kept = np.sort(rarest_first[~left_out])
    if len(kept) > 2 * MOST_HANDS:  # The estimate was made for usual stacks.
        raise InputError(f"future hand {later} has {len(kept):,} states: look fewer hands ahead")
    return keys[kept], totals[kept]


def _solved_for_evs(
    hands: list[Spot], chances: Floats, ahead: NextHands | None, solve: Solve
) -> Iterator[tuple[int, Solution]]:
    """The likely hands with care, and then the others more roughly."""
    is_likely = chances >= min(_UNLIKELY, chances.max(initial=0))
    likely = {row: hands[row] for row in np.flatnonzero(is_likely).tolist()}
    joins = np.zeros(MOST_PLAYERS)  # how often a seat goes all in behind so many others
    for row, solution in _solved(likely, ahead, _FOR_EVS, solve):
        goes = np.vecdot(solution.chance, solution.frequency) * solution.decisions.decides
        faced = np.bitwise_count(solution.decisions.facing)
        joins += np.bincount(faced, goes, MOST_PLAYERS) * chances[row] / chances[is_likely].sum()
        yield row, solution

    most = max(_FEWEST_ALLOWED, 1 + np.flatnonzero(joins > _CROWDED).max(initial=0).item())
    unlikely = {
        row: replace(hand, max_all_ins=most) if most < (hand.max_all_ins or hand.players) else hand
        for row, hand in enumerate(hands)
        if not is_likely[row]
    }
    yield from _solved(unlikely, ahead, _FOR_UNLIKELY, solve)


def _solved(
    hands: dict[int, Spot], ahead: NextHands | None, effort: Effort, solve: Solve
) -> Iterator[tuple[int, Solution]]:
    """Each hand's row and solution. They are one batch, unless it would not fit in memory."""
    rows = list(hands)
    for batch in batches([hand.players for hand in hands.values()]):
        own = [rows[place] for place in batch]
        yield from zip(own, solve([Problem(hands[row], ahead) for row in own], effort), strict=True)


def _is_over(spot: Spot, stacks: Floats) -> Bools:
    """[outcomes]: whether no hand follows that could change what anybody is worth."""
    survivors = (stacks > 0).sum(axis=1)
    over: Bools = survivors < 2
    if spot.payouts and not spot.bounties:
        prizes = np.pad(spot.payouts, (0, spot.all_players))
        is_flat = np.minimum.accumulate(prizes) == np.maximum.accumulate(prizes)  # down to a place
        over |= is_flat[survivors + len(spot.other_stacks) - 1]
    return over


def _key_type(seats: int) -> np.dtype[np.void]:
    return np.dtype((np.void, 2 * seats * 8))


def _keys(stacks: Floats, bounties: Floats, order: Ints, seats: int) -> Keys:
    """[outcomes]: the stacks and bounties in their new order, as bytes that can be sorted."""
    states = np.zeros((len(stacks), 2, seats))
    for row, amounts in enumerate((stacks, bounties)):
        states[:, row, : stacks.shape[1]] = np.take_along_axis(amounts, order, axis=1)
    # Rounding makes one state of those that differ only in the order of their sums.
    rounded = states.round(8) + 0.0
    return rounded.reshape(len(stacks), 2 * seats).view(_key_type(seats))[:, 0]
