"""A spot: the stacks, what is posted, what is played for, and any decisions that are locked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gpueq.arrays import Floats
from gpueq.cards.deck import MOST_PLAYERS
from gpueq.errors import InputError
from gpueq.inputs.numbers import as_number, as_whole
from gpueq.preflop.game.naming import spot_name
from gpueq.preflop.game.seats import parse_line, seat_names
from gpueq.preflop.game.sizes import USUAL_SIZES, Flops, Limps, sizes_of
from gpueq.preflop.game.standings import Standings

SMALLEST_STACK, LARGEST_STACK = 0.001, 10_000.0
# Deeper than this, limps and small raises matter too much to leave out unsaid.
DEEPEST_FOR_PUSH_FOLD = 15.0
# How much wider than their charts the callers are tried, as a share of all hands. It is about a
# player who cannot fold AJ or a middling pair.
LOOSER_BY = 0.05
# Amounts closer than this are equal. It hides the rounding of decimal fractions.
DUST = 1e-9
MOST_FUTURE_HANDS = 6
# In place of a number of future hands, for a state of a whole tournament.
TO_THE_END = -1
# The later hands' blinds are within this factor of the first hand's.
_STEEPEST_RISE = 100
# A seat of more big blinds than this only calls an all-in that takes at most this share of its
# stack. With less behind, a player who calls is committed, and may as well go all in.
DEEP_CALLER, SMALL_SHARE = 20.0, 1 / 3


class Calls(StrEnum):
    """What a seat puts in to play against an all-in."""

    AUTO = "auto"  # A deep seat only matches a small all-in, and then any later one.
    ALL_IN = "all-in"  # its whole stack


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


class PlayLock(NamedTuple):
    """One action of a decision with raises, played as given."""

    seat: str
    facing: tuple[str, ...]
    action: str  # such as `call`, `raise2.5` or `all_in`
    frequencies: tuple[float, ...]  # [169]


class Scale(NamedTuple):
    """A decision that is played tighter or looser than in the equilibrium."""

    seat: int
    facing: tuple[int, ...]
    share: float  # of the equilibrium's width

    def width(self, equilibrium: float) -> float:
        return self.share * equilibrium


class Shift(NamedTuple):
    """A scale in points, which can widen a range that is empty."""

    seat: int
    facing: tuple[int, ...]
    points: float  # the share of all hands to add, or to take away

    def width(self, equilibrium: float) -> float:
        return equilibrium + self.points


@dataclass(frozen=True)
class Spot(Standings):
    """Stacks run from the first seat to the big blind, in big blinds before anything is posted."""

    ante: float = 0.0
    bb_ante: float = 0.0
    small_blind: float = 0.5
    ante_first: bool = False
    max_all_ins: int | None = None
    name: str = ""
    locks: tuple[Lock, ...] = ()
    rake: float = 0.0  # the house's share of the called part of a pot that is shown down
    rake_cap: float | None = None
    scales: tuple[Scale | Shift, ...] = ()  # `solvers.exploits` turns them into locks
    future_hands: int | None = None
    next_blinds: tuple[float, ...] = ()  # each later hand's, as a multiple of these
    calls: Calls = Calls.AUTO
    # The stack of every seat but one, in a spot that is solved for the chart of that one.
    others: float | None = None
    # Any of the sizes implies raises, and raises fill in the rest.
    raises: bool = False
    open: tuple[float, ...] = ()
    sb_open: float | None = None
    raise_limp: float | None = None
    three_bet: float | None = None
    limps: Limps | None = None
    flops: Flops | None = None
    flop_players: int | None = None
    play_locks: tuple[PlayLock, ...] = ()  # in place of `locks`
    line: str = ""  # the actions of a hand that was played, which the tree must have

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("ante", "bb_ante", "small_blind", "rake"):
            self._set(name, as_number(getattr(self, name), name))
        if self.max_all_ins is not None:
            self._set("max_all_ins", as_whole(self.max_all_ins, "max_all_ins"))
        for what, ante in (("the ante", self.ante), ("the big-blind ante", self.bb_ante)):
            if not 0 <= ante <= LARGEST_STACK:
                raise InputError(f"{what} must be from 0 to {LARGEST_STACK:,g} bb, not {ante:g}")
        if not 0 <= self.small_blind <= 1:
            raise InputError(f"the small blind must be from 0 to 1 bb, not {self.small_blind:g}")
        if self.max_all_ins is not None and not 2 <= self.max_all_ins <= MOST_PLAYERS:
            raise InputError(
                f"max all-ins must be 2 or more, and at most {MOST_PLAYERS}, not {self.max_all_ins}"
            )
        if others := self.other_stacks:
            _check_depth(sum(others) / len(others), "the mean stack at the other tables")
        self._set("calls", Calls(self.calls))
        self._check_others()
        self._check_rake()
        self._check_future()
        self._set("line", ",".join(parse_line(self.line, self.players)))
        has_sizes = any(getattr(self, name) not in (None, ()) for name in USUAL_SIZES)
        if self.raises or self.line or has_sizes:
            for name, value in (sizes_of(self) | {"raises": True}).items():
                self._set(name, value)

    def _check_stacks(self) -> None:
        seat_names(self.players)
        for stack in self.stacks:
            _check_depth(stack, "a stack")

    def _check_others(self) -> None:
        if self.others is None:
            return
        self._set("others", others := as_number(self.others, "others"))
        if self.stacks.count(others) < self.players - 1:
            stacks = "/".join(f"{stack:g}" for stack in self.stacks)
            raise InputError(f"others is {others:g}, so all stacks but one must be: not {stacks}")

    def _check_rake(self) -> None:
        if not 0 <= self.rake < 1:
            raise InputError(f"--rake is a share below 100%, such as 5%, not {self.rake:g}")
        if self.rake and self.payouts:
            raise InputError("a tournament's pots are not raked: leave out --rake or the payouts")
        cap = None if self.rake_cap is None else as_number(self.rake_cap, "rake cap")
        if cap is not None and cap < 0:
            raise InputError(f"the rake cap is 0 or more, not {cap:g}")
        self._set("rake_cap", cap if self.rake else None)

    def _check_future(self) -> None:
        self._set("next_blinds", tuple(as_number(each, "next blinds") for each in self.next_blinds))
        if self.future_hands is None:
            return
        self._set("future_hands", hands := as_whole(self.future_hands, "future hands"))
        if hands != TO_THE_END and not 1 <= hands <= MOST_FUTURE_HANDS:
            raise InputError(f"--future-hands is from 1 to {MOST_FUTURE_HANDS}, not {hands}")
        if self.rake:
            raise InputError("in a raked game nobody is knocked out, so leave out --future-hands")
        if len(self.next_blinds) > max(hands, 0):
            raise InputError(
                f"--next-blinds has {len(self.next_blinds)} figures, and --future-hands is "
                f"{hands}: give at most one for each later hand"
            )
        for blinds in self.next_blinds:
            if not 1 / _STEEPEST_RISE <= blinds <= _STEEPEST_RISE:
                raise InputError(
                    f"--next-blinds are multiples of this hand's blinds, such as 1,1.5, and from "
                    f"{1 / _STEEPEST_RISE:g} to {_STEEPEST_RISE}: not {blinds:g}"
                )

    def reseated(self, stacks: Sequence[float], bounties: Sequence[float] = ()) -> "Spot":
        """A later hand at this table, with these stacks and bounties from first seat to last.

        Seats that have busted are left out, and so are the prizes that they took. The other tables
        stay as they are.
        """
        places = len(stacks) + len(self.other_stacks)
        return replace(
            self,
            stacks=tuple(stacks),
            bounties=tuple(bounties),
            payouts=self.payouts[:places],
            field=self.other_stacks,
            players_left=None,
            average_stack=None,
            others=None,
            name="",
            locks=(),
            scales=(),
            future_hands=None,
            next_blinds=(),
        )

    @property
    def seats(self) -> tuple[str, ...]:
        return seat_names(self.players)

    @property
    def followed(self) -> tuple[int, ...]:
        """The seats whose charts the spot is for: with `others` the odd one out, and else all."""
        odd = tuple(seat for seat, stack in enumerate(self.stacks) if stack != self.others)
        return odd or tuple(range(self.players))

    @property
    def is_locked(self) -> bool:
        return bool(self.locks or self.scales or self.play_locks)

    @property
    def has_deep_callers(self) -> bool:
        """Whether `calls` can matter. It is all one to the big blind, who has nobody behind."""
        stacks = self.stacks
        return any(can_just_call(stacks[n], min(stacks[:n])) for n in range(1, self.players - 1))

    @property
    def deep_seats_call(self) -> bool:
        return self.calls == Calls.AUTO and self.has_deep_callers

    @property
    def is_whole_tournament(self) -> bool:
        return self.future_hands == TO_THE_END

    @property
    def big_blind_worth(self) -> float:
        """One big blind in the unit of the EVs: all that is still at stake, over all the chips."""
        at_stake = self.prizes_at_stake if self.payouts else self.all_chips
        return (at_stake + self.all_bounties) / self.all_chips or 1.0

    @property
    def nothing_at_stake(self) -> bool:
        """Whether every player gets the same prize, however the hand goes."""
        return bool(self.payouts) and not self.prizes_at_stake and not self.bounties

    @property
    def fold_varies(self) -> bool:
        """Whether the result of a seat that folds depends on the rest of the hand, even without
        looking ahead."""
        return bool(self.payouts or self.bounties)

    @property
    def is_deep(self) -> bool:
        """Too deep for shove-or-fold. The biggest stack can lose no more than the second has."""
        return not self.raises and sorted(self.stacks)[-2] > DEEPEST_FOR_PUSH_FOLD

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
        return spot_name(self)


def can_just_call(stack: float, all_in: Any) -> Any:
    """Whether a seat is deep enough only to call an all-in, or each of an array; 0 is no all-in."""
    return (all_in > 0) & (all_in < SMALL_SHARE * stack + DUST) & (stack > DEEP_CALLER)


def _check_depth(stack: float, what: str) -> None:
    if not SMALLEST_STACK <= stack <= LARGEST_STACK:
        raise InputError(
            f"{what} is from {SMALLEST_STACK:g} to {LARGEST_STACK:,g} bb, not {stack:.10g}"
        )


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
