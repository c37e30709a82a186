"""Writes the chart book: one HTML file that needs nothing else.

Each spot and each table is a block of JSON that the page parses only when it is shown, so a large
book opens at once. A chart's figures and sentences are worked out here, and the scripts draw them.
"""

import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from gpueq.cards.combos import CLASS_NAMES
from gpueq.report import captions
from gpueq.report.book.blocks import spot_block, table_block, table_entry
from gpueq.report.chart import Decision
from gpueq.report.selection import Selection, tables
from gpueq.report.thresholds import THRESHOLD_KEY, Ladder, extend, in_order
from gpueq.runs.progress import Progress
from gpueq.version import VERSION

MOST_FACED = 2
_STYLES = ("book.css", "grid.css", "practice.css")
# Each uses those before it.
_SCRIPTS = (
    *("basics.js", "place.js", "looks.js", "grid.js", "controls.js", "compare.js", "chart.js"),
    *("dealer.js", "practice.js", "book.js"),
)


def write_book(
    selections: Sequence[Selection], path: Path, style: str, title: str, progress: Progress
) -> None:
    """A selection from each pack. A later pack's spots are numbered on from the one before."""
    parts = {
        "title": html.escape(title),
        "version": VERSION,
        "style": "\n".join(map(_source, _STYLES)),
        "script": "\n".join(map(_source, _SCRIPTS)),
    }
    head, tail = (Template(half).substitute(parts) for half in _source("book.html").split("$data"))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(head)
        index: list[object] = []
        offset = 0
        for selection in selections:
            for table in tables(selection.listed):
                ladders: dict[Decision, Ladder] = {}
                for solved in table:
                    charts = selection.charts(solved)
                    extend(ladders, charts)
                    block = spot_block(solved, charts, selection.trim, style)
                    file.write(_script(f"spot-{offset + solved.number}", block))
                    progress.advance(1)
                ordered = [ladders[decision] for decision in in_order(ladders, table[0])]
                block = table_block(table, ordered, selection.trim)
                file.write(_script(f"table-{len(index)}", block))
                index.append(table_entry(table, offset))
            offset += selection.pack.summary["spot"][-1].as_py()
        book = {
            # Browsers share one store among local files, so practice history is kept by this.
            "id": hashlib.sha256(json.dumps(index).encode()).hexdigest()[:16],
            "hands": CLASS_NAMES,
            "tables": index,
            "scope": _scope(selections),
            "thresholdKey": THRESHOLD_KEY,
            "noDecision": captions.NO_DECISION,
        }
        file.write(_script("book", book))
        file.write(tail)


def _scope(selections: Sequence[Selection]) -> str:
    most_players = max(solved.spot.players for each in selections for solved in each.spots)
    if selections[0].facing is not None or most_players <= MOST_FACED + 1:
        return ""
    return "This book holds first-in, call and overcall decisions, and none facing more all-ins."


def _script(name: str, value: object) -> str:
    # Without a `<`, no text can end the block.
    text = json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json" id="data-{name}">{text}</script>\n'


def _source(name: str) -> str:
    return (files("gpueq.report.book") / name).read_text(encoding="utf-8")
