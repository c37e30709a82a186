"""Ranges written back as text that `parse_range` and other tools read.

compact   QQ+,AQs+,AJs:0.5      runs of hands joined, the heaviest weight first
pio       AA,KK,QQ,AKs,AJs:0.5  every hand on its own, for PioSOLVER
bracket   QQ+,[50]AJs[/50]      weights in percent, for Flopzilla and GTO+
"""

from collections import defaultdict
from decimal import Decimal

import numpy as np

from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_INDEX, COMBO_CLASS, COMBO_NAMES
from gpueq.cards.deck import RANKS
from gpueq.cards.ranges import WEIGHT_UNITS, Range
from gpueq.errors import InputError

STYLES = ("compact", "pio", "bracket")

# The lines along which hands join into runs, each from its best hand down.
_LINES = [[rank * 2 for rank in reversed(RANKS)]] + [
    [RANKS[high] + low + suits for low in reversed(RANKS[:high])]
    for suits in "so"
    for high in range(12, 0, -1)
]
_NAMES = [name for line in _LINES for name in line]
_ORDER = np.array([CLASS_INDEX[name] for name in _NAMES])
_TOPS_A_LINE = np.array([name == line[0] for line in _LINES for name in line])


def format_range(hands: Range, style: str = "compact") -> str:
    """The range's normal form. The empty range is `none`, and in compact style all is `random`."""
    if style == "compact" and (hands.weights == 1).all():
        return "random"
    return spelled_out(hands, style)


def spelled_out(hands: Range, style: str = "compact") -> str:
    """The range hand by hand or run by run, with weights to nine decimals.

    Stored requests hold this form, so a change to it would keep their runs from resuming.
    """
    if style not in STYLES:
        raise InputError(f"there is no range style {style!r}: use {', '.join(STYLES)}")
    terms = _terms(hands, join=style != "pio")
    if not terms:
        return "none"
    if style == "pio":
        return ",".join(term + _suffix(units) for term, units in terms)
    by_weight = defaultdict(list)
    for term, units in terms:
        by_weight[units].append(term)
    groups = []
    for units in sorted(by_weight, reverse=True):
        if style == "bracket" and units != WEIGHT_UNITS:
            percent = f"{Decimal(units * 100) / WEIGHT_UNITS:f}"
            groups.append(f"[{percent}]{','.join(by_weight[units])}[/{percent}]")
        else:
            groups += [term + _suffix(units) for term in by_weight[units]]
    return ",".join(groups)


def _suffix(units: int) -> str:
    return "" if units == WEIGHT_UNITS else f":0.{units:09d}".rstrip("0")


def _terms(hands: Range, *, join: bool) -> list[tuple[str, int]]:
    """Each term and its weight in units: pairs, suited, offsuit, and then single combos."""
    units = np.rint(hands.weights * WEIGHT_UNITS).astype(np.int64)
    units = np.maximum(units, hands.weights > 0)  # The tiniest weight still keeps its hand.
    by_class = units[CLASS_FIRST_COMBO]
    uneven = np.logical_or.reduceat(units != by_class[COMBO_CLASS], CLASS_FIRST_COMBO)
    lined_up = np.where(uneven, 0, by_class)[_ORDER]

    starts_a_run = _TOPS_A_LINE | (not join)
    starts_a_run[1:] |= lined_up[1:] != lined_up[:-1]
    starts = np.flatnonzero(starts_a_run).tolist()
    weights = lined_up.tolist()
    terms = [
        (_run(first, end - 1), weights[first])
        for first, end in zip(starts, [*starts[1:], len(weights)], strict=True)
        if weights[first]
    ]
    singles = np.flatnonzero(uneven[COMBO_CLASS] & (units > 0)).tolist()
    return terms + [(COMBO_NAMES[combo], int(units[combo])) for combo in singles]


def _run(best: int, worst: int) -> str:
    # A connector tops its line, so it never takes the + that tools disagree on.
    if best == worst:
        return _NAMES[best]
    return f"{_NAMES[worst]}+" if _TOPS_A_LINE[best] else f"{_NAMES[best]}-{_NAMES[worst]}"
