"""A chart as a table with a row for each decision, and its range as text."""

import math
from collections.abc import Sequence
from typing import Any

from gpueq.errors import InputError
from gpueq.files.frames import TableSource
from gpueq.files.reader import Row, open_table
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.locks import lock_for, read_frequencies, with_locks
from gpueq.pushfold.game.request import make_spot, overruled
from gpueq.pushfold.game.seats import parse_seat
from gpueq.pushfold.game.spot import Lock, Spot
from gpueq.pushfold.packs.spots_file import SPOT_COLUMNS, SpotRows

MOST_CHART_ROWS = 1_000_000
# An export describes its rows with these too. They follow from the other columns.
_DESCRIBING = ("spot", "players", "stack_bb", "width", "reach")


def read_chart(
    path: TableSource, stacks: Sequence[float], rules: dict[str, Any]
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
        make_spot(stacks, overruled(rules, {}))  # A bad option is no fault of the first row.
    reader = SpotRows(path, rules)
    charts: dict[tuple[str, Spot], tuple[Decisions, list[Lock]]] = {}
    for row in table.rows(most=MOST_CHART_ROWS):
        with row.blamed():
            spot = reader.spot(row, stacks)
            if stacks:
                _check_description(row, spot)
            key = row.text("spot"), spot
            if key not in charts:
                charts[key] = Decisions.of(spot), []
            decisions, locks = charts[key]
            frequencies = read_frequencies(row.range_text("range"))
            locks.append(lock_for(decisions, row.text("seat"), row.text("facing"), frequencies))
    spots = [with_locks(decisions.spot, locks) for decisions, locks in charts.values()]
    reader.warn_of_unused()
    own = [int(label) for label, _ in charts if label.isdecimal() and len(label) < 10]
    numbers = own if len(set(own)) == len(spots) else range(1, len(spots) + 1)
    return dict(zip(numbers, spots, strict=True))


def _check_description(row: Row, spot: Spot) -> None:
    """A chart that says what it was made for is not audited as another spot's."""
    if (players := row.number("players")) not in (None, spot.players):
        raise InputError(f"players is {players:g} here, and the options give {spot}")
    stack = spot.stacks[parse_seat(row.text("seat"), spot.players)]
    if (own := row.number("stack_bb")) is not None and not math.isclose(own, stack, rel_tol=1e-5):
        raise InputError(f"stack_bb is {own:g} here, and the options give {spot}")
