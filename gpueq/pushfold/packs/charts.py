"""`charts` and `solve`: from a request to its spots, and on to a pack."""

from collections.abc import Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.errors import InputError
from gpueq.files.frames import TableSource
from gpueq.lists import Numbers, Series, as_items, read_list, read_series
from gpueq.numbers import as_flag, as_number, as_whole
from gpueq.pushfold.game.locks import apply_locks
from gpueq.pushfold.game.seats import seat_names
from gpueq.pushfold.game.spot import LARGEST_STACK, Spot
from gpueq.pushfold.packs.chart_run import ChartRun, check_spot_count
from gpueq.pushfold.packs.pack import Pack
from gpueq.pushfold.packs.spots_file import read_spots
from gpueq.pushfold.solvers.options import MAX_DEALS, SolverOptions
from gpueq.runs.workers import Workers


def charts(
    players: Series | None = None,
    stacks: Series | None = None,
    *,
    ante: Series = 0,
    bb_ante: Series = 0,
    spots: TableSource | None = None,
    small_blind: float = 0.5,
    ante_first: bool = False,
    payouts: Numbers = (),
    max_all_ins: int | None = None,
    locks: Sequence[str] = (),
    tolerance_mbb: float = 1.0,
    max_deals: int = MAX_DEALS,
    seed: int = DEFAULT_SEED,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    backend: str = "auto",
    threads: int | None = None,
    devices: Sequence[int] | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Pack:
    """Solve every combination of table size, antes and equal stacks, or each row of `spots`.

    `spots` is a CSV or Parquet file, or a pandas, Polars or Arrow table.
    `players` defaults to 2, 6 and 9, and `stacks` to 1 to 20 bb. A lock reads `"BB:BTN=22+,A2+"`.
    With `output`, the pack is written to that folder, and a repeated call resumes.
    """
    rules = spot_rules(small_blind, ante_first, payouts, max_all_ins)
    return ChartRun(
        apply_locks(chart_spots(players, stacks, ante, bb_ante, spots, rules), _listed(locks)),
        SolverOptions(tolerance_mbb, max_deals, seed),
        Workers(backend, threads, devices, scheduler),
        None if output is None else Path(output),
        overwrite,
    ).run(progress)


def solve(
    stacks: Numbers,
    *,
    big_blind: float = 1,
    ante: float = 0,
    bb_ante: float = 0,
    small_blind: float | None = None,
    ante_first: bool = False,
    payouts: Numbers = (),
    max_all_ins: int | None = None,
    locks: Sequence[str] = (),
    tolerance_mbb: float = 1.0,
    max_deals: int = MAX_DEALS,
    seed: int = DEFAULT_SEED,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    backend: str = "auto",
    threads: int | None = None,
    devices: Sequence[int] | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Pack:
    """Solve one spot, with stacks from the first seat to the big blind.

    With `big_blind`, the stacks, antes and small blind are in chips. The pack is in big blinds.
    """
    rules = spot_rules(small_blind, ante_first, payouts, max_all_ins)
    return ChartRun(
        apply_locks([one_spot(stacks, big_blind, ante, bb_ante, rules)], _listed(locks)),
        SolverOptions(tolerance_mbb, max_deals, seed),
        Workers(backend, threads, devices, scheduler),
        None if output is None else Path(output),
        overwrite,
    ).run(progress)


def spot_rules(
    small_blind: float | None, ante_first: bool, payouts: Numbers | None, most: int | None
) -> dict[str, Any]:
    """The fields of a Spot that a request sets for all of its spots."""
    prizes = read_list(payouts, "payouts")
    first = as_flag(ante_first, "ante_first")
    rules: dict[str, Any] = {"ante_first": first, "payouts": prizes, "max_all_ins": most}
    if small_blind is not None:
        rules["small_blind"] = as_number(small_blind, "small blind")
    return rules


def chart_spots(
    players: Series | None,
    stacks: Series | None,
    ante: Series,
    bb_ante: Series,
    file: TableSource | None,
    rules: dict[str, Any],
) -> list[Spot]:
    antes, bb_antes = read_series(ante, "ante"), read_series(bb_ante, "big-blind ante")
    if file is not None:
        if players is not None or stacks is not None:
            raise InputError("a file of spots has its own stacks: leave out --players and --stacks")
        if len(antes) != 1 or len(bb_antes) != 1:
            raise InputError("with a file of spots, an ante is one number, for its empty cells")
        return read_spots(file, rules | {"ante": antes[0], "bb_ante": bb_antes[0]})
    sizes = read_series("2,6,9" if players is None else players, "players")
    depths = read_series("1:20" if stacks is None else stacks, "stacks")
    check_spot_count(len(sizes) * len(antes) * len(bb_antes) * len(depths))
    return [
        Spot(equal_stacks(size, depth), each_ante, big_ante, **rules)
        for size, each_ante, big_ante, depth in product(sizes, antes, bb_antes, depths)
    ]


def one_spot(
    stacks: Numbers,
    big_blind: float,
    ante: float,
    bb_ante: float,
    rules: dict[str, Any],
) -> Spot:
    if (unit := as_number(big_blind, "the big blind")) <= 0:
        raise InputError(f"the big blind must be more than 0, not {unit:g}")
    if "small_blind" in rules:
        rules = rules | {"small_blind": rules["small_blind"] / unit}
    depths = tuple(stack / unit for stack in read_list(stacks, "stacks"))
    if unit == 1 and max(depths, default=0) > LARGEST_STACK:
        raise InputError(
            f"a stack is at most {LARGEST_STACK:,g} bb, not {max(depths):g}: "
            "for stacks in chips, give --big-blind"
        )
    antes = as_number(ante, "ante") / unit, as_number(bb_ante, "big-blind ante") / unit
    return Spot(depths, *antes, **rules)


def equal_stacks(players: float, stack: float) -> tuple[float, ...]:
    return (stack,) * len(seat_names(as_whole(players, "players")))


def _listed(locks: Sequence[str] | None) -> Sequence[str]:
    return list(as_items(locks, "locks"))
