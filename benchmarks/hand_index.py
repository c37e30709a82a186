"""The speed of `hand_index` and `hands_at`, and their round trip on every row."""

from functools import partial

import numpy as np

import gpueq
from benchmarks.measuring import cpu_seconds, table
from benchmarks.tables import LOOKUPS, ROWS, random_deals
from gpueq.tables.index import BOARD_CARDS, card_names


def report() -> list[str]:
    lines = []
    for street, count in ROWS.items():
        deals = random_deals(LOOKUPS, 2 + BOARD_CARDS[street])
        numbers = deals[:, :2], deals[:, 2:]
        text = [card_names(cards) for cards in numbers]
        first = cpu_seconds(partial(gpueq.hand_index, *(cards[0] for cards in numbers)))
        calls = [
            partial(gpueq.hand_index, *numbers),
            partial(gpueq.hand_index, *text),
            partial(gpueq.hands_at, street, gpueq.hand_index(*numbers)),
        ]
        rates = [LOOKUPS / min(cpu_seconds(call) for _ in range(3)) / 1e6 for call in calls]
        lines.append([street, f"{first:.2f} s", *(f"{rate:.1f}" for rate in rates)])
        for start in range(0, count, LOOKUPS):
            rows = np.arange(start, min(start + LOOKUPS, count))
            assert np.array_equal(gpueq.hand_index(*gpueq.hands_at(street, rows)), rows)
    return [
        f"Millions of hands a CPU second, for {LOOKUPS:,} random deals on one thread, with their "
        "cards checked. A process's first call for a street also builds its index.",
        table(["Street", "First call", "By number", "By text", "Back, by `hands_at`"], lines),
        "The round trip from a row to its cards and back held on every row of the three streets.",
    ]
