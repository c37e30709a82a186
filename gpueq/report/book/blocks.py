"""What the book's scripts are told of each table and each spot."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpueq.arrays import Floats
from gpueq.report import captions
from gpueq.report.chart import Chart, Solved, Trim, range_text
from gpueq.report.thresholds import Ladder

Block = dict[str, Any]


def table_entry(table: Sequence[Solved], offset: int) -> Block:
    """What the controls need to know of a table, whose spots' numbers are raised by `offset`."""
    spot = table[0].spot
    return {
        "title": captions.table_title(table),
        "players": spot.players,
        "seats": spot.seats,
        "ante": spot.ante,
        "bbAnte": spot.bb_ante,
        "posts": captions.posts_text(spot),
        "stakes": captions.game_text(spot),
        "spots": [
            {
                "number": offset + solved.number,
                "depth": solved.depth,
                "stacks": solved.spot.stacks,
                "named": bool(solved.spot.name),
                "decides": bool(solved.decisions),
                "title": captions.spot_title(solved),
            }
            for solved in table
        ],
    }


def table_block(table: Sequence[Solved], ladders: Sequence[Ladder], trim: Trim) -> Block:
    decisions = []
    for ladder in ladders:
        decision = ladder.decision._asdict() | {"name": str(ladder.decision)}
        if len(table) > 1:
            decision["ladder"] = _ladder(ladder)
        decisions.append(decision)
    has_locks = any(ladder.spot_has_locks for ladder in ladders)
    return {
        "assumptions": captions.assumptions(table),
        "cautions": captions.cautions(table, trim, has_locks),
        "decisions": decisions,
    }


def spot_block(solved: Solved, charts: Sequence[Chart], trim: Trim, style: str) -> Block:
    posted, live, _ = solved.spot.posts
    has_locks = any(chart.spot_has_locks for chart in charts)
    return {
        "unit": solved.unit,
        "bigBlind": solved.spot.big_blind_worth,
        "decimals": solved.decimals,
        "exact": solved.solver == "exact",
        "allInFromPosting": (posted >= live).tolist(),
        "assumptions": captions.assumptions([solved]),
        "cautions": captions.cautions([solved], trim, has_locks),
        "charts": {str(chart.decision): _chart(chart, style) for chart in charts},
    }


def _ladder(ladder: Ladder) -> Block:
    """Most hands share their threshold with others, so each is written once."""
    hands = ladder.thresholds()
    places = {hand: place for place, hand in enumerate(dict.fromkeys(hands))}
    return {
        "depths": ladder.depths,
        "never": ladder.never,
        "notes": captions.ladder_notes(ladder) + captions.beliefs([ladder]),
        "gapNotes": ladder.gap_notes(hands),
        "hands": [places[hand] for hand in hands],
        "thresholds": [
            [hand.deepest, hand.gaps, ladder.label(hand), ladder.sentence(hand)] for hand in places
        ],
    }


def _chart(chart: Chart, style: str) -> Block:
    decimals = chart.solved.decimals
    return {
        "verb": chart.verb,
        "range": range_text(chart.shown, style),
        "width": captions.width_text(chart),
        "reach": f"{captions.reach_text(chart)}. {captions.decision_evidence(chart)}.",
        "notes": captions.chart_notes(chart) + captions.beliefs([chart]),
        "offPath": chart.off_path,
        "percent": _whole(chart.shown, 2),
        "edge": _whole(chart.edge, decimals),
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
