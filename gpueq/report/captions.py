"""The words that go with a chart, the same in the terminal, the book and print."""

from collections.abc import Sequence

from gpueq.pushfold.game.spot import DEEP_STACK_NOTE, Spot
from gpueq.report.chart import Chart, Solved, Trim
from gpueq.text import counted, printable

DEFAULT_TITLE = "Push/fold charts"
LONGEST_TITLE = 100
LOCKED = "Locked: this range was given, not solved."


def short_name(name: str) -> str:
    name = printable(name)
    return name if len(name) <= LONGEST_TITLE else f"{name[: LONGEST_TITLE - 3]}..."


def spot_title(solved: Solved) -> str:
    """Such as `Bubble: 3 players, 10/20/30 bb, payouts 65/35`."""
    name = short_name(solved.spot.name)
    return f"{name}: {solved.spot}" if name else str(solved.spot)


def table_title(table: Sequence[Solved]) -> str:
    """Such as `6 players, 1 to 20 bb, ante 0.125`."""
    if len(table) == 1:
        return spot_title(table[0])
    depths = f"{table[0].depth:g} to {table[-1].depth:g} bb"
    return ", ".join([f"{table[0].spot.players} players", depths, *rules(table[0].spot)])


def rules(spot: Spot) -> list[str]:
    """What sets a spot apart, other than its seats and stacks."""
    return str(spot).split(", ")[2:]


def width_text(chart: Chart) -> str:
    return f"{chart.decision.verb.capitalize()} {chart.width:.1%} of hands"


def reach_text(chart: Chart) -> str:
    if not chart.reach:
        return "Hardly ever comes up" if chart.deals else "Never comes up"
    if chart.reach < 0.001:
        return f"Comes up once in {float(f'{1 / chart.reach:.2g}'):,.0f} deals"
    return f"Comes up in {chart.reach:.1%} of deals"


def assumptions(spots: Sequence[Solved]) -> list[str]:
    """For spots of one table."""
    spot = spots[0].spot
    antes = [f"ante {spot.ante:g}"] * bool(spot.ante)
    order = " (posted first)" if spot.ante_first else ""
    antes += [f"big-blind ante {spot.bb_ante:g}{order}"] * bool(spot.bb_ante)
    posts = ", ".join([f"Blinds {spot.small_blind:g}/1", *(antes or ["no ante"])])
    limit = f", with at most {spot.max_all_ins} all in" if spot.max_all_ins else ""
    prizes = "/".join(f"{prize:.10g}" for prize in spot.payouts)
    value = f"ICM for payouts {prizes}, in their unit" if prizes else "Chip EV, in big blinds"

    first = [solved.seats[0] for solved in spots]
    backends = " and ".join(sorted({row["backend"] for row in first}))
    deals = min(row["deals"] for row in first)
    method = "Exact" if first[0]["method"] == "exact" else f"Sampled, {deals:,} deals"
    method += " or more a depth" * bool(deals and len(spots) > 1)
    gain = max(solved.exploitability_mbb for solved in spots)
    return [
        f"{posts}; stacks are counted before posting.",
        f"Each seat folds or goes all in{limit}. {value}.",
        f"{method}, on {backends}. Exploitability: at most {gain:.3f} mbb a hand.",
    ]


def cautions(spots: Sequence[Solved], trim: Trim, has_locks: bool) -> list[str]:
    """What a reader must know before playing these spots' charts."""
    notes = []
    if missed := [solved for solved in spots if not solved.converged]:
        where = "" if len(spots) == 1 else f" at {counted(len(missed), 'depth')} of {len(spots)}"
        notes.append(f"Not converged{where}: the solver stopped short of its tolerance.")
    if has_locks:
        notes.append("The spot has locked ranges. Exploitability counts only the other decisions.")
    if trim.min_edge is not None:
        unit = "in prizes" if spots[0].spot.payouts else "bb"
        notes.append(
            f"Only hands that gain {trim.min_edge:g} {unit} or more over folding are kept."
        )
    if trim.pure:
        notes.append("Mixed hands are rounded to the nearer action.")
    if trim != Trim():
        notes[-1] += " EVs and exploitability are those of the full solution."
    if any(solved.spot.is_deep for solved in spots):
        notes.append(DEEP_STACK_NOTE)
    return notes
