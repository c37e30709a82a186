"""A pack's own rows, read without gpueq, for the tests to compare with."""

import pyarrow.parquet as pq

NAMES = (
    '=HYPERLINK("x"), [bold]Zoë',
    "</script><img src=x onerror=alert(1)>$x^$\x1b[31m",
    "Bubble",
    "1/2",
)
SCRIPTS = ("Day\xa02\u3000泡沫 \U0001f469\u200d\U0001f467", "Posted", "בועה")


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


def loss_mbb(played, there, big_blind=1):
    """What the frequencies of one chart's rows lose in another's, against that chart's own."""
    return sum(
        (round(row["frequency"], 2) - round(played[hand]["frequency"], 2))
        * row["edge"]
        * row["combos"]
        / 1326
        * 1000
        / big_blind
        for hand, row in there.items()
    )
