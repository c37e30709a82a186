"""What each stack in a tournament is worth in prize money."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpueq.errors import InputError
from gpueq.pushfold.game.icm import MOST_ICM_PLAYERS, check_payouts, prize_equities


@dataclass(frozen=True)
class PrizeEquities:
    """The tuples other than `payouts` have an item for each stack, in the order given."""

    stacks: tuple[float, ...]
    payouts: tuple[float, ...]
    equities: tuple[float, ...]  # in the payouts' unit
    chip_shares: tuple[float, ...]
    prize_shares: tuple[float, ...]


def icm(stacks: Sequence[float], *, payouts: Sequence[float]) -> PrizeEquities:
    """Each stack's exact Malmuth-Harville prize equity. Empty stacks share the last places.

    >>> [round(prize, 9) for prize in icm([7000, 3000, 0], payouts=[50, 30, 20]).equities]
    [44.0, 36.0, 20.0]
    """
    stacks, payouts = _amounts(stacks, "stacks"), _amounts(payouts, "payouts")
    if not 2 <= len(stacks) <= MOST_ICM_PLAYERS:
        raise InputError(f"ICM takes 2 to {MOST_ICM_PLAYERS} stacks, not {len(stacks)}")
    for stack in stacks:
        if not math.isfinite(stack) or stack < 0:
            raise InputError(f"a stack is a finite amount of 0 or more, not {stack:g}")
    chips, prizes = sum(stacks), sum(payouts)
    if not chips:
        raise InputError("at least one stack must be more than 0")
    if min(stack for stack in stacks if stack) / chips < 1e-100:
        raise InputError("the stacks are too large, or too far apart, to compare")
    check_payouts(payouts, len(stacks))
    shares = prize_equities(np.array([stacks]), [prize / prizes for prize in payouts])[0]
    return PrizeEquities(
        stacks=stacks,
        payouts=payouts,
        equities=tuple((shares * prizes).tolist()),
        chip_shares=tuple(stack / chips for stack in stacks),
        prize_shares=tuple(shares.tolist()),
    )


def _amounts(values: Sequence[float], what: str) -> tuple[float, ...]:
    if isinstance(values, str):
        raise InputError(f"{what} are a list of numbers, such as [50, 30, 20], not text")
    return tuple(map(float, values))
