"""Every way that a hand with raises can go before the flop, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.cards.combos import CLASSES
from gpueq.errors import InputError
from gpueq.preflop.game.betting import Betting, Hand
from gpueq.preflop.game.chart import Action, Decision, Play
from gpueq.preflop.game.line import LineBetting
from gpueq.preflop.game.sizes import MOST_IN
from gpueq.preflop.game.spot import Spot

# Ten seats with one size have 3,900. At this many, a spot takes about 3 GB.
MOST_DECISIONS = 25_000
_MOST_TURNS = 4  # of one seat in a hand: a real deal has so many rolls for it
_ARRIVES = Play(Action.CHECK, 0, "")
_ALL = slice(None)
_ALIKE_AT_ONCE = 96  # turns, whose figures for every class then stay in a core's cache


class Alike(NamedTuple):
    """Turns of one level that have equally many plays, and so can be worked on as one array."""

    level: int
    turns: Ints
    branches: Ints  # [plays, turns]


@dataclass(frozen=True, eq=False)
class Tree:
    """A *turn* is a decision, and has a *branch* for each of its plays. A parent comes first.

    The first turns are no decisions. Each seat has one, with a single branch that stands for being
    dealt in, so that a seat always has an earlier branch of its own.
    """

    spot: Spot  # without its name and its locks
    decisions: list[Decision]  # by turn
    seat: Ints  # [turns]
    first: Ints  # [turns + 1]: each turn's first branch
    parent: Ints  # [turns]: the branch that leads to it, or -1
    earlier: Ints  # [turns]: the seat's own branch before it
    # An *ending* is a fold, a showdown, or a flop with chips behind.
    ending_parent: Ints  # [endings]
    last: Ints  # [endings, seats]: each seat's last branch
    live: Ints  # [endings, 3]: the seats still in, as they act after the flop, and then -1
    bets: Floats  # [endings, seats]
    has_flop: Bools  # [endings]
    raises: Ints  # [endings]: 0 in a limped pot, 1 in an opened one, and else 2

    @cached_property
    def turn(self) -> Ints:
        """[branches]."""
        return np.repeat(np.arange(len(self.seat)), np.diff(self.first))

    @cached_property
    def plays(self) -> list[Play]:
        """By branch."""
        return [play for decision in self.decisions for play in decision.plays]

    @cached_property
    def level(self) -> Ints:
        """[turns]: 1 for a seat's first decision of a hand, 2 for its second, and so on."""
        return _depths(np.where(self.parent >= self.spot.players - 1, self.turn[self.earlier], -1))

    @cached_property
    def by_depth(self) -> list[Ints]:
        """The turns that have no turn before them, those that have one, and so on."""
        depth = _depths(np.where(self.parent >= 0, self.turn[self.parent], -1))
        return [np.flatnonzero(depth == each) for each in range(depth.max() + 1)]

    @cached_property
    def alike(self) -> list[Alike]:
        """All the turns, from the last level back."""
        plays, groups = np.diff(self.first), []
        kinds = set(zip(self.level.tolist(), plays.tolist(), strict=True))
        for level, count in sorted(kinds, reverse=True):
            turns = np.flatnonzero((self.level == level) & (plays == count))
            for some in np.array_split(turns, 1 + len(turns) // _ALIKE_AT_ONCE):
                groups.append(Alike(level, some, self.first[some] + np.arange(count)[:, None]))
        return groups

    @cached_property
    def flop(self) -> Ints:
        """[endings]: the flops' numbers, and -1 for the rest."""
        return np.where(self.has_flop, np.cumsum(self.has_flop) - 1, -1)

    @cached_property
    def in_order(self) -> Ints:
        """The turns that are decisions, as a pack has them: by seat, then by the actions faced."""
        turns = np.arange(self.spot.players, len(self.seat))
        faced = np.array([len(self.decisions[turn].facing) for turn in turns], int)
        return turns[np.lexsort((faced, self.seat[turns]))]

    def branches(self, turn: int) -> slice:
        return slice(self.first[turn], self.first[turn + 1])

    def by_turn(self, amounts: Any, turns: Ints | slice = _ALL) -> Any:
        """[turns, ...]: amounts [branches, ...] added up."""
        return self._over_branches(np.add, amounts, turns)

    def largest(self, amounts: Any, turns: Ints | slice = _ALL) -> Any:
        """[turns, ...]: the largest of amounts [branches, ...]."""
        return self._over_branches(np.maximum, amounts, turns)

    def _over_branches(self, combine: np.ufunc, amounts: Any, turns: Ints | slice) -> Any:
        """Several times as fast as `reduceat`, which goes down the columns."""
        first, plays = self.first[:-1][turns], np.diff(self.first)[turns]
        result = amounts[first]
        for play in range(1, plays.max()):
            having = np.flatnonzero(plays > play)
            result[having] = combine(result[having], amounts[first[having] + play])
        return result

    def add_to_earlier(self, figures: Floats, turns: Ints, amounts: Floats) -> None:
        """Add amounts [turns, 169] to figures [branches, 169], at the seats' branches before."""
        cells = self.earlier[turns, None] * CLASSES + np.arange(CLASSES)
        np.add.at(figures.ravel(), cells.ravel(), amounts.ravel())  # Flat, it is many times faster.

    def reach(self, chances: Floats) -> Floats:
        """[branches]: the product, from the first turn on, of a chance for each branch."""
        reach, above = np.array(chances, float), np.ones(len(self.seat))
        for turns in self.by_depth[1:]:
            parents = self.parent[turns]
            above[turns] = above[self.turn[parents]] * reach[parents]
        reach *= above[self.turn]
        return reach

    def own_reach(self, chart: Floats) -> Floats:
        """[branches, 169]: the product of the frequencies of the seat's own branches so far."""
        reach = chart.copy()
        for level in range(2, self.level.max() + 1):
            branches = np.flatnonzero(self.level[self.turn] == level)
            reach[branches] *= reach[self.earlier[self.turn[branches]]]
        return reach

    def strategy(self, charts: Sequence[Floats]) -> Floats:
        """[branches, 169], from the charts' frequencies, which are `in_order`."""
        chart = np.ones((len(self.turn), CLASSES))
        for turn, frequencies in zip(self.in_order.tolist(), charts, strict=True):
            chart[self.branches(turn)] = frequencies
        return chart

    def holdings(self, charts: Sequence[Floats]) -> Floats:
        """[decisions, 169]: `own_reach` at each decision, from the charts. All are `in_order`."""
        return self.own_reach(self.strategy(charts))[self.earlier[self.in_order]]


def tree_of(spot: Spot) -> Tree:
    """Refuses a tree that is past the limit as soon as it has grown that far."""
    return _grown(replace(spot, name="", play_locks=()))


@lru_cache(maxsize=32)
def _grown(spot: Spot) -> Tree:
    betting, seats = LineBetting(spot) if spot.line else Betting(spot), spot.players
    if isinstance(betting, LineBetting):
        list(betting.follow())  # for its refusal
    after_the_flop = [1, 0] if seats == 2 else [seats - 2, seats - 1, *range(seats - 2)]
    decisions = [Decision(name, (), (_ARRIVES,)) for name in spot.seats]
    turns = [(seat, seat, seat - 1, seat) for seat in range(seats)]
    endings, branches = [], seats

    def grow(hand: Hand, parent: int, last: tuple[int, ...]) -> None:
        nonlocal branches
        hand, turn = betting.next_turn(hand)
        if turn is None:
            live = [seat for seat in after_the_flop if seat in hand.still_in]
            live += [-1] * (MOST_IN - len(live))
            facts = betting.final_bets(hand), betting.plays_a_flop(hand), hand.raises
            endings.append((parent, last, live, *facts))
            return
        if len(decisions) - seats == MOST_DECISIONS:
            raise InputError(
                f"with {spot}, the tree has more than the limit of {MOST_DECISIONS:,} decisions: "
                "use fewer sizes, --limps sb or --flop-players 2"
            )
        seat, first = turn.seat, branches
        branches += len(turn.plays)
        decisions.append(Decision(spot.seats[seat], hand.facing, tuple(p for p, _ in turn.plays)))
        turns.append((seat, first, parent, last[seat]))
        for branch, (_, later) in enumerate(turn.plays, first):
            grow(later, branch, (*last[:seat], branch, *last[seat + 1 :]))

    grow(betting.first_hand(), seats - 1, tuple(range(seats)))
    seat, first, parent, earlier = np.array(turns).T
    by_ending = map(np.array, zip(*endings, strict=True))
    tree = Tree(spot, decisions, seat, np.append(first, branches), parent, earlier, *by_ending)
    if tree.level.max() > _MOST_TURNS:
        raise InputError(f"with {spot}, a seat could act over the limit of {_MOST_TURNS} times")
    return tree


def _depths(parents: Ints) -> Ints:
    depths = [0] * len(parents)
    for place, parent in enumerate(parents.tolist()):
        depths[place] = depths[parent] + 1 if parent >= 0 else 0
    return np.array(depths)
