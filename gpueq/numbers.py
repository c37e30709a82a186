"""Numbers, lists and series as people type them."""

import math
import re
from decimal import Decimal

from gpueq.errors import InputError

LONGEST_SERIES = 10_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII)


def parse_number(text: str, what: str) -> float:
    """A finite number; `12.5%` is 0.125. `what` names it in an error."""
    return float(_decimal(text, what))


def parse_list(text: str, what: str) -> list[float]:
    """Numbers between commas, in order."""
    return [parse_number(part, what) for part in text.split(",")]


def parse_series(text: str, what: str) -> list[float]:
    """A list whose items may be `first:last` or `first:last:step`, with `last` included."""
    values: list[float] = []
    for part in text.split(","):
        numbers = [_decimal(number, what) for number in part.split(":")]
        if len(numbers) > 3:
            raise InputError(f"{what}: write a series as first:last:step, not {part!r}")
        first, last = numbers[0], numbers[min(1, len(numbers) - 1)]
        step = numbers[2] if len(numbers) == 3 else Decimal(1)
        if step <= 0:
            raise InputError(f"{what}: the step in {part!r} must be more than 0")
        if last < first:
            raise InputError(f"{what}: {part!r} runs backwards; put the smaller number first")
        count = int((last - first) / step) + 1
        if len(values) + count > LONGEST_SERIES:
            raise InputError(
                f"{what}: {text!r} has more than the limit of {LONGEST_SERIES:,} values"
            )
        values += [float(first + step * n) for n in range(count)]
    return values


def _decimal(text: str, what: str) -> Decimal:
    digits = text.strip().removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(digits) or not math.isfinite(float(digits)):
        raise InputError(f"{what}: {text.strip()[:40]!r} is not a number")
    return Decimal(digits) / (100 if text.rstrip().endswith("%") else 1)
