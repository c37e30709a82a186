"""The answer of `advise`, in a few lines."""

from gpueq.calculators.advise import ALL_IN, Advice
from gpueq.pushfold.game.spot import Spot
from gpueq.report.chart import ev_decimals
from gpueq.text import columns


def advice_text(advice: Advice, spot: Spot) -> str:
    verdict = "all in" if advice.action == ALL_IN else "fold"
    if 0 < round(advice.frequency, 2) < 1:
        verdict += f" (the chart goes all in {advice.frequency:.0%} of the time)"
    heading = f"{advice.hand}: {verdict}"
    if advice.ev_all_in is None or advice.ev_fold is None or advice.margin is None:
        return f"{heading}\nToo few deals reach this decision to give its EVs."

    places, edge = ev_decimals(spot.big_blind_worth), advice.ev_all_in - advice.ev_fold
    remark = f"± {advice.margin:,.{places}f}" if advice.margin else ""
    if round(abs(edge), places) <= advice.margin:
        remark = f"{remark}, too close to call".removeprefix(", ")
    rows = [
        ("EV all in", f"{advice.ev_all_in:+z,.{places}f}", "in " + advice.unit),
        ("EV folding", f"{advice.ev_fold:+z,.{places}f}", ""),
        ("difference", f"{edge:+z,.{places}f}", remark),
    ]
    return f"{heading}\n{columns(rows, left=(0, 2))}"
