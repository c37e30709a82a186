"""The two tables of a chart pack, and a solution as their rows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from gpueq.arrays import Floats
from gpueq.cards.combos import CLASS_NAMES, CLASS_SIZE, CLASSES
from gpueq.preflop.game.chart import Chart, two_actions
from gpueq.preflop.game.decisions import decisions_of, names_in
from gpueq.preflop.game.rules import LATER_RULES, SPOT_RULES, Kind, rules_of
from gpueq.preflop.game.spot import Spot

if TYPE_CHECKING:  # Reading a pack loads no solver.
    from gpueq.preflop.solvers.exploits import Exploits
    from gpueq.preflop.solvers.solution import Solution

_INTEGER, _NUMBER, _TEXT = pa.int32(), pa.float64(), pa.string()
RULE_TYPES = {
    Kind.NUMBER: _NUMBER,
    Kind.WHOLE: _INTEGER,
    Kind.FLAG: pa.bool_(),
    Kind.CHOICE: _TEXT,
    Kind.TEXT: _TEXT,
    Kind.LIST: pa.list_(_NUMBER),
}
# Each format's columns keep their places, and a later format's come after them.
THIRD_RULES = ("calls", "others")
SECOND_RULES = tuple(name for name in LATER_RULES if name not in THIRD_RULES)
FIGURES = ("frequency", "ev_all_in", "ev_fold", "margin")
GAINS = ("gain", "gain_margin")  # null in a spot without locks or scales
REMARKS = ("contradictions", "idle_scales", "shoves_if_looser")  # null before format 3
_SEAT = [
    ("players", _INTEGER),
    ("seat", _TEXT),
    ("behind", _INTEGER),
    ("stack_bb", _NUMBER),
    ("ante_bb", _NUMBER),
    ("bb_ante_bb", _NUMBER),
]
SUMMARY = pa.schema(
    [
        ("spot", _INTEGER),
        ("name", _TEXT),
        *_SEAT,
        ("small_blind_bb", _NUMBER),
        ("ante_first", pa.bool_()),
        ("payouts", pa.list_(_NUMBER)),
        ("max_all_ins", _INTEGER),
        ("ev", _NUMBER),
        ("ev_margin", _NUMBER),
        ("exploitability", _NUMBER),
        ("exploitability_low", _NUMBER),
        ("method", _TEXT),
        ("backend", _TEXT),
        ("deals", pa.int64()),
        ("converged", pa.bool_()),
        *((name, RULE_TYPES[SPOT_RULES[name].kind]) for name in SECOND_RULES),
        *((name, _NUMBER) for name in GAINS),
        ("solver", _TEXT),
        ("unforeseen", _NUMBER),
        *((name, RULE_TYPES[SPOT_RULES[name].kind]) for name in THIRD_RULES),
        ("contradictions", _INTEGER),
        ("idle_scales", _INTEGER),
        ("shoves_if_looser", _NUMBER),
    ]
)
STRATEGY = pa.schema(
    [
        ("spot", _INTEGER),
        *_SEAT,
        ("facing", _TEXT),
        ("hand", _TEXT),
        ("combos", _INTEGER),
        ("frequency", _NUMBER),
        ("ev_all_in", _NUMBER),
        ("ev_fold", _NUMBER),
        ("margin", _NUMBER),
        ("reach", _NUMBER),
        ("deals", pa.int64()),
        ("locked", pa.bool_()),
        ("off_path", pa.bool_()),
    ]
)
CONVENTIONS = {
    "stacks": "in big blinds, before blinds and antes are posted",
    "actions": "fold or all in; with calls = auto, a seat of over 20 bb only matches an all-in "
    "that takes at most a third of its stack, and then matches any later one",
    "others": "the stack of every seat but the one whose chart the spot was solved for",
    "ev": "a seat's net result from before posting: in big blinds, or with payouts the change in "
    "Malmuth-Harville prize equity; bounties count in the same unit, and rake is taken off",
    "field": "the stacks at the other tables, in big blinds; or players_left and average_stack, "
    "for all the tables, with the other stacks spread log-normally",
    "bounties": "the whole bounty on each head; bounty_cash of it is paid at a knockout, and each "
    "stack is worth its share of the chips times all the bounties still on living heads",
    "rake": "the share taken from the called part of a pot that is shown down, up to rake_cap big "
    "blinds",
    "future_hands": "a result is worth the equilibrium of so many more hands, or with -1 of the "
    "rest of the tournament; exploitability and margins cover this hand, given those values",
    "exploitability": "the most a seat gains per hand dealt by changing its own unlocked play",
    "gain": "with locks or scales, a seat's EV less what it would have if it alone played the "
    "equilibrium chart",
    "contradictions": "the seat's cells whose edge is beyond their margin, and that ever take the "
    "worse action",
    "shoves_if_looser": "with payouts, the share of hands that would gain by shoving first in if "
    "each seat behind called 5 points of all hands more",
    "margin": "half-width of a 95% interval, for the deals' noise or the model's error; 0 if exact",
    "bb_ante": "dead money in the main pot; a short big blind posts the blind first, unless "
    "ante_first",
}


def solution_rows(
    solution: "Solution", exploits: "Exploits", number: int, backend: str, tolerance_mbb: float
) -> tuple[pa.Table, pa.Table]:
    """The summary and the strategy of one spot."""
    decisions, spot = solution.decisions, solution.spot
    high, low = solution.exploitability(decisions.free)
    whole_spot = {
        "method": solution.method,
        "backend": backend,
        "deals": solution.spot_deals,
        "converged": None if solution.to_gain is None else solution.worst_mbb <= tolerance_mbb,
        "solver": solution.solver,
        "unforeseen": solution.unforeseen,
    }
    by_seat = seat_columns(spot, number, whole_spot)
    by_seat |= {"ev": solution.ev + 0.0, "ev_margin": solution.ev_margin}
    by_seat |= {name: numbers(figures) for name, figures in exploits._asdict().items()}
    by_seat |= {"contradictions": decisions.by_seat(solution.contradictions)}
    by_seat |= {"exploitability": numbers(high), "exploitability_low": numbers(low)}
    summary = pa.table(by_seat, SUMMARY)

    nodes = decisions.nodes
    rows, reach = len(nodes) * CLASSES, solution.reach[nodes]
    by_decision = {
        "stack_bb": np.array(spot.stacks)[decisions.seat[nodes]],
        "reach": reach,
        "deals": solution.deals[nodes],
        "locked": ~decisions.free[nodes],
        "off_path": reach == 0,
    }
    columns = {name: values.repeat(CLASSES) for name, values in by_decision.items()}
    for name in ("spot", "players", "ante_bb", "bb_ante_bb"):
        columns[name] = _repeated(summary[name][0], rows)
    seats, faced = (tuple(part[nodes].tolist()) for part in (decisions.seat, decisions.facing))
    columns |= _labels(spot.seats, seats, faced)
    for name in FIGURES:
        columns[name] = numbers(getattr(solution, name)[nodes].ravel())
    return summary, pa.table(columns, STRATEGY)


def seat_columns(spot: Spot, number: int, whole_spot: dict[str, Any]) -> dict[str, Any]:
    """The summary's columns that describe a spot, and others that are the same for every seat."""
    rules = {SPOT_RULES[name].column or name: value for name, value in rules_of(spot).items()}
    cells = {"spot": number, "name": "", "players": spot.players} | rules | whole_spot
    seats = {"seat": spot.seats, "behind": range(spot.players)[::-1], "stack_bb": spot.stacks}
    return {name: [value] * spot.players for name, value in cells.items()} | seats


