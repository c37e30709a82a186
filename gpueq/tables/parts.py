"""A table is a series of parts, each one shard of the run and one Parquet file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.cards.ranges import Range

PART_NAMES = "part-*.parquet"


@dataclass(frozen=True)
class Part:
    compute: Callable[[Backend], pa.Table]  # picklable
    rows: int
    bytes: float  # roughly, on disk
    cost: float  # roughly, CPU seconds with Numba


def part_name(number: int) -> str:
    return PART_NAMES.replace("*", f"{number:05}")


def named(numbers: Ints, names: Sequence[str] | pa.Array) -> pa.DictionaryArray:
    """A column of text that costs no more than its numbers."""
    return pa.DictionaryArray.from_arrays(numbers.astype(np.int32, copy=False), names, safe=False)


def equities(wins: Ints | Floats, ties: Ints | Floats, total: Ints | Floats) -> Floats:
    """A tie is half a win. NaN where the cards leave no showdown."""
    with np.errstate(invalid="ignore"):
        return (wins + 0.5 * ties) / total


def equity_column(wins: Ints | Floats, ties: Ints | Floats, total: Ints | Floats) -> pa.Array:
    return null_for_nan(equities(wins, ties, total))


def null_for_nan(figures: Floats) -> pa.Array:
    missing = np.isnan(figures)
    return pa.array(figures, mask=missing if missing.any() else None)


def is_unweighted(hands: Range) -> bool:
    return bool(hands.whole_weights.max() == 1)


def by_range(columns: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The columns for each `--vs` range, numbered from 1 if there are several ranges."""
    return {
        f"{name}{number if len(columns) > 1 else ''}": column
        for number, group in enumerate(columns, 1)
        for name, column in group.items()
    }
