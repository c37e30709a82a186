"""A picture of a call's EV against its equity."""

import os
from pathlib import Path

from gpueq.calculators.odds import PotOdds
from gpueq.errors import GpueqError, InputError
from gpueq.files.atomic import atomic_write

_FORMATS = ("png", "svg", "pdf")
_BLUE, _ORANGE = "#005faf", "#ffaf00"


def plot_odds(odds: PotOdds, path: str | os.PathLike[str]) -> None:
    """Draw the EV of calling at every equity to a .png, .svg or .pdf file. Needs Matplotlib."""
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"a plot's name ends in .png, .svg or .pdf, and {path.name!r} does not")
    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter
    except ImportError:
        raise GpueqError("plots need Matplotlib: pip install matplotlib") from None

    figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    needed, worst, best = odds.equity_needed, -odds.call, odds.pot + odds.call
    axes.fill_between([0, needed], [worst, 0], color=_ORANGE, alpha=0.35, label="folding is better")
    axes.fill_between([needed, 1], [0, best], color=_BLUE, alpha=0.2, label="calling is better")
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.plot([0, 1], [worst, best], color=_BLUE)
    axes.plot(needed, 0, "o", color="black", markerfacecolor="white", label=f"needs {needed:.2%}")
    if odds.equity is not None and odds.ev is not None:
        label = f"has {odds.equity:.2%}: EV {odds.ev:+,.2f}"
        axes.plot(odds.equity, odds.ev, "D", color="black", clip_on=False, label=label)
    axes.set(xlim=(0, 1), xlabel="Equity", ylabel="EV of calling, with no more betting")
    axes.set_title(f"Calling {odds.call:,.10g} to win {best:,.10g}")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False)
    with atomic_write(path) as draft:
        figure.savefig(draft, format=kind)
