"""Spots from the tables that users bring."""

from collections.abc import Sequence
from typing import Any

from gpueq.errors import warn
from gpueq.files.frames import TableSource
from gpueq.files.reader import Row, open_table
from gpueq.numbers import as_flag
from gpueq.pushfold.game.spot import Spot

MOST_SPOTS = 10_000
SPOT_COLUMNS = ("name", "ante", "bb_ante", "small_blind", "ante_first", "payouts", "max_all_ins")


def read_spots(source: TableSource, rules: dict[str, Any]) -> list[Spot]:
    """A spot a row. `rules` are the fields of a Spot that hold where a cell is empty."""
    spots = []
    for row in open_table(source, required=["stacks"], optional=SPOT_COLUMNS).rows(most=MOST_SPOTS):
        with row.blamed():
            spots.append(spot_of_row(row, (), rules))
    warn_of_unused(rules, spots)
    return spots


def spot_of_row(row: Row, stacks: Sequence[float], rules: dict[str, Any]) -> Spot:
    """The row's spot. Its cells overrule `rules`, and `stacks` stand in for a column of them."""
    cells: dict[str, Any] = {name: row.number(name) for name in ("ante", "bb_ante", "small_blind")}
    cells["payouts"] = tuple(row.numbers("payouts")) or None
    cells["max_all_ins"] = row.number("max_all_ins")
    if first := row.text("ante_first"):
        cells["ante_first"] = as_flag(first, "ante_first")
    given = {name: cell for name, cell in cells.items() if cell is not None}
    depths = tuple(stacks or row.numbers("stacks", fewest=2))
    return Spot(depths, name=row.text("name"), **(rules | given))


def warn_of_unused(rules: dict[str, Any], spots: Sequence[Spot]) -> None:
    usual = Spot((1, 1))
    for name, given in rules.items():
        if spots and all(getattr(spot, name) != given for spot in (usual, *spots)):
            warn(f"--{name.replace('_', '-')} has no effect: every row has its own {name}")
