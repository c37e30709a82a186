"""The threshold chart: for each hand, the deepest stack at which it is played, and its gaps.

It is read off the frequencies that the charts show, so the two cannot disagree.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Ints
from gpueq.cards.combos import CLASS_NAMES
from gpueq.errors import InputError
from gpueq.report.chart import Chart, Decision, Solved, play_text
from gpueq.report.selection import Selection, tables

THRESHOLD_KEY = (
    "Each cell gives the deepest stack, in bb, at which the hand is played half the time or more. "
    "+ marks the deepest stack in these charts, * a gap at shallower stacks, and mix a hand that "
    "is only ever played less than half the time."
)
_HALF = 50

Run = tuple[int, int]  # the first and last of some neighbouring depths, as places in their list


class Threshold(NamedTuple):
    """One hand at each depth, shallowest first."""

    percents: tuple[int, ...]  # how often it goes all in

    @property
    def deepest(self) -> int | None:
        """The place of the last depth at which it is played half the time or more."""
        played = [at for at, percent in enumerate(self.percents) if percent >= _HALF]
        return max(played, default=None)

    @property
    def gaps(self) -> list[Run]:
        """The depths before `deepest` at which it is played less than half the time."""
        shallower = self.percents[: self.deepest or 0]
        return [run for is_gap, run in _runs([p < _HALF for p in shallower]) if is_gap]

    @property
    def only_mixes(self) -> bool:
        return 0 < max(self.percents) < _HALF


@dataclass
class Ladder:
    """One decision at each depth of a table, shallowest first. It keeps little of each chart."""

    decision: Decision
    verb: str
    spots: list[Solved] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
    off_path: list[bool] = field(default_factory=list)
    locked: bool = False
    spot_has_locks: bool = False
    _percents: list[Ints] = field(default_factory=list)

    def add(self, chart: Chart) -> None:
        self.spots.append(chart.solved)
        self.widths.append(chart.width)
        self.off_path.append(chart.off_path)
        self.locked |= chart.locked
        self.spot_has_locks |= chart.spot_has_locks
        self._percents.append(chart.percents)

    @property
    def depths(self) -> list[float]:
        return [solved.spot.stacks[0] for solved in self.spots]

    @property
    def never(self) -> str:
        """What an empty cell means, such as `Folds at 5-15 bb`."""
        return f"Folds at {self._span((0, len(self.spots) - 1))} bb"

    @property
    def off_path_depths(self) -> str:
        """Such as `1-2, 5`; empty if the equilibrium comes here at every depth."""
        return ", ".join(self._span(run) for is_off, run in _runs(self.off_path) if is_off)

    def thresholds(self) -> list[Threshold]:
        """For the 169 hands."""
        return [Threshold(tuple(hand)) for hand in np.transpose(self._percents).tolist()]

    def label(self, hand: Threshold) -> str:
        """Such as `7*`, `20+` or `mix`; empty for a hand that folds at every depth."""
        if hand.deepest is None:
            return "mix" if hand.only_mixes else ""
        label = f"{self.spots[hand.deepest].depth:.4g}"
        if hand.deepest == len(self.spots) - 1:
            label += "+"
        return f"{label}*" if hand.gaps else label

    def sentence(self, hand: Threshold) -> str:
        """All that a hand does: `shoves at 1-5, 11 bb; shoves 45% at 6 bb; folds at 7-10 bb`."""
        spans: dict[int, list[str]] = {}
        for percent, run in _runs(hand.percents):
            spans.setdefault(percent, []).append(self._span(run))
        return "; ".join(
            f"{play_text(self.verb, percent)} at {', '.join(spans[percent])} bb"
            for percent in sorted(spans, reverse=True)
        )

    def gap_notes(self, hands: Sequence[Threshold]) -> list[str]:
        """Such as `63s folds at 3-5 bb`, for each hand that has a gap."""
        notes = []
        for name, hand in zip(CLASS_NAMES, hands, strict=True):
            if gaps := hand.gaps:
                mixes = any(any(hand.percents[first : last + 1]) for first, last in gaps)
                folds = "mostly folds" if mixes else "folds"
                notes.append(f"{name} {folds} at {', '.join(map(self._span, gaps))} bb")
        return notes

    def _span(self, run: Run) -> str:
        return "-".join(f"{self.spots[at].depth:g}" for at in dict.fromkeys(run))


def _runs(values: Sequence[int]) -> Iterator[tuple[int, Run]]:
    for value, same in groupby(range(len(values)), values.__getitem__):
        places = list(same)
        yield value, (places[0], places[-1])


def extend(ladders: dict[Decision, Ladder], charts: Iterable[Chart]) -> None:
    """Add the next depth's charts."""
    for chart in charts:
        ladders.setdefault(chart.decision, Ladder(chart.decision, chart.verb)).add(chart)


def ladders_of(selection: Selection, table: Sequence[Solved]) -> list[Ladder]:
    ladders: dict[Decision, Ladder] = {}
    for solved in table:
        extend(ladders, selection.charts(solved))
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
