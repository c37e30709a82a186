"""Text for people."""

from collections.abc import Container, Sequence


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal cannot obey them."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def duration(seconds: float) -> str:
    """A rough length of time, such as `40 s` or `3.5 hours`."""
    for unit, length in (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{float(f'{seconds / length:.2g}'):,g} {unit}"
    if seconds < 0.1:
        return f"{float(f'{seconds * 1000:.2g}'):g} ms"
    return f"{float(f'{seconds:.2g}'):g} s"


def counted(count: int, thing: str) -> str:
    """Such as `1 spot` or `1,200 spots`."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def amount(value: float, sign: str = "") -> str:
    """Chips or money: two decimals at most, or three figures if it is below 1."""
    if 0 < abs(value) < 1:
        return f"{value:{sign}.3g}"
    return f"{value:{sign},.2f}".removesuffix(".00")


def columns(rows: Sequence[Sequence[str]], left: int | Container[int] = 1) -> str:
    """Rows as aligned text. `left` counts or lists the columns that lean left."""
    leaning_left = range(left) if isinstance(left, int) else left
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if n in leaning_left else cell.rjust(width)
            for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
