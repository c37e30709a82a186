"""A spot: the stacks, what is posted, the prizes, and any decisions that are locked."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats
from gpueq.errors import InputError
from gpueq.numbers import as_number, as_whole
from gpueq.pushfold.game.icm import check_payouts
from gpueq.pushfold.game.seats import MOST_PLAYERS, seat_names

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
            amounts = tuple(as_number(amount, field) for amount in getattr(self, field))
            object.__setattr__(self, field, amounts)
        for field in ("ante", "bb_ante", "small_blind"):
            object.__setattr__(self, field, as_number(getattr(self, field), field))
        if self.max_all_ins is not None:
            object.__setattr__(self, "max_all_ins", as_whole(self.max_all_ins, "max_all_ins"))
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
        if self.max_all_ins is not None and not 2 <= self.max_all_ins <= MOST_PLAYERS:
            raise InputError(
                f"max all-ins must be 2 or more, and at most {MOST_PLAYERS}, not {self.max_all_ins}"
            )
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

    @property
    def is_deep(self) -> bool:
        """Too deep for shove-or-fold. The biggest stack can lose no more than the second has."""
        return sorted(self.stacks)[-2] > DEEPEST_FOR_PUSH_FOLD

    @property
    def is_shallow(self) -> bool:
        """Whether stacks are so short against the pot that several all-ins are common."""
        return bool(np.median(self.stacks) < 4 * (self.posts.posted.sum() + self.posts.dead))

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


def spots_called(spots: Mapping[int, Spot], wanted: int | str) -> list[int]:
    """The spot of this number, or else those of this name."""
    text = str(wanted).strip()
    found = [number for number in spots if str(number) == text]
    if isinstance(wanted, str) and text:
        found = found or [n for n, spot in spots.items() if spot.name == text]
        found = found or [n for n, spot in spots.items() if spot.name.casefold() == text.casefold()]
    if found:
        return found
    names = {spot.name for spot in spots.values()} - {""}
    hint = "".join(f"; did you mean {name!r}?" for name in get_close_matches(text, names, 1))
    asked = text if text.isdecimal() else repr(text)
    raise InputError(f"there are spots {min(spots)} to {max(spots)}, and no spot {asked}{hint}")
