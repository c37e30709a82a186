"""A pack's own rows, read without gpueq, for the tests to compare with."""

import pyarrow.parquet as pq

NAMES = (
    '=HYPERLINK("x"), [bold]Zoë',
    "</script><img src=x onerror=alert(1)>$x^$\x1b[31m",
    "Bubble",
    "1/2",
)


def strategy(folder, **equal):
    """The rows whose columns have these values."""
    filters = [(name, "=", value) for name, value in equal.items()] or None
    return pq.read_table(folder / "strategy.parquet", filters=filters).to_pylist()


def by_hand(folder, **equal):
    rows = strategy(folder, **equal)
    assert len(rows) == 169
    return {row["hand"]: row | {"edge": edge(row)} for row in rows}


def edge(row):
    return None if row["ev_all_in"] is None else row["ev_all_in"] - row["ev_fold"]


def width(rows):
    return sum(row["frequency"] * row["combos"] for row in rows) / 1326