def push_fold_charts(rows: pa.Table, spot: Spot) -> list[Chart]:
    """From one spot's rows of the strategy, in order."""
    cells = (rows[name].to_numpy().reshape(-1, CLASSES) for name in FIGURES)
    figures = two_actions(*cells).swapaxes(1, 2)
    facts = (rows[name].to_numpy()[::CLASSES].tolist() for name in ("reach", "deals", "locked"))
    return list(map(Chart, decisions_of(spot), *figures, *facts))


@lru_cache(maxsize=4)
def _labels(
    names: tuple[str, ...], seats: tuple[int, ...], faced: tuple[int, ...]
) -> dict[str, pa.Array]:
    """The columns that say which decision and hand a row is for. Most depths of a table share them.

    Each decision has a seat, and the mask of the all-ins that it faces.
    """
    decision, hand = np.divmod(np.arange(len(seats) * CLASSES), CLASSES)
    seat = np.array(seats, int)[decision]
    return {
        "seat": pa.array(names, _TEXT).take(seat),
        "behind": pa.array(len(names) - 1 - seat, _INTEGER),
        "facing": pa.array([",".join(names_in(mask, names)) for mask in faced], _TEXT).take(
            decision
        ),
        "hand": pa.array(CLASS_NAMES).take(hand),
        "combos": pa.array(CLASS_SIZE[hand], _INTEGER),
    }


@lru_cache(maxsize=16)
def _repeated(cell: pa.Scalar, rows: int) -> pa.Array:
    """Most depths of a table share these too."""
    return pa.repeat(cell, rows)


def numbers(values: Floats) -> pa.Array:
    """With null for NaN, and without negative zeros."""
    missing = np.isnan(values)
    return pa.array(values + 0.0, mask=missing if missing.any() else None)


def numbered(table: pa.Table, first: int, spots: Sequence[Spot]) -> pa.Table:
    """Rows whose spots count from 0, with their place in a pack and their names."""
    own = table["spot"].to_numpy()
    table = table.set_column(0, table.field(0), pa.array(own + first, _INTEGER))
    if "name" in table.column_names:
        names = pa.array([spot.name for spot in spots], _TEXT).take(own)
        table = table.set_column(1, table.field(1), names)
    return table
