"""`show`: a chart for the terminal, or a list of what there is to choose from."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from os import PathLike
from textwrap import fill

from rich.text import Text

from gpueq.lists import Series
from gpueq.pushfold.packs.pack import Pack
from gpueq.report import captions
from gpueq.report.chart import Chart, Solved, Trim, check_style, range_text
from gpueq.report.selection import Selection, select, tables
from gpueq.report.terminal.grid import LABEL_WIDTH, range_grid
from gpueq.report.thresholds import THRESHOLD_KEY, Ladder, ladders_of, threshold_tables
from gpueq.text import columns, counted

_MOST_GRIDS = 2
_MOST_LISTED = 40
_LINE = 78


def show(
    pack: Pack | str | PathLike[str],
    *,
    players: Series | None = None,
    stack: Series | None = None,
    ante: Series | None = None,
    bb_ante: Series | None = None,
    spot: int | str | None = None,
    seat: str | None = None,
    facing: str | Sequence[str] | None = None,
    thresholds: bool = False,
    min_edge: float | None = None,
    pure: bool = False,
    style: str = "compact",
) -> Text:
    """The chart that the filters leave; if they leave many, a list of them.

    `print` the result for plain text, or `rich.print` it for colour. `spot` is a number or a name.
    `facing` names the all-ins before `seat`, as in `"CO,BTN"`; without it, a seat is first in.
    """
    check_style(style)
    trim = Trim(min_edge, pure)
    selection = select(pack, players, stack, ante, bb_ante, spot, seat, facing, trim)
    if thresholds:
        parts = _thresholds(selection.plainest())
    elif len(selection.spots) > 1:
        parts = _contents(selection.spots, tables(selection.spots), by_depth=True)
    else:
        parts = _spot(selection.plainest(), style)
    return Text("\n\n").join(Text(part) if isinstance(part, str) else part for part in parts)


def _spot(selection: Selection, style: str) -> list[Text | str]:
    (solved,) = selection.spots
    charts, title = selection.charts(solved), captions.spot_title(solved)
    if len(charts) <= _MOST_GRIDS:
        parts = [part for chart in charts for part in _chart(chart, title, style)]
    else:
        lines = [
            f"{chart.decision!s:18} {chart.width:6.1%}  {range_text(chart.shown, style)}"
            + "  (locked)" * chart.locked
            for chart in sorted(charts, key=lambda chart: bool(chart.decision.facing))
        ]
        parts = [Text(title, "bold"), "\n".join(lines)]
    parts.append(_notes([solved], selection.trim, charts[0].spot_has_locks))
    return parts + _how_to_choose(charts)


def _chart(chart: Chart, title: str, style: str) -> list[Text | str]:
    lines = [
        range_text(chart.shown, style),
        f"{captions.width_text(chart)}. {captions.reach_text(chart)}.",
    ]
    if chart.too_close.any():
        lines.append(f"Too close to call: {range_text(1.0 * chart.too_close)}")
    if chart.locked:
        lines.append(captions.LOCKED)
    return [Text(f"{chart.decision}, {title}", "bold"), range_grid(chart.shown), "\n".join(lines)]


def _thresholds(selection: Selection) -> list[Text | str]:
    found = threshold_tables(selection)
    if len(found) > 1:
        return _contents([solved for table in found for solved in table], found, by_depth=False)
    ladders = ladders_of(selection, found[0])
    if len(ladders) > _MOST_GRIDS:
        decisions = [ladder.decision for ladder in ladders]
        names = [", ".join(map(str, same)) for _, same in groupby(decisions, lambda d: d.seat)]
        title = Text(captions.table_title(found[0]), "bold")
        return [title, "\n".join(names), *_how_to_choose(ladders)]
    notes = _notes(found[0], selection.trim, any(ladder.spot_has_locks for ladder in ladders))
    grids = [part for ladder in ladders for part in _ladder(ladder)]
    return [*grids, fill(THRESHOLD_KEY, _LINE), notes]


def _ladder(ladder: Ladder) -> list[Text | str]:
    hands = ladder.thresholds()
    labels = [_short(ladder.label(hand)) for hand in hands]
    grid = range_grid([float(hand.deepest is not None) for hand in hands], labels)
    grid = grid[: grid.plain.rindex("\n")]  # Its key would say "always" of a threshold.
    title = Text(f"{ladder.decision}, {captions.table_title(ladder.spots)}", "bold")
    lines = [f"* {gap} bb" for gap in ladder.gaps(hands)] + [captions.LOCKED] * ladder.locked
    return [title, grid, "\n".join(lines)] if lines else [title, grid]


def _short(label: str) -> str:
    """A label for a narrow cell. It gives up the +, and then decimals, before the gap's mark."""
    number, mark = label.rstrip("+*"), "*" * label.endswith("*")
    fitted = number[: LABEL_WIDTH - len(mark)].rstrip(".") + mark
    return label if len(label) <= LABEL_WIDTH else fitted


