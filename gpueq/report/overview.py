"""A few lines about a solve or an audit."""

import math

from gpueq.cards.range_text import format_range
from gpueq.cards.ranges import Range
from gpueq.pushfold.audit.audit import Audit, SpotAudit
from gpueq.pushfold.game.bubble import bubble_of
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.packs.pack import Pack, by_node, spots_of
from gpueq.report.captions import short_name
from gpueq.report.terminal.prizes import bubble_text
from gpueq.text import columns, counted

# With more spots than this, an audit gives each one line.
_SPOTS_IN_FULL = 3
_MISTAKES_OVERALL = 10
_GAIN_HEADING = "gain over the equilibrium chart"


def pack_overview(pack: Pack) -> str:
    spots = spots_of(pack)
    worst: dict[tuple[int, str, str], float] = {}
    depths: dict[tuple[int, str, str], list[float]] = {}
    for row in pack.summary.to_pylist():
        kind = row["players"], row["method"], row["backend"]
        mbb = 1000 * row["exploitability"] / spots[row["spot"]].big_blind_worth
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
        gain = f"{1000 * row['exploitability'] / spot.big_blind_worth:.3f}"
        ev = _ev(row["ev"], row["ev_margin"], spot.big_blind_worth)
        rows.append((row["seat"], f"{row['stack_bb']:g}", ev, gain))
    if seats[0]["gain"] is not None:
        gains = [_ev(row["gain"], row["gain_margin"], spot.big_blind_worth) for row in seats]
        rows = [(*row, gain) for row, gain in zip(rows, [_GAIN_HEADING, *gains], strict=True)]
    lines = [f"{spot}: {_how(seats[0]['method'], seats[0]['backend'], seats[0]['deals'])}", ""]
    lines += [columns(rows), ""]

    frequency = by_node(pack, number)
    shown = [node for node in decisions.nodes if int(decisions.facing[node]).bit_count() <= 1]
    for node in sorted(shown, key=lambda node: decisions.facing[node]):
        hands = Range.from_classes(frequency[node].round(2))
        decision = _decision(spot.seats[decisions.seat[node]], decisions.facing_text(node))
        lines.append(f"{decision:16} {hands.width:6.1%}  {format_range(hands)}")
    if not len(decisions.nodes):
        lines.append("No seat has a decision: each is all in from posting, or owes nothing.")
    if spot.fold_varies:
        lines += ["", bubble_text(bubble_of(spot), spot.seats)]
    return "\n".join(lines)


def audit_overview(audit: Audit) -> str:
    if len(audit.spots) <= _SPOTS_IN_FULL:
        parts = [_seats(spot) for spot in audit.spots]
    else:
        parts = [_spots(audit)]
    return "\n\n".join([*_losses(audit), *parts, _mistakes(audit)])


def _losses(audit: Audit) -> list[str]:
    """The figures that a chart's author asks for, if there are any."""
    rows = [("spot", "seat", "against the equilibrium", "against its best exploiter")]
    for spot in audit.spots:
        for seat in spot.seats:
            if seat.loss_to_equilibrium is not None and seat.loss_to_exploiter is not None:
                fair = _loss(seat.loss_to_equilibrium, seat.loss_to_equilibrium_margin, spot)
                worst = _loss(seat.loss_to_exploiter, seat.loss_to_exploiter_margin, spot)
                rows.append((_title(spot), seat.seat, fair, worst))
    if all(cell.startswith("0.0 mbb") for row in rows[1:] for cell in row[2:]):
        return []  # The chart is the equilibrium.
    return [
        f"What the chart loses, beside equilibrium play:\n{columns(rows, left=2)}\n"
        "Below, each seat plays against the rest of the chart, and what was solved to meet it."
    ]


def _loss(loss: float, margin: float | None, spot: SpotAudit) -> str:
    mbb = 1000 / spot.big_blind_worth
    spread = f" ± {margin * mbb:.1f}" if margin else ""
    return f"{loss * mbb:z.1f}{spread} mbb = {loss * mbb / 10:z.2f} bb/100"


def _seats(spot: SpotAudit) -> str:
    pure, mbb = spot.seats[0].rounding_cost is not None, 1000 / spot.big_blind_worth
    rows = [["seat", "EV", "can gain, mbb", "at least", *["from rounding"] * pure]]
    for seat in spot.seats:
        gains = [seat.exploitability, seat.exploitability_low, *[seat.rounding_cost or 0] * pure]
        ev = _ev(seat.ev, seat.ev_margin, spot.big_blind_worth)
        rows.append([seat.seat, ev, *(f"{gain * mbb:z.3f}" for gain in gains)])
    lines = [f"{_title(spot)}: {_how(spot.method, spot.backend, spot.deals)}"]
    if spot.solved_decisions:
        lines.append(
            f"Solved {counted(spot.solved_decisions, 'decision')} that the chart left out."
        )
    return "\n".join([*lines, columns(rows)])


def _spots(audit: Audit) -> str:
    rows = [("spot", "method", "weakest seat", "can gain, mbb", "at least")]
    for spot in audit.spots:
        seat, mbb = (
            max(spot.seats, key=lambda seat: seat.exploitability),
            1000 / spot.big_blind_worth,
        )
        gains = f"{seat.exploitability * mbb:.3f}", f"{seat.exploitability_low * mbb:.3f}"
        rows.append((_title(spot), spot.method, seat.seat, *gains))
    lines = [columns(rows, left=3)]
    costs = [
        (s.rounding_cost or 0) / spot.big_blind_worth for spot in audit.spots for s in spot.seats
    ]
    if audit.spots[0].seats[0].rounding_cost is not None:
        lines.append(
            f"Rounding adds to what a seat can gain at most {1000 * max(costs):.3f} mbb a hand."
        )
    if solved := sum(spot.solved_decisions for spot in audit.spots):
        lines.append(f"Solved {counted(solved, 'decision')} that the chart left out.")
    backends = " and ".join(dict.fromkeys(spot.backend for spot in audit.spots))
    return "\n".join([*lines, f"Run on {backends}. --spot N or --json gives every seat."])


def _mistakes(audit: Audit) -> str:
    costs = [(1000 * m.cost / s.big_blind_worth, s, m) for s in audit.spots for m in s.mistakes]
    if not costs:
        return "No hand is misplayed by more than its margin."
    rows = [("spot", "decision", "hand", "all in", "gain over folding", "cost, mbb")]
    for cost, spot, m in sorted(costs, key=lambda each: -each[0])[:_MISTAKES_OVERALL]:
        played = f"{m.frequency:.0%}", _ev(m.edge, m.margin, spot.big_blind_worth), f"{cost:.3f}"
        rows.append((str(spot.spot), _decision(m.seat, m.facing), m.hand, *played))
    return "The costliest mistakes:\n" + columns(rows, left=3)


def _title(spot: SpotAudit) -> str:
    return f"{spot.spot}. {short_name(spot.name) + ', ' if spot.name else ''}{spot.description}"


def _how(method: str, backend: str, deals: int) -> str:
    return f"{method}{f', {deals:,} deals' if deals else ''}, on {backend}"


def _decision(seat: str, facing: str) -> str:
    return f"{seat} v {facing}" if facing else f"{seat} first in"


def _ev(ev: float, margin: float, big_blind_worth: float) -> str:
    # Payouts given as shares of 1 make a big blind worth very little.
    places = (4 if margin else 6) + max(0, int(-math.log10(big_blind_worth)))
    return f"{ev:+z.{places}f}" + f" ± {margin:.{places}f}" * bool(margin)
