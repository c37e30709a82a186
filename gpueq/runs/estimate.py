"""What a run will cost, said before it starts."""

from dataclasses import dataclass

from gpueq.text import counted, duration


@dataclass(frozen=True)
class Estimate:
    """The size of a run's output, and a rough time for the part that is still to do."""

    rows: int
    bytes: int
    seconds: float  # on this machine's CPU, even if GPUs or a cluster will do the work

    def __str__(self) -> str:
        size = f"{counted(self.rows, 'row')}, about {size_text(self.bytes)}"
        if not self.seconds:
            return f"{size}, nothing left to compute"
        return f"{size}, about {duration(max(self.seconds, 1))} on this machine's CPU"


def size_text(size: float) -> str:
    """A rough number of bytes, such as `4.2 MB`."""
    for unit, length in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= length:
            return f"{float(f'{size / length:.2g}'):,g} {unit}"
    return f"{size:.0f} bytes"
