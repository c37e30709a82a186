"""Spots, and charts as range text, from the tables that users bring."""

import math
from collections.abc import Sequence
from os import PathLike
from typing import Any

from gpueq.errors import InputError, warn
from gpueq.files.reader import Row, open_table
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.locks import lock_for, read_frequencies, with_locks
from gpueq.pushfold.game.seats import parse_seat
from gpueq.pushfold.game.spot import Lock, Spot

MOST_SPOTS = 10_000
MOST_CHART_ROWS = 1_000_000
SPOT_COLUMNS = ("name", "ante", "bb_ante", "small_blind", "ante_first", "payouts", "max_all_ins")
# An export describes its rows with these too. They follow from the other columns.
_DESCRIBING = ("spot", "players", "stack_bb", "width", "reach")
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_spots(path: str | PathLike[str], rules: dict[str, Any]) -> list[Spot]:
    """A spot a row. `rules` are the fields of a Spot that hold where a cell is empty."""
    spots = []
    for row in open_table(path, required=["stacks"], optional=SPOT_COLUMNS).rows(most=MOST_SPOTS):
        with row.blamed():
            spots.append(_spot(row, (), rules))
    _warn_of_unused(rules, spots)
    return spots


def read_chart(
    path: str | PathLike[str], stacks: Sequence[float], rules: dict[str, Any]
) -> dict[int, Spot]:
    """Spots by number, with the file's ranges as their locks. Its cells overrule `rules`."""
    optional = ("stacks", *SPOT_COLUMNS, *_DESCRIBING)
    table = open_table(path, required=["seat", "facing", "range"], optional=optional)
    if "stacks" in table.places and stacks:
        raise InputError(f"{table.name} has a stacks column, so leave out the stacks option")
    if "stacks" not in table.places and not stacks:
        raise InputError(
            f"{table.name} has no stacks column, so give its spot: "
            "--players 6 --stack 10, or --stacks 10,20,15"
        )
    if stacks:
        Spot(tuple(stacks), **rules)  # A bad option is no fault of the first row.
    charts: dict[tuple[str, Spot], tuple[Decisions, list[Lock]]] = {}
    for row in table.rows(most=MOST_CHART_ROWS):
        with row.blamed():
            spot = _spot(row, stacks, rules)
            if stacks:
                _check_description(row, spot)
            key = row.text("spot"), spot
            if key not in charts:
                charts[key] = Decisions.of(spot), []
            decisions, locks = charts[key]
            frequencies = read_frequencies(row.range_text("range"))
            locks.append(lock_for(decisions, row.text("seat"), row.text("facing"), frequencies))
    spots = [with_locks(decisions.spot, locks) for decisions, locks in charts.values()]
    _warn_of_unused(rules, spots)
    own = [int(label) for label, _ in charts if label.isdecimal() and len(label) < 10]
    numbers = own if len(set(own)) == len(spots) else range(1, len(spots) + 1)
    return dict(zip(numbers, spots, strict=True))


def _spot(row: Row, stacks: Sequence[float], rules: dict[str, Any]) -> Spot:
    cells: dict[str, Any] = {name: row.number(name) for name in ("ante", "bb_ante", "small_blind")}
    cells["payouts"] = tuple(row.numbers("payouts")) or None
    cells["max_all_ins"] = row.number("max_all_ins")
    if first := row.text("ante_first").lower():
        if first not in _YES_OR_NO:
            raise InputError(f"ante_first: write true or false, not {first[:40]!r}")
        cells["ante_first"] = _YES_OR_NO[first]
    given = {name: cell for name, cell in cells.items() if cell is not None}
    depths = tuple(stacks or row.numbers("stacks", fewest=2))
    return Spot(depths, name=row.text("name"), **(rules | given))


def _check_description(row: Row, spot: Spot) -> None:
    """A chart that says what it was made for is not audited as another spot's."""
    if (players := row.number("players")) not in (None, spot.players):
        raise InputError(f"players is {players:g} here, and the options give {spot}")
    stack = spot.stacks[parse_seat(row.text("seat"), spot.players)]
    if (own := row.number("stack_bb")) is not None and not math.isclose(own, stack, rel_tol=1e-5):
        raise InputError(f"stack_bb is {own:g} here, and the options give {spot}")


def _warn_of_unused(rules: dict[str, Any], spots: Sequence[Spot]) -> None:
    usual = Spot((1, 1))
    for name, given in rules.items():
        if spots and all(getattr(spot, name) != given for spot in (usual, *spots)):
            warn(f"--{name.replace('_', '-')} has no effect: every row has its own {name}")
