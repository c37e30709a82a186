"""Numbers, lists and series as people type them."""

import math
import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeAlias

from gpueq.errors import InputError

# One number, several, or text such as "1:20:0.5".
Series: TypeAlias = float | Iterable[float] | str
LONGEST_SERIES = 10_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII)


def parse_number(text: str, what: str) -> float:
    """A finite number; `12.5%` is 0.125. `what` names it in an error."""
    return float(_decimal(text, what))


def as_number(value: Any, what: str) -> float:
    """A caller's argument as a plain finite float, whether it is Python's, NumPy's or text."""
    if isinstance(value, str):
        return parse_number(value, what) + 0.0
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what}: {value!r:.40} is not a number") from None
    if not math.isfinite(number):
        raise InputError(f"{what}: {number} is not a number")
    return number + 0.0  # No negative zero.


def as_whole(value: Any, what: str) -> int:
    """As `as_number`, for a count or a seed. `1e6` will do."""
    with suppress(TypeError):
        return operator.index(value)  # A float would round a long seed.
    if not (number := as_number(value, what)).is_integer():
        raise InputError(f"{what}: {number:g} is not a whole number")
    return int(number)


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


def series(given: Series, what: str) -> list[float]:
    """The distinct values, in the order given."""
    values = parse_series(given, what) if isinstance(given, str) else as_numbers(given, what)
    return list(dict.fromkeys(values))


def as_numbers(given: float | Iterable[float], what: str) -> list[float]:
    numbers = []
    is_scalar_array = getattr(given, "ndim", None) == 0  # It claims to be iterable, and is not.
    for value in given if isinstance(given, Iterable) and not is_scalar_array else [given]:
        numbers.append(as_number(value, what))
        if len(numbers) > LONGEST_SERIES:
            raise InputError(f"{what}: there are more than the limit of {LONGEST_SERIES:,} values")
    return numbers


def _decimal(text: str, what: str) -> Decimal:
    digits = text.strip().removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(digits) or not math.isfinite(float(digits)):
        raise InputError(f"{what}: {text.strip()[:40]!r} is not a number")
    return Decimal(digits) / (100 if text.rstrip().endswith("%") else 1)
