"""Malmuth-Harville prize equity: each place goes to a player still unplaced, by share of chips.

Who takes the next place depends on which players are placed, not on their order. So the work is
one step for each set of players, and only for sets smaller than the number of prizes.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.errors import InputError, warn

MOST_ICM_PLAYERS = 20
_MOST_CACHED_PLAYERS = 12  # At 20 players the sets' tables would take 300 MB.
_OUTCOMES_AT_ONCE = 1 << 15
_NUMBERS_IN_CACHE = 1 << 15


class _Placed(NamedTuple):
    """Every set of players of one size."""

    members: Ints  # [size, sets]
    before: Ints  # [size, sets]: the set without that member, among the sets one smaller
    unplaced: Floats  # [sets, players]: 1 for a player outside the set


def check_payouts(payouts: Sequence[float], players: int) -> None:
    """Refuse prizes that make no tournament, and warn of ones that look out of order."""
    for prize in payouts:
        if not math.isfinite(prize) or prize < 0:
            raise InputError(f"a payout is a finite amount of 0 or more, not {prize:g}")
    if not any(payouts):
        raise InputError("at least one payout must be more than 0")
    if not math.isfinite(sum(payouts)):
        raise InputError("the payouts are too large to add up")
    if len(payouts) > players and any(payouts[players:]):
        raise InputError(
            f"there are {len(payouts)} payouts for {players} players: "
            "list only the prizes still to be won"
        )
    for place, (higher, lower) in enumerate(pairwise(payouts), 1):
        if lower > higher:
            warn(
                f"place {place + 1} pays more than place {place} ({lower:g} against {higher:g}): "
                "payouts run from first place down"
            )
            break


def prize_equities(
    stacks: Floats, payouts: Sequence[float], starting_stacks: Floats | None = None
) -> Floats:
    """[outcomes, players]: each player's mean prize, from stacks of the same shape.

    Empty stacks finish last, the larger of `starting_stacks` [players] higher. Those that started
    equal, or all if None, share their places' prizes.
    """
    stacks = np.asarray(stacks, np.float64)
    outcomes, players = stacks.shape
    prizes = np.trim_zeros(np.array(payouts[:players], np.float64), "b")
    start = np.zeros(players) if starting_stacks is None else np.asarray(starting_stacks)
    equities = np.empty((outcomes, players))
    for first in range(0, outcomes, _OUTCOMES_AT_ONCE):
        block = slice(first, first + _OUTCOMES_AT_ONCE)
        equities[block] = _block_equities(stacks[block], prizes, start)
    return equities


def _block_equities(stacks: Floats, prizes: Floats, start: Floats) -> Floats:
    # Each empty stack halves the work, so outcomes are grouped by how many players have chips.
    equities = np.zeros(stacks.shape)
    survivors = (stacks > 0).sum(axis=1)
    for count in np.unique(survivors).tolist():
        rows = np.flatnonzero(survivors == count)
        group = stacks[rows]
        alive = group > 0
        prize: Floats = np.zeros(group.shape)
        if count < len(prizes):
            prize = _busted_prizes((~alive).astype(np.float64), prizes[count:], start)
        if count:
            prize[alive] = _live_equities(group[alive].reshape(-1, count), prizes[:count]).ravel()
        equities[rows] = prize
    return equities


def _busted_prizes(busted: Floats, prizes: Floats, start: Floats) -> Floats:
    """Like `busted`, where it is 1: the share of the prizes that the survivors leave."""
    ahead = (busted @ (start[:, None] > start)).astype(np.int64)
    level = (busted @ (start[:, None] == start)).astype(np.int64)
    paid = np.concatenate([[0], np.cumsum(np.pad(prizes, (0, len(start))))])
    shares: Floats = (paid[ahead + level] - paid[ahead]) / level.clip(min=1)
    return shares


def _live_equities(stacks: Floats, prizes: Floats) -> Floats:
    outcomes, players = stacks.shape
    places = len(prizes)
    widest = math.comb(players, max(0, min(places - 1, players // 2)))
    step = max(1, _NUMBERS_IN_CACHE // max(widest, players))
    sets = _cached_sets if players <= _MOST_CACHED_PLAYERS else _sets
    equities = np.empty(stacks.shape)
    for first in range(0, outcomes, step):
        block = stacks[first : first + step]
        chips = np.ascontiguousarray(block.T) / block.max(axis=1)  # [players, outcomes]
        prize_a_chip = np.zeros(chips.shape)
        # [sets, outcomes]: the chance that a set is placed and one given chip takes the next place.
        next_a_chip = np.ones((1, len(block)))
        for prize, (members, before, unplaced) in zip(prizes, sets(players, places), strict=True):
            placed = next_a_chip
            if len(members):
                placed = np.einsum("mso,mso->so", next_a_chip[before], chips[members])
            next_a_chip = placed / (unplaced @ chips)
            prize_a_chip += prize * (unplaced.T @ next_a_chip)
        equities[first : first + step] = (prize_a_chip * chips).T
    return equities


def _sets(players: int, sizes: int) -> Iterator[_Placed]:
    """The sets of 0, 1, ... players, each size in the order of its bit masks."""
    masks = np.arange(1 << players)
    size_of = np.bitwise_count(masks)
    position = np.zeros(len(masks), np.int32)
    for size in range(sizes):
        sets = masks[size_of == size]
        position[sets] = np.arange(len(sets))
        inside = (sets[:, None] & 1 << np.arange(players)) != 0
        members = np.nonzero(inside)[1].reshape(len(sets), size).T
        yield _Placed(members, position[sets ^ 1 << members], (~inside).astype(np.float64))


@cache
def _cached_sets(players: int, sizes: int) -> tuple[_Placed, ...]:
    return tuple(_sets(players, sizes))