def _notes(spots: Sequence[Solved], trim: Trim, has_locks: bool) -> str:
    return "\n".join(captions.assumptions(spots) + captions.cautions(spots, trim, has_locks))


def _how_to_choose(shown: Sequence[Chart] | Sequence[Ladder]) -> list[Text | str]:
    last = shown[-1].decision
    one_seat = all(each.decision.seat == last.seat for each in shown)
    if one_seat and len(shown) > 1:
        return [
            f"{last.seat} is never first in. Choose the all-ins, as in --facing {last.facing[0]}."
        ]
    if len(shown) <= _MOST_GRIDS:
        return []
    faced = f" --facing {','.join(last.facing)}" if last.facing else ""
    return [f"Choose a chart, as in --seat {shown[0].decision.seat} or --seat {last.seat}{faced}."]


def _contents(
    spots: Sequence[Solved], found: list[list[Solved]], by_depth: bool
) -> list[Text | str]:
    """What is left to choose from, and the options that would choose."""
    by_spot = len(found) > len(
        {(t[0].spot.players, t[0].spot.ante, t[0].spot.bb_ante) for t in found}
    )
    rows: list[tuple[str, ...]]
    if by_spot or any(solved.depth is None or solved.spot.name for solved in spots):
        listed = spots if by_depth else [table[0] for table in found]
        rows = [("spot", "name", "")]
        rows += [
            (str(s.number), captions.short_name(s.spot.name), f"{s.spot}{_flag([s])}")
            for s in listed
        ]
        options = f"--spot {listed[0].number}"
    else:
        rows = [("players", "ante", "bb-ante", "stacks", "seats"), *map(_table_row, found)]
        example = min(found[-1], key=lambda solved: abs(solved.spot.stacks[0] - 10)).spot
        amounts = {"players": example.players, "ante": example.ante, "bb-ante": example.bb_ante}
        options = " ".join(
            [
                f"--{option} {amount:g}"
                for at, (option, amount) in enumerate(amounts.items())
                if len({row[at] for row in rows[1:]}) > 1
            ]
            + [f"--stack {example.stacks[0]:g}"] * by_depth
        )
    listing = columns(rows[: _MOST_LISTED + 1], left=len(rows[0]))
    if len(rows) > _MOST_LISTED + 1:
        listing += f"\nand {len(rows) - 1 - _MOST_LISTED:,} more, all in summary.parquet"
    return [listing, f"{counted(len(spots), 'spot')} to choose from, as in {options}."]


def _table_row(table: list[Solved]) -> tuple[str, ...]:
    spot = table[0].spot
    depths = [solved.spot.stacks[0] for solved in table]
    steps = {f"{deeper - shallower:g}" for shallower, deeper in pairwise(depths)}
    if len(steps) == 1 and len(depths) > 3:
        stacks = f"{depths[0]:g} to {depths[-1]:g} by {steps.pop()}"
    else:
        stacks = ",".join(f"{depth:g}" for depth in depths)
    seats = " ".join(spot.seats) + _flag(table)
    return str(spot.players), f"{spot.ante:g}", f"{spot.bb_ante:g}", stacks, seats


def _flag(spots: Sequence[Solved]) -> str:
    missed = sum(not solved.converged for solved in spots)
    return f"  ({f'{missed} ' * (len(spots) > 1)}not converged)" if missed else ""
