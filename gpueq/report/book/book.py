"""The chart book: one HTML file that needs nothing else.

Each spot and each table is a block of JSON that the page parses only when it is shown, so a large
book opens at once. All figures and sentences are worked out here; the scripts only draw them.
"""

import html
import json
import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from gpueq.arrays import Floats
from gpueq.cards.combos import CLASS_NAMES
from gpueq.report import captions
from gpueq.report.chart import Chart, Decision, Solved, range_text
from gpueq.report.selection import Selection, tables
from gpueq.report.thresholds import THRESHOLD_KEY, Ladder, extend, in_order
from gpueq.runs.progress import Progress
from gpueq.version import VERSION

MOST_FACED = 2
_SCRIPTS = ("place.js", "grid.js", "book.js")


def write_book(
    selection: Selection, path: Path, style: str, title: str, progress: Progress
) -> None:
    parts = {
        "title": html.escape(title),
        "version": VERSION,
        "style": _source("book.css"),
        "script": "\n".join(map(_source, _SCRIPTS)),
    }
    head, tail = (Template(half).substitute(parts) for half in _source("book.html").split("$data"))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(head)
        index = []
        for number, table in enumerate(tables(selection.spots)):
            ladders: dict[Decision, Ladder] = {}
            for solved in table:
                charts = selection.charts(solved)
                extend(ladders, charts, selection.trim)
                file.write(_block(f"spot-{solved.number}", _spot(selection, solved, charts, style)))
                progress.advance(1)
            ordered = [ladders[decision] for decision in in_order(ladders, table[0])]
            file.write(_block(f"table-{number}", _table(selection, table, ordered)))
            index.append(_entry(table))
        book = {"hands": CLASS_NAMES, "tables": index, "scope": _scope(selection)}
        file.write(_block("book", book | {"thresholdKey": THRESHOLD_KEY, "lock": captions.LOCKED}))
        file.write(tail)


def _entry(table: Sequence[Solved]) -> dict[str, Any]:
    """What the controls need to know of a table."""
    spot = table[0].spot
    return {
        "players": spot.players,
        "seats": spot.seats,
        "ante": spot.ante,
        "bbAnte": spot.bb_ante,
        "rules": ", ".join(captions.rules(spot)) or "no ante",
        "spots": [
            {
                "number": solved.number,
                "depth": solved.depth,
                "named": bool(solved.spot.name),
                "title": captions.spot_title(solved),
            }
            for solved in table
        ],
    }


def _table(
    selection: Selection, table: Sequence[Solved], ladders: Sequence[Ladder]
) -> dict[str, Any]:
    has_locks = any(ladder.spot_has_locks for ladder in ladders)
    return {
        "title": captions.table_title(table),
        "assumptions": captions.assumptions(table),
        "cautions": captions.cautions(table, selection.trim, has_locks),
        "decisions": [
            ladder.decision._asdict()
            | {"name": str(ladder.decision), "verb": ladder.decision.verb}
            | (_thresholds(ladder) if len(table) > 1 else {})
            for ladder in ladders
        ],
    }


def _thresholds(ladder: Ladder) -> dict[str, Any]:
    hands = ladder.thresholds()
    return {
        "locked": ladder.locked,
        "depths": ladder.depths,
        "deepest": [hand.deepest for hand in hands],
        "labels": list(map(ladder.label, hands)),
        "gaps": {
            at: {"places": hand.gaps, "text": ladder.gap_text(hand)}
            for at, hand in enumerate(hands)
            if hand.gaps
        },
    }


def _spot(
    selection: Selection, solved: Solved, charts: Sequence[Chart], style: str
) -> dict[str, Any]:
    # A thousandth of a big blind, or of what one is worth in prizes.
    decimals = max(0, 3 - math.floor(math.log10(solved.spot.big_blind_worth)))
    return {
        "unit": "in prizes" if solved.spot.payouts else "bb",
        "bigBlind": solved.spot.big_blind_worth,
        "decimals": decimals,
        "exact": solved.seats[0]["method"] == "exact",
        "assumptions": captions.assumptions([solved]),
        "cautions": captions.cautions([solved], selection.trim, charts[0].spot_has_locks),
        "charts": {str(chart.decision): _chart(chart, decimals, style) for chart in charts},
    }


def _chart(chart: Chart, decimals: int, style: str) -> dict[str, Any]:
    return {
        "range": range_text(chart.shown, style),
        "width": captions.width_text(chart),
        "reach": captions.reach_text(chart),
        "locked": chart.locked,
        "percent": _whole(chart.shown, 2),
        "allIn": _whole(chart.ev_all_in, decimals),
        "fold": _whole(chart.ev_fold, decimals),
        "margin": _whole(chart.margin, decimals),
        "tooClose": np.flatnonzero(chart.too_close).tolist(),
    }


def _whole(values: Floats, decimals: int) -> list[int | None] | int | None:
    """Figures without their decimal point, and one for all 169 hands where they are the same."""
    whole: list[int | None] = np.rint(np.nan_to_num(values) * 10**decimals).astype(int).tolist()
    for unknown in np.flatnonzero(np.isnan(values)):
        whole[unknown] = None
    return whole if len(set(whole)) > 1 else whole[0]


def _scope(selection: Selection) -> str:
    if selection.facing is not None or all(
        s.spot.players <= MOST_FACED + 1 for s in selection.spots
    ):
        return ""
    return "This book holds first-in, call and overcall decisions, and none facing more all-ins."


def _block(name: str, value: object) -> str:
    # Without a `<`, no text can end the block.
    text = json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json" id="data-{name}">{text}</script>\n'


def _source(name: str) -> str:
    return (files("gpueq.report.book") / name).read_text(encoding="utf-8")
