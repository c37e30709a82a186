"""The audit: what each seat of a chart earns, and what it could gain, on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.contract import DEFAULT_SEED, Backend
from gpueq.cards.combos import CLASS_NAMES
from gpueq.errors import InputError
from gpueq.files.frames import TableSource
from gpueq.lists import Numbers, read_list
from gpueq.numbers import as_whole
from gpueq.pushfold.audit.range_rows import read_chart
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.request import read_rules, takes_rules
from gpueq.pushfold.game.rules import Rules
from gpueq.pushfold.game.spot import Spot, spots_called
from gpueq.pushfold.packs.pack import Pack, by_node, read_pack, spots_of
from gpueq.pushfold.solvers.choice import measure_chart, solve_spots
from gpueq.pushfold.solvers.options import SolverOptions
from gpueq.pushfold.solvers.sampled import FIRST_DEALS, solving_cost
from gpueq.pushfold.solvers.solution import Solution
from gpueq.runs.shards import Shard, run_shards
from gpueq.runs.workers import Workers

MISTAKES_LISTED = 10
_FEWEST_DEALS = 1000
_TOO_SMALL_TO_LIST = 1e-7  # big blinds a hand


@dataclass(frozen=True)
class SeatAudit:
    """Per hand dealt, in big blinds or in the payouts' unit."""

    seat: str
    ev: float
    ev_margin: float
    exploitability: float
    exploitability_low: float
    # With `pure`: how much the rounding adds to the exploitability, on the same deals.
    rounding_cost: float | None


@dataclass(frozen=True)
class Mistake:
    seat: str
    facing: str
    hand: str
    frequency: float
    edge: float  # what going all in gains over folding
    margin: float
    cost: float  # per hand dealt


@dataclass(frozen=True)
class SpotAudit:
    spot: int
    name: str
    description: str
    big_blind_worth: float  # in the EVs' unit: all that is still at stake, over all the chips
    method: str
    backend: str
    deals: int
    solved_decisions: int  # those that a chart left out
    seats: tuple[SeatAudit, ...]
    mistakes: tuple[Mistake, ...]  # the costliest that lie outside their margins


@dataclass(frozen=True)
class Audit:
    spots: tuple[SpotAudit, ...]


@takes_rules
def audit(
    chart: Pack | TableSource,
    *,
    stacks: Numbers = (),
    spots: int | str | Sequence[int | str] | None = None,
    pure: bool = False,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    backend: str = "auto",
    threads: int | None = None,
    progress: bool = False,
    **rules: Unpack[Rules],
) -> Audit:
    """Audit a pack, a pack's folder, or a table with the columns `seat`, `facing` and `range`.

    A table's spot comes from `stacks` and the rules, and decisions that it leaves out are
    solved. `spots` picks spots by number or name. `pure` rounds mixed hands first. `deals`
    defaults to twice what a spot was solved on.
    """
    stacks, seed = read_list(stacks, "stacks"), as_whole(seed, "seed")
    if deals is not None and (deals := as_whole(deals, "deals")) < _FEWEST_DEALS:
        raise InputError(f"an audit needs {_FEWEST_DEALS:,} deals or more, not {deals}")
    given = read_rules(rules)
    pack, solved_on = None, {}
    if isinstance(chart, Pack) or (isinstance(chart, str | PathLike) and Path(chart).is_dir()):
        if stacks or given:
            raise InputError("a pack knows its spots: leave out the stacks, antes and other rules")
        pack = chart if isinstance(chart, Pack) else read_pack(chart)
        numbered = spots_of(pack)
        solved_on = dict(
            zip(*pack.summary.select(["spot", "deals"]).to_pydict().values(), strict=True)
        )
    else:
        numbered = read_chart(chart, stacks, given)

    wanted = [] if spots is None else np.ravel(np.array(spots, object)).tolist()
    chosen = {n: numbered[n] for each in wanted for n in spots_called(numbered, each)} or numbered
    sizes = {n: deals or 2 * max(FIRST_DEALS, solved_on.get(n, 0)) for n in chosen}
    costs = {
        n: solving_cost(spot, sizes[n]) * (spot.players > 2) + 0.01 for n, spot in chosen.items()
    }
    shards = (
        Shard(
            str(n),
            partial(_audit, n, spot, by_node(pack, n) if pack else None, pure, sizes[n], seed),
            costs[n],
        )
        for n, spot in chosen.items()
    )
    audits: dict[str, SpotAudit] = {}
    label = "auditing" if progress else None
    run_shards(shards, audits.__setitem__, Workers(backend, threads), label, sum(costs.values()))
    return Audit(tuple(audits[str(number)] for number in chosen))


def rounded(frequency: Floats) -> Floats:
    """Mixed hands made pure: a hand that goes all in half the time or more always does."""
    return (frequency >= 0.5).astype(np.float64)


def _audit(
    number: int,
    spot: Spot,
    strategy: Floats | None,
    pure: bool,
    deals: int,
    seed: int,
    backend: Backend,
) -> SpotAudit:
    decisions = Decisions.of(spot)
    left_out = int(decisions.free.sum()) if strategy is None else 0
    if strategy is None:
        strategy = decisions.strategy(0.0)
    if left_out:
        strategy = solve_spots([spot], SolverOptions(seed=seed), backend)[0].frequency

    as_given = measure_chart(spot, strategy, deals, seed, backend)
    solution = measure_chart(spot, rounded(strategy), deals, seed, backend) if pure else as_given
    high, low = solution.exploitability(decisions.decides)
    rise = high - as_given.exploitability(decisions.decides)[0]
    figures = np.array([solution.ev, solution.ev_margin, high, low, rise]).T + 0.0
    seats = [
        SeatAudit(seat, ev, margin, most, least, cost if pure else None)
        for seat, (ev, margin, most, least, cost) in zip(spot.seats, figures.tolist(), strict=True)
    ]
    about = number, spot.name, str(spot), spot.big_blind_worth, solution.method, backend.name
    return SpotAudit(
        *about, deals * (spot.players > 2), left_out, tuple(seats), _mistakes(solution)
    )


def _mistakes(solution: Solution) -> tuple[Mistake, ...]:
    decisions, edge = solution.decisions, solution.ev_all_in - solution.ev_fold
    loss = solution.loss * (decisions.decides[:, None] & (np.abs(edge) > solution.margin))
    costliest = np.unravel_index(np.argsort(-loss, axis=None)[:MISTAKES_LISTED], loss.shape)
    return tuple(
        Mistake(
            decisions.spot.seats[decisions.seat[node]],
            decisions.facing_text(node),
            CLASS_NAMES[hand],
            *(float(x[node, hand]) for x in (solution.frequency, edge, solution.margin, loss)),
        )
        for node, hand in zip(*costliest, strict=True)
        if loss[node, hand] > _TOO_SMALL_TO_LIST * decisions.spot.big_blind_worth
    )
