"""A margin is the half-width of a 95% interval."""

from typing import TypeVar

from gpueq.arrays import Floats

T = TypeVar("T", float, Floats)


def student_t(freedom: T) -> T:
    """Standard errors in a margin. A fit to Student's t, within 1% from one degree of freedom up."""
    return 1.96 + 2.37 / freedom + 3.0 / freedom**2 + 1.9 / freedom**3 + 3.48 / freedom**5
