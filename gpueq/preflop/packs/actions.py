"""A strategy in its long form, with a row for each class and action, as packs with raises have."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from gpueq.arrays import Floats, Ints
from gpueq.cards.combos import CLASS_NAMES, CLASS_SIZE, CLASSES
from gpueq.preflop.game.chart import Chart, Decision
from gpueq.preflop.game.decisions import decisions_of
from gpueq.preflop.game.rules import RAISE_RULES, raise_rules_of
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.game.tree import tree_of
from gpueq.preflop.packs import rows

if TYPE_CHECKING:
    from gpueq.preflop.solvers.tree_solution import TreeSolution

_NUMBER, _TEXT = pa.float64(), pa.string()
SUMMARY_WITH_RAISES = pa.schema(
    [
        *rows.SUMMARY,
        *((name, rows.RULE_TYPES[rule.kind]) for name, rule in RAISE_RULES.items()),
        ("model_exploitability", _NUMBER),
        ("unsettled", pa.int32()),
    ]
)
_FIGURES = {"frequency": "frequencies", "ev": "evs", "margin": "margins"}  # a chart's, by column
ACTIONS = pa.schema(
    [
        *list(rows.STRATEGY)[: rows.STRATEGY.get_field_index("frequency")],
        ("action", _TEXT),
        *((name, _NUMBER) for name in ("to_bb", *_FIGURES, "reach")),
        ("locked", pa.bool_()),
        ("off_path", pa.bool_()),
    ]
)
CONVENTIONS_WITH_RAISES = rows.CONVENTIONS | {
    "actions": "fold, check, call, raise or all_in; a call is all_in if it takes the seat's last "
    "chip, or no other seat still in has chips behind; to_bb is the seat's whole bet, "
    "without antes",
    "facing": "the earlier actions but the folds: BTN is all in, BTN:2 a raise to 2, and "
    "SB:call a call or a limp",
    "frequency": "given that the class comes to the decision",
    "exploitability": "the most a seat gains per hand dealt by changing its own unlocked play "
    "before the flop, on real deals; what playing a flop adds to checking down is taken as given",
    "model_exploitability": "the same in the solver's model, without real deals",
    "margin": "of an action's EV less the best other action's, for the model's error",
    "unsettled": "the seat's cells whose margin was widened, since the chart still mixes actions "
    "whose EVs are further apart than the model's error",
    "rake": "the share taken from the called part of a pot that sees a flop, up to rake_cap",
}


def tree_rows(
    solution: "TreeSolution", backend: str, tolerance_mbb: float
) -> tuple[pa.Table, pa.Table]:
    """The summary and the strategy of one spot with raises."""
    spot, to_gain = solution.spot, solution.to_gain
    worst_mbb = None if to_gain is None else 1000 * to_gain.max() / spot.big_blind_worth
    whole_spot: dict[str, Any] = raise_rules_of(spot) | {
        "method": "modelled" if to_gain is None else "sampled",
        "backend": backend,
        "deals": solution.spot_deals,
        "converged": None if worst_mbb is None else bool(worst_mbb <= tolerance_mbb),
        "solver": "tree",
        "contradictions": 0,  # They are among the unsettled cells.
    }
    figures = {
        "ev": solution.ev,
        "ev_margin": solution.ev_margin,
        "gain": solution.gain,
        "gain_margin": solution.ev_margin + 0 * solution.gain,
        "model_exploitability": solution.model_exploitability.astype(float),
    }
    if to_gain is not None:
        figures |= {"exploitability": to_gain[0], "exploitability_low": to_gain[1]}
    by_seat = rows.seat_columns(spot, 0, whole_spot) | {"unsettled": solution.unsettled}
    by_seat |= {name: rows.numbers(each) for name, each in figures.items()}
    return _summary(by_seat, spot.players), action_rows(spot, 0, solution.charts)


def lengthened(
    summary: pa.Table, strategy: pa.Table, spots: Sequence[Spot]
) -> tuple[pa.Table, pa.Table]:
    """The shard of some push/fold spots, for a pack in which others have raises."""
    numbers = strategy["spot"].to_numpy()
    actions = [
        action_rows(spot, number, rows.push_fold_charts(strategy.filter(numbers == number), spot))
        for number, spot in enumerate(spots)
    ]
    columns = dict(zip(summary.column_names, summary.columns, strict=True))
    return _summary(columns, len(summary)), pa.concat_tables(actions)


def _summary(columns: dict[str, Any], seats: int) -> pa.Table:
    nulls = {field.name: pa.nulls(seats, field.type) for field in SUMMARY_WITH_RAISES}
    return pa.table(nulls | columns, SUMMARY_WITH_RAISES)


def row_layout(decisions: Sequence[Decision]) -> tuple[Ints, Ints, Ints]:
    """For each row: its decision, its hand, and its action among those of all the decisions."""
    plays = np.array([len(each.plays) for each in decisions], int)
    first = np.cumsum(plays) - plays
    decision = np.repeat(np.arange(len(plays)), plays * CLASSES)
    hand, play = np.divmod(np.arange(len(decision)) - CLASSES * first[decision], plays[decision])
    return decision, hand, first[decision] + play


def action_rows(spot: Spot, number: int, charts: Sequence[Chart]) -> pa.Table:
    """By decision, then by hand in grid order, then from the smallest bet to the largest."""
    if not charts:
        return ACTIONS.empty_table()
    decisions = [chart.decision for chart in charts]
    decision, hand, action = row_layout(decisions)
    seats = [spot.seats.index(each.seat) for each in decisions]
    plays = [play for each in decisions for play in each.plays]
    of_spot = {"spot": number, "players": spot.players}
    of_spot_too = {"ante_bb": spot.ante, "bb_ante_bb": spot.bb_ante}
    by_decision: dict[str, list[Any]] = {
        **{name: [value] * len(charts) for name, value in (of_spot | of_spot_too).items()},
        "seat": [each.seat for each in decisions],
        "behind": [spot.players - 1 - seat for seat in seats],
        "stack_bb": [spot.stacks[seat] for seat in seats],
        "facing": [each.facing_text for each in decisions],
        "reach": [chart.reach for chart in charts],
        "locked": [chart.locked for chart in charts],
        "off_path": [chart.off_path for chart in charts],
    }
    by_hand: dict[str, Any] = {"hand": CLASS_NAMES, "combos": CLASS_SIZE}
    by_action = {"action": [p.action.value for p in plays], "to_bb": [p.to_bb for p in plays]}
    columns = {
        name: pa.array(values, ACTIONS.field(name).type).take(places)
        for places, part in ((decision, by_decision), (hand, by_hand), (action, by_action))
        for name, values in part.items()
    }
    for column, name in _FIGURES.items():
        cells = np.concatenate([getattr(chart, name).T.ravel() for chart in charts], dtype=float)
        columns[column] = rows.numbers(cells)
    return pa.table(columns, ACTIONS)


def holdings_of(spot: Spot, frequencies: Sequence[Floats]) -> Floats:
    """[decisions, 169]: `Chart.holding`, from the frequencies of all of a spot's charts."""
    if spot.raises:
        return tree_of(spot).holdings(frequencies)
    return np.ones((len(frequencies), CLASSES))


def charts_in(actions: pa.Table, spot: Spot) -> list[Chart]:
    """The reverse, from one spot's rows in order."""
    decisions = decisions_of(spot)
    starts = CLASSES * np.cumsum([0, *(len(each.plays) for each in decisions)])
    frequencies, evs, margins = (
        [
            part.reshape(CLASSES, -1).T
            for part in np.split(actions[name].to_numpy(), starts[1:])[:-1]
        ]
        for name in _FIGURES
    )
    reach, locked = (actions[name].take(starts[:-1]).to_pylist() for name in ("reach", "locked"))
    holdings = holdings_of(spot, frequencies)
    return [
        Chart(decision, frequencies[n], evs[n], margins[n], reach[n], 0, locked[n], holding=held)
        for n, (decision, held) in enumerate(zip(decisions, holdings, strict=True))
    ]
