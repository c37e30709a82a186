"""A spot: the stacks, what is posted, the prizes, and any decisions that are locked."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats
from gpueq.errors import InputError
from gpueq.pushfold.icm import check_payouts
from gpueq.pushfold.seats import seat_names

SMALLEST_STACK, LARGEST_STACK = 0.001, 10_000.0
# Deeper than this, limps and small raises matter too much to leave out unsaid.
DEEPEST_FOR_PUSH_FOLD = 15.0
DEEP_STACK_NOTE = (
    f"Deeper than {DEEPEST_FOR_PUSH_FOLD:g} bb, shove-or-fold is not best play: "
    "limps and smaller raises do better."
)
# Amounts closer than this are equal. It hides the rounding of decimal fractions.
DUST = 1e-9


class Posts(NamedTuple):
    """The table before anybody acts, in big blinds."""

    posted: Floats  # [seats]: antes and blinds, without the big-blind ante
    live: Floats  # [seats]: the most that a seat can have in the pot, on the same terms
    dead: float  # the big-blind ante as paid


class Lock(NamedTuple):
    """A decision that is played as given."""

    seat: int
    facing: tuple[int, ...]
    frequencies: tuple[float, ...]  # [169]


@dataclass(frozen=True)
class Spot:
    """Stacks run from the first seat to the big blind, in big blinds before anything is posted."""

    stacks: tuple[float, ...]
    ante: float = 0.0
    bb_ante: float = 0.0
    small_blind: float = 0.5
    ante_first: bool = False
    payouts: tuple[float, ...] = ()
    max_all_ins: int | None = None
    name: str = ""
    locks: tuple[Lock, ...] = ()

    def __post_init__(self) -> None:
        for field in ("stacks", "payouts"):
            object.__setattr__(self, field, tuple(_amount(x, field) for x in getattr(self, field)))
        for field in ("ante", "bb_ante", "small_blind"):
            object.__setattr__(self, field, _amount(getattr(self, field), field))
        seat_names(self.players)
        for stack in self.stacks:
            if not SMALLEST_STACK <= stack <= LARGEST_STACK:
                raise InputError(
                    f"a stack is from {SMALLEST_STACK:g} to {LARGEST_STACK:,g} bb, not {stack:g}"
                )
        for what, ante in (("the ante", self.ante), ("the big-blind ante", self.bb_ante)):
            if not 0 <= ante <= LARGEST_STACK:
                raise InputError(f"{what} must be from 0 to {LARGEST_STACK:,g} bb, not {ante:g}")
        if not 0 <= self.small_blind <= 1:
            raise InputError(f"the small blind must be from 0 to 1 bb, not {self.small_blind:g}")
        if self.max_all_ins is not None and self.max_all_ins < 2:
            raise InputError(f"max all-ins must be 2 or more, not {self.max_all_ins}")
        if self.payouts:
            check_payouts(self.payouts, self.players)

    @property
    def players(self) -> int:
        return len(self.stacks)

    @property
    def seats(self) -> tuple[str, ...]:
        return seat_names(self.players)

    @property
    def big_blind_worth(self) -> float:
        """One big blind in the unit of the EVs."""
        return sum(self.payouts) / sum(self.stacks) if self.payouts else 1.0

    @cached_property
    def posts(self) -> Posts:
        live = np.array(self.stacks)
        due = np.full(self.players, self.ante)
        due[-2:] += self.small_blind, 1
        spare = live[-1] - (self.ante if self.ante_first else due[-1])
        dead = min(self.bb_ante, max(0.0, spare))
        live[-1] -= dead
        return Posts(np.where(live < due + DUST, live, due), live, dead)

    def __str__(self) -> str:
        """Such as `6 players, 10 bb, big-blind ante 1`."""
        stacks = self.stacks[:1] if len(set(self.stacks)) == 1 else self.stacks
        parts = {
            f"{self.players} players": True,
            "/".join(f"{stack:.6g}" for stack in stacks) + " bb": True,
            f"ante {self.ante:.6g}": self.ante,
            f"big-blind ante {self.bb_ante:.6g}": self.bb_ante,
            "ante posted first": self.ante_first and self.bb_ante,
            f"small blind {self.small_blind:.6g}": self.small_blind != 0.5,
            "payouts " + "/".join(f"{prize:.10g}" for prize in self.payouts): self.payouts,
            f"at most {self.max_all_ins} all-ins": self.max_all_ins,
        }
        return ", ".join(part for part, applies in parts.items() if applies)


def _amount(value: float, what: str) -> float:
    try:
        amount = float(value)
    except (TypeError, ValueError):
        amount = math.nan
    if not math.isfinite(amount):
        raise InputError(f"{what}: {value!r} is not a number")
    return amount + 0.0  # No negative zero.
