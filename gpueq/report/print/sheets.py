"""What goes on each page of a PDF, and in each picture.

Sheets are planned from the summary alone, and read their charts only when they are drawn.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from gpueq.errors import InputError
from gpueq.report import captions
from gpueq.report.chart import Chart, Decision, Solved
from gpueq.report.selection import Selection, tables
from gpueq.report.thresholds import Ladder, in_order, ladders_of, threshold_tables
from gpueq.text import counted

CHARTS_A_PAGE, THRESHOLDS_A_PAGE = 6, 4
_T = TypeVar("_T")


class Widths(NamedTuple):
    """A plot of range width against depth."""

    ladders: Sequence[Ladder]


Panel = Chart | Ladder | Widths


class Sheet(NamedTuple):
    name: str  # for a file, so without any text of the user's
    spots: Sequence[Solved]  # of one table
    room: int  # for this many panels
    panels: Callable[[], Sequence[Panel]]

    @property
    def heading(self) -> str:
        return captions.table_title(self.spots)


def pages(selection: Selection, thresholds: bool) -> list[Sheet]:
    """For each table: its widths, its thresholds, and then its charts depth by depth."""
    return _Planner(selection).sheets(thresholds, CHARTS_A_PAGE, THRESHOLDS_A_PAGE)


def pictures(selection: Selection, thresholds: bool) -> list[Sheet]:
    """As `pages`, with one panel on each."""
    return _Planner(selection).sheets(thresholds, 1, 1)


def one_picture(selection: Selection, thresholds: bool) -> Sheet:
    """The chart that `show` would draw, or for several depths the plot of their widths."""
    selection = selection.plainest()
    sheets = pictures(selection, thresholds)
    is_one_table = len(tables(selection.spots)) == 1
    if thresholds:
        sheets = [sheet for sheet in sheets if not sheet.name.endswith("widths")]
    elif is_one_table and len(selection.spots) > 1:
        return sheets[0]
    if len(sheets) > 1:
        raise InputError(
            f"the filters leave {counted(len(sheets), 'picture')}: name a folder for them, or "
            "choose one with --players, --stack, --spot, --seat and --facing"
        )
    return sheets[0]


class _Planner:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        # Neighbouring sheets draw on the same spot or table.
        self._charts = lru_cache(1)(lambda s: {c.decision: c for c in selection.charts(s)})
        self._ladders = lru_cache(1)(lambda t: {x.decision: x for x in ladders_of(selection, t)})

    def sheets(self, only_thresholds: bool, charts_room: int, thresholds_room: int) -> list[Sheet]:
        selection, sheets = self.selection, list[Sheet]()
        for table in threshold_tables(selection) if only_thresholds else tables(selection.spots):
            if len(table) > 1:
                sheets += self._over_depths(tuple(table), thresholds_room)
            if not only_thresholds:
                sheets += self._by_depth(table, charts_room)
        return sheets

    def _over_depths(self, table: tuple[Solved, ...], room: int) -> Iterator[Sheet]:
        decisions = in_order({d for s in table for d in self.selection.decisions(s)}, table[0])

        def ladders(wanted: Sequence[Decision]) -> list[Ladder]:
            return [self._ladders(table)[decision] for decision in wanted]

        name = _name(table)
        yield Sheet(f"{name} widths", table, 1, lambda: [Widths(ladders(_plotted(decisions)))])
        for some in _batches(_first_in_first(decisions), room):
            title = f"{name} {some[0]} thresholds"
            yield Sheet(title, table, min(room, len(decisions)), partial(ladders, some))

    def _by_depth(self, table: list[Solved], room: int) -> Iterator[Sheet]:
        """A spot starts a new sheet unless all of it fits on the last."""
        batches: list[list[tuple[Solved, Decision]]] = []
        for solved in table:
            own = [(solved, d) for d in _first_in_first(list(self.selection.decisions(solved)))]
            if batches and len(batches[-1]) + len(own) <= room:
                batches[-1] += own
            else:
                batches += _batches(own, room)

        def charts(batch: list[tuple[Solved, Decision]]) -> list[Chart]:
            return [self._charts(solved)[decision] for solved, decision in batch]

        room = max(map(len, batches))
        for batch in batches:
            spots = list(dict.fromkeys(solved for solved, _ in batch))
            yield Sheet(f"{_name(spots)} {batch[0][1]}", spots, room, partial(charts, batch))


def _name(spots: Sequence[Solved]) -> str:
    """Such as `spot30 6p 10bb`. The number keeps apart spots that differ in any other way."""
    first, last = spots[0], spots[-1]
    depths = "-".join(dict.fromkeys(f"{s.depth:g}" for s in (first, last) if s.depth))
    return f"spot{first.number} {first.spot.players}p{depths and f' {depths}bb'}"


def _plotted(decisions: Sequence[Decision]) -> list[Decision]:
    """One seat's every decision; or of each seat the first in, or else the latest all-in faced."""
    by_seat: dict[str, Decision] = {}
    for decision in decisions:
        if decision.seat not in by_seat or by_seat[decision.seat].facing:
            by_seat[decision.seat] = decision
    return list(decisions if len(by_seat) == 1 else by_seat.values())


def _first_in_first(decisions: list[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: bool(decision.facing))


def _batches(items: list[_T], size: int) -> list[list[_T]]:
    return [items[first : first + size] for first in range(0, len(items), size)]
