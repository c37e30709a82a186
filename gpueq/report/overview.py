"""A few lines about what was solved."""

import math

from gpueq.cards.range_text import format_range
from gpueq.cards.ranges import Range
from gpueq.pushfold.game.bubble import bubble_of
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.packs.pack import Pack, by_node, spots_of
from gpueq.report.terminal.prizes import bubble_text
from gpueq.text import columns

_GAIN_HEADING = "gain over the equilibrium chart"


def pack_overview(pack: Pack) -> str:
    spots = spots_of(pack)
    worst: dict[tuple[int, str, str], float] = {}
    depths: dict[tuple[int, str, str], list[float]] = {}
    for row in pack.summary.to_pylist():
        kind = row["players"], row["method"], row["backend"]
        mbb = 1000 * (row["exploitability"] or 0) / spots[row["spot"]].big_blind_worth
        worst[kind] = max(worst.get(kind, 0), mbb)
        depths.setdefault(kind, []).append(row["stack_bb"])
    rows = [("players", "method", "backend", "spots", "stacks", "most that a seat can gain")]
    for (players, method, backend), stacks in depths.items():
        span = " to ".join(dict.fromkeys([f"{min(stacks):g}", f"{max(stacks):g}"]))
        gain = f"{worst[players, method, backend]:.3f} mbb a hand"
        rows.append(
            (str(players), method, backend, f"{len(stacks) // players:,}", f"{span} bb", gain)
        )
    return columns(rows, left=3)


def one_spot_overview(pack: Pack) -> str:
    """Each seat's EV, its range first in and against each single all-in, and bubble factors."""
    ((number, spot),) = spots_of(pack).items()
    seats, decisions = pack.summary.to_pylist(), Decisions.of(spot)
    rows: list[tuple[str, ...]]
    rows = [("seat", "stack", "EV in prizes" if spot.payouts else "EV in bb", "can gain, mbb")]
    for row in seats:
        gain = f"{1000 * (row['exploitability'] or 0) / spot.big_blind_worth:.3f}"
        ev = ev_text(row["ev"], row["ev_margin"], spot.big_blind_worth)
        rows.append((row["seat"], f"{row['stack_bb']:g}", ev, gain))
    if seats[0]["gain"] is not None:
        gains = [ev_text(row["gain"], row["gain_margin"], spot.big_blind_worth) for row in seats]
        rows = [(*row, gain) for row, gain in zip(rows, [_GAIN_HEADING, *gains], strict=True)]
    lines = [
        f"{spot}: {method_text(seats[0]['method'], seats[0]['backend'], seats[0]['deals'])}",
        "",
    ]
    lines += [columns(rows), ""]

    frequency = by_node(pack, number)
    shown = [node for node in decisions.nodes if int(decisions.facing[node]).bit_count() <= 1]
    for node in sorted(shown, key=lambda node: decisions.facing[node]):
        hands = Range.from_classes(frequency[node].round(2))
        decision = decision_text(spot.seats[decisions.seat[node]], decisions.facing_text(node))
        lines.append(f"{decision:16} {hands.width:6.1%}  {format_range(hands)}")
    if not len(decisions.nodes):
        lines.append("No seat has a decision: each is all in from posting, or owes nothing.")
    if spot.fold_varies:
        lines += ["", bubble_text(bubble_of(spot), spot.seats)]
    return "\n".join(lines)


def method_text(method: str, backend: str, deals: int) -> str:
    return f"{method}{f', {deals:,} deals' if deals else ''}, on {backend}"


def decision_text(seat: str, facing: str) -> str:
    return f"{seat} v {facing}" if facing else f"{seat} first in"


def ev_text(ev: float, margin: float, big_blind_worth: float) -> str:
    # Payouts given as shares of 1 make a big blind worth very little.
    places = (4 if margin else 6) + max(0, int(-math.log10(big_blind_worth)))
    return f"{ev:+z.{places}f}" + f" ± {margin:.{places}f}" * bool(margin)
