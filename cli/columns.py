"""Plain tables for the calculators."""

from collections.abc import Container, Sequence


def columns(rows: Sequence[Sequence[str]], *, left: Container[int] = (0,)) -> str:
    """The rows lined up: the columns in `left` to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if place in left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def amount(value: float, sign: str = "") -> str:
    """Chips or money: two decimals at most, or three figures if it is below 1."""
    if 0 < abs(value) < 1:
        return f"{value:{sign}.3g}"
    return f"{value:{sign},.2f}".removesuffix(".00")
