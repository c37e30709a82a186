"""The Sklansky-Chubukov table: how deep a face-up shove from the small blind beats a fold.

In small blinds, with S behind after posting: the shove gains 3 over a fold if the big blind folds,
and 2e(S + 1) - S if a hand calls against which it has equity e. The big blind takes the smaller.
"""

import numpy as np
import pyarrow as pa

from gpueq.backends.contract import Backend
from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_NAMES, CLASS_SIZE, CLASSES
from gpueq.showdown.preflop import combo_matchups
from gpueq.tables.parts import Part
from gpueq.tables.request import TableRequest

OPPONENTS = 1225  # combos that a hand leaves


def plan(request: TableRequest) -> list[Part]:
    return [Part(sklansky_rows, CLASSES, 12_000, 1.0)]


def sklansky_rows(backend: Backend) -> pa.Table:
    matchups = combo_matchups(backend)
    boards = matchups.boards[CLASS_FIRST_COMBO]
    halves = (2 * matchups.wins + matchups.ties)[CLASS_FIRST_COMBO]
    dealt = boards > 0
    equities = np.sort((halves[dealt] / (2 * boards[dealt])).reshape(CLASSES, OPPONENTS))

    # The callers are always the strongest k hands. Each k gives a stack at which the shove stops
    # gaining, or none, and the big blind can force the least of those.
    callers = np.arange(1, OPPONENTS + 1)
    equity_sum = equities.cumsum(axis=1)
    loss = callers - 2 * equity_sum  # for each small blind of the stack
    with np.errstate(divide="ignore"):
        stacks = (3 * (OPPONENTS - callers) + 2 * equity_sum) / np.maximum(loss, 0)
    number, calls = stacks.min(axis=1), stacks.argmin(axis=1) + 1
    return pa.table(
        {
            "hand": CLASS_NAMES,
            "weight": CLASS_SIZE.astype(np.int32),
            "sc_number": number,
            "stack_bb": (number + 1) / 2,
            "call_combos": calls.astype(np.int32),
            "equity_when_called": equity_sum[np.arange(CLASSES), calls - 1] / calls,
        }
    )
