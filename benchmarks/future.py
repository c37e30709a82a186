"""Looking ahead: its times, and a whole tournament beside the published one."""

import time
from collections.abc import Iterator
from dataclasses import replace
from unittest import mock

import numpy as np

import gpueq
from benchmarks.charts import TABLE
from benchmarks.measuring import table
from gpueq.backends.choice import choose_backend
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers import future
from gpueq.preflop.solvers.choice import problem_of, solve_spots, solve_unaudited
from gpueq.preflop.solvers.model import Effort
from gpueq.preflop.solvers.options import SolverOptions
from tests.preflop.simulator import simulate_tournaments

BIG_BLIND, STEP, PRIZES = 600, 300, (50, 30, 20)
STATES = (4500, 4500, 4500), (1500, 9000, 3000), (300, 12300, 900)
TOURNAMENTS = 20_000
ONE_THREAD = {"threads": 1, "backend": "numba"}
# Ganzfried and Sandholm, AAMAS 2008, with equal stacks.
WIDTHS = {"BTN:": 37.6, "SB:": 65.2, "SB:BTN": 8.8, "BB:BTN": 14.5, "BB:SB": 27.3, "BB:BTN,SB": 2.1}


def time_rows() -> Iterator[list[str]]:
    for stacks, hands in ((TABLE, 1), (TABLE[:6], 1), (TABLE[:4], 2), (TABLE[:3], 4)):
        start = time.process_time()
        pack = gpueq.solve(stacks, bb_ante=1, payouts=PRIZES, future_hands=hands, **ONE_THREAD)
        taken, unforeseen = time.process_time() - start, pack.summary["unforeseen"][0].as_py()
        yield ["/".join(map(str, stacks)), str(hands), f"{taken:.1f} s", f"{unforeseen:.2%}"]


def rough_rows() -> Iterator[list[str]]:
    backend = choose_backend("numba", 1)
    for prizes in ((), PRIZES):
        spot = Spot(TABLE, bb_ante=1, payouts=prizes, future_hands=1)
        with mock.patch.object(future, "_UNLIKELY", 0):
            (careful,) = solve_spots([spot], SolverOptions(audit=False), backend)
        same_chart = replace(problem_of(spot, backend), first_guess=careful.frequency)
        (rough,) = solve_unaudited([same_chart], Effort(stages=(), corrects=False), backend)
        moved = (np.abs(rough.edge - careful.edge) / careful.margin)[careful.decisions.free]
        mbb = 1000 * np.abs(rough.ev - careful.ev).max() / spot.big_blind_worth
        shares = (f"{share:.1%}" for share in (moved.mean(), moved.max()))
        yield ["/".join(map(str, prizes)) or "none", *shares, f"{mbb:.2f}"]


class States:
    """A tournament's three-handed states, by their stacks."""

    def __init__(self, result: gpueq.Tournament) -> None:
        rows = result.values.filter(result.values["players"].to_numpy() == 3)
        self.stacks, self.value, self.icm = (
            rows[name].to_numpy().reshape(-1, 3) for name in ("stack", "value", "icm")
        )

    def row(self, stacks: tuple[int, ...]) -> int:
        return int(np.flatnonzero((self.stacks == stacks).all(axis=1))[0])


def published_rows(result: gpueq.Tournament, states: States) -> Iterator[list[str]]:
    error = np.abs(states.value - states.icm)
    worst = np.unravel_index(error.argmax(), error.shape)
    yield ["ICM's mean error", f"{error.mean():.2f}", "0.37"]
    yield ["ICM's worst error", f"{error.max():.2f}", "2.99"]
    yield ["the chips of that seat", f"{states.stacks[worst]:,.0f}", "900"]
    yield ["its value", f"{states.value[worst]:.2f}", "25.86"]
    yield ["its ICM value", f"{states.icm[worst]:.2f}", "28.85"]
    rows = result.pack.strategy_of(states.row(STATES[0]) + 1).to_pylist()
    for decision, theirs in WIDTHS.items():
        own = [row for row in rows if f"{row['seat']}:{row['facing']}" == decision]
        width = sum(row["frequency"] * row["combos"] for row in own) / 1326
        name = decision.replace(":", " v ").removesuffix(" v ")
        yield [f"equal stacks, {name}", f"{width:.1%}", f"{theirs}%"]
    yield ["the most to gain over the tournament", f"{result.exploitability:.3f}", "0.049"]


