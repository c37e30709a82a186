"""`charts` and `solve`: from a request to its spots, and on to a pack."""

from collections.abc import Iterable, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.errors import InputError
from gpueq.numbers import LONGEST_SERIES, parse_list, parse_series
from gpueq.pushfold.chart_run import MAX_DEALS, ChartRun, SolverOptions, check_spot_count
from gpueq.pushfold.locks import apply_locks
from gpueq.pushfold.pack import Pack
from gpueq.pushfold.seats import seat_names
from gpueq.pushfold.spot import Spot
from gpueq.pushfold.spots_file import read_spots
from gpueq.runs.workers import Workers

# One number, several, or text such as "1:20:0.5".
Series: TypeAlias = float | Iterable[float] | str


def charts(
    players: Series | None = None,
    stacks: Series | None = None,
    *,
    ante: Series = 0,
    bb_ante: Series = 0,
    spots: str | PathLike[str] | None = None,
    small_blind: float = 0.5,
    ante_first: bool = False,
    payouts: Sequence[float] = (),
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
    stacks: Sequence[float],
    *,
    big_blind: float = 1,
    ante: float = 0,
    bb_ante: float = 0,
    small_blind: float | None = None,
    ante_first: bool = False,
    payouts: Sequence[float] = (),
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
    small_blind: float | None, ante_first: bool, payouts: Iterable[float] | str, most: int | None
) -> dict[str, Any]:
    """The fields of a Spot that a request sets for all of its spots."""
    prizes = parse_list(payouts, "payouts") if isinstance(payouts, str) and payouts else payouts
    rules = {"ante_first": bool(ante_first), "payouts": tuple(prizes), "max_all_ins": most}
    return rules if small_blind is None else rules | {"small_blind": small_blind}


def chart_spots(
    players: Series | None,
    stacks: Series | None,
    ante: Series,
    bb_ante: Series,
    file: str | PathLike[str] | None,
    rules: dict[str, Any],
) -> list[Spot]:
    antes, bb_antes = series(ante, "ante"), series(bb_ante, "big-blind ante")
    if file is not None:
        if players is not None or stacks is not None:
            raise InputError("a file of spots has its own stacks: leave out --players and --stacks")
        if len(antes) != 1 or len(bb_antes) != 1:
            raise InputError("with a file of spots, an ante is one number, for its empty cells")
        return read_spots(file, rules | {"ante": antes[0], "bb_ante": bb_antes[0]})
    sizes = series("2,6,9" if players is None else players, "players")
    depths = series("1:20" if stacks is None else stacks, "stacks")
    check_spot_count(len(sizes) * len(antes) * len(bb_antes) * len(depths))
    return [
        Spot(equal_stacks(size, depth), each_ante, big_ante, **rules)
        for size, each_ante, big_ante, depth in product(sizes, antes, bb_antes, depths)
    ]


def one_spot(
    stacks: Iterable[float] | str,
    big_blind: float,
    ante: float,
    bb_ante: float,
    rules: dict[str, Any],
) -> Spot:
    if not 0 < big_blind < np.inf:
        raise InputError(f"the big blind must be more than 0, not {big_blind:g}")
    chips = parse_list(stacks, "stacks") if isinstance(stacks, str) else _numbers(stacks, "stacks")
    if "small_blind" in rules:
        rules = rules | {"small_blind": rules["small_blind"] / big_blind}
    depths = tuple(stack / big_blind for stack in chips)
    return Spot(depths, ante / big_blind, bb_ante / big_blind, **rules)


def equal_stacks(players: float, stack: float) -> tuple[float, ...]:
    if not float(players).is_integer():
        raise InputError(f"players: {players:g} is not a whole number")
    return (stack,) * len(seat_names(int(players)))


def series(given: Series, what: str) -> list[float]:
    """The distinct values, in the order given."""
    values = parse_series(given, what) if isinstance(given, str) else _numbers(given, what)
    return list(dict.fromkeys(values))


def _numbers(given: float | Iterable[float], what: str) -> list[float]:
    numbers = []
    for value in given if isinstance(given, Iterable) else [given]:
        try:
            numbers.append(float(value))
        except (TypeError, ValueError):
            raise InputError(f"{what}: {value!r} is not a number") from None
        if len(numbers) > LONGEST_SERIES:
            raise InputError(f"{what}: there are more than the limit of {LONGEST_SERIES:,} values")
    return numbers


def _listed(locks: Sequence[str]) -> Sequence[str]:
    return [locks] if isinstance(locks, str) else locks
