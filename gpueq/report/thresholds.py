"""The threshold chart: for each hand, the deepest stack at which it is played, and its gaps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Bools
from gpueq.cards.combos import CLASS_NAMES
from gpueq.errors import InputError
from gpueq.pushfold.audit.audit import rounded
from gpueq.report.chart import Chart, Decision, Solved, Trim
from gpueq.report.selection import Selection, tables

THRESHOLD_KEY = (
    "Each cell gives the deepest stack, in bb, at which the hand is played half the time or more. "
    "+ means at least that deep, and * marks a gap: shallower stacks at which it clearly folds."
)


class Threshold(NamedTuple):
    """Depths as places in a list of them."""

    deepest: int | None
    gaps: list[tuple[int, int]]  # the first and last of each


@dataclass
class Ladder:
    """One decision at each depth of a table, shallowest first. It keeps little of each chart."""

    decision: Decision
    spots: list[Solved] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
    locked: bool = False
    spot_has_locks: bool = False
    _played: list[Bools] = field(default_factory=list)
    _loses: list[Bools] = field(default_factory=list)

    def add(self, chart: Chart, trim: Trim) -> None:
        self.spots.append(chart.solved)
        self.widths.append(chart.width)
        self.locked |= chart.locked
        self.spot_has_locks |= chart.spot_has_locks
        self._played.append(rounded(chart.frequency) > 0)
        # A lock is no accident of sampling, whatever its hands earn.
        self._loses.append((chart.edge + chart.margin < (trim.min_edge or 0)) | chart.locked)

    @property
    def depths(self) -> list[float]:
        return [solved.spot.stacks[0] for solved in self.spots]

    def thresholds(self) -> list[Threshold]:
        """For the 169 hands."""
        played, loses = np.transpose(self._played).tolist(), np.transpose(self._loses).tolist()
        return list(map(threshold, played, loses))

    def label(self, hand: Threshold) -> str:
        """Such as `7*` or `20+`; empty for a hand that is never played."""
        if hand.deepest is None:
            return ""
        to_the_end = hand.deepest == len(self.spots) - 1
        depth = self.spots[hand.deepest].depth
        return f"{depth:.4g}{'+' * to_the_end}{'*' * bool(hand.gaps)}"

    def gap_text(self, hand: Threshold) -> str:
        """Such as `3-5, 9`."""
        ends = ([f"{self.spots[at].depth:.4g}" for at in dict.fromkeys(gap)] for gap in hand.gaps)
        return ", ".join(map("-".join, ends))

    def gaps(self, hands: Sequence[Threshold]) -> list[str]:
        """Such as `63s folds at 3-5`, for each hand that has a gap."""
        named = zip(CLASS_NAMES, hands, strict=True)
        return [f"{name} folds at {self.gap_text(hand)}" for name, hand in named if hand.gaps]


def threshold(played: Sequence[bool], loses: Sequence[bool]) -> Threshold:
    """A gap starts and ends at a clear loss, so noise neither makes nor widens one."""
    deepest = max((at for at, is_played in enumerate(played) if is_played), default=None)
    gaps = []
    for is_played, run in groupby(range(deepest or 0), played.__getitem__):
        if not is_played and (clear := [at for at in run if loses[at]]):
            gaps.append((clear[0], clear[-1]))
    return Threshold(deepest, gaps)


def extend(ladders: dict[Decision, Ladder], charts: Iterable[Chart], trim: Trim) -> None:
    """Add the next depth's charts."""
    for chart in charts:
        ladders.setdefault(chart.decision, Ladder(chart.decision)).add(chart, trim)


def ladders_of(selection: Selection, table: Sequence[Solved]) -> list[Ladder]:
    ladders: dict[Decision, Ladder] = {}
    for solved in table:
        extend(ladders, selection.charts(solved), selection.trim)
    return [ladders[decision] for decision in in_order(ladders, table[0])]


def in_order(decisions: Iterable[Decision], solved: Solved) -> list[Decision]:
    """As a pack has them. A table's shallowest spot may lack some, so gathering can mix them up."""
    place = solved.spot.seats.index
    return sorted(
        decisions, key=lambda d: (place(d.seat), len(d.facing), *map(place, d.facing[::-1]))
    )


def threshold_tables(selection: Selection) -> list[list[Solved]]:
    """The tables that have thresholds. There must be one."""
    found = [table for table in tables(selection.with_every_depth().spots) if len(table) > 1]
    if not found:
        raise InputError(
            "thresholds need equal stacks at two depths or more, as `charts --stacks 1:20` has"
        )
    return found