def approach_rows(states: States) -> Iterator[list[str]]:
    for stacks in STATES:
        row, errors = states.row(stacks), []
        for hands in range(7):
            ahead = {"future_hands": hands or None, "audit": False}
            pack = gpueq.solve(stacks, big_blind=BIG_BLIND, payouts=PRIZES, **ahead)
            values = states.icm[row] + pack.summary["ev"].to_numpy()
            errors.append(np.abs(values - states.value[row]).max())
        icm = np.abs(states.icm[row] - states.value[row]).max()
        yield [_chips(stacks), *(f"{error:.3f}" for error in (icm, *errors))]


def simulated_rows(result: gpueq.Tournament, states: States) -> Iterator[list[str]]:
    for stacks in STATES:
        row, depths = states.row(stacks), [stack / BIG_BLIND for stack in stacks]
        prizes = simulate_tournaments(result.pack, depths, STEP / BIG_BLIND, TOURNAMENTS, 1)
        for seat, (mean, error), value, icm in zip(
            ("BTN", "SB", "BB"), prizes, states.value[row], states.icm[row], strict=True
        ):
            paid = f"{mean:.2f} ± {1.96 * error:.2f}"
            yield [_chips(stacks), seat, paid, f"{value:.2f}", f"{icm:.2f}"]


def _chips(stacks: tuple[int, ...]) -> str:
    return " / ".join(f"{stack:,}" for stack in stacks)


def report() -> list[str]:
    gpueq.solve([3, 4, 5], payouts=PRIZES, future_hands=1, **ONE_THREAD)  # to compile
    times = table(["Stacks, bb", "Future hands", "CPU time", "Unforeseen"], time_rows())
    start = time.process_time()
    result = gpueq.tournament(
        chips=13_500, big_blind=BIG_BLIND, step=STEP, payouts=PRIZES, **ONE_THREAD
    )
    taken, states = time.process_time() - start, States(result)
    heads_up = result.values.filter(result.values["players"].to_numpy() == 2)
    heads_up_error = np.abs(heads_up["value"].to_numpy() - heads_up["icm"].to_numpy()).max()
    return [
        "## Future hands",
        "One thread, with a big-blind ante and prizes of 50/30/20, certified to 1 mbb.",
        times,
        "Unlikely future hands are solved roughly. At the nine-handed table above, this is how far "
        "that moves each hand's edge, as a share of its margin, and the most that it moves a "
        "seat's EV. The chart is the one found with every future hand solved with care.",
        table(["Prizes", "Mean move", "Largest move", "A seat's EV, mbb"], rough_rows()),
        "## Ganzfried and Sandholm's tournament",
        f"13,500 chips in steps of 300, blinds 300/600, prizes 50/30/20. Its {len(states.stacks)} "
        f"three-handed states, and the heads-up ones, settled in {result.passes} passes. "
        f"With every state certified, that took {taken:.0f} CPU s on one thread. Their figures are "
        "from accounts of their paper (AAMAS 2008).",
        table(["Figure", "gpueq", "Theirs"], published_rows(result, states)),
        "They take ICM once two players are left. gpueq plays those hands too, which moves a "
        f"heads-up value by up to {heads_up_error:.3f}. Their charts also leave more to gain, so "
        "their values, and the hands near indifference, need not match to the last digit.",
        "## Future hands against the whole tournament",
        "The largest error of a seat's value, for ICM alone and then for each `--future-hands`. "
        "With 0, this hand is played and the next is not.",
        table(["Chips", "ICM", *map(str, range(7))], approach_rows(states)),
        "## Simulated tournaments",
        f"The tests' naive table deals {TOURNAMENTS:,} tournaments from each state to their "
        "end, by the pack's charts.",
        table(["Chips", "Seat", "Mean prize", "Value", "ICM"], simulated_rows(result, states)),
    ]
