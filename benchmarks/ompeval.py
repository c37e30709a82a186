"""OMPEval, as an external command that speaks the protocol of docs/benchmarks.md."""

import shlex
import subprocess
from collections.abc import Sequence


class OmpEval:
    def __init__(self, command: str) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(shlex.split(command), text=True, **pipes)

    def run(self, ranges: Sequence[str], board: str = "", hands: int = 0) -> list[float]:
        """Its seconds, then each equity."""
        return [float(figure) for figure in self._ask(ranges, board, hands)[: 1 + len(ranges)]]

    def winners(self, ranges: Sequence[str]) -> tuple[float, list[int]]:
        """Its seconds, and the showdowns that each set of players wins, by mask from 1."""
        figures = self._ask(ranges, "", 0)
        return float(figures[0]), [int(figure) for figure in figures[1 + len(ranges) :]]

    def _ask(self, ranges: Sequence[str], board: str, hands: int) -> list[str]:
        print(1, hands, board or "-", *ranges, file=self._process.stdin, flush=True)
        return self._process.stdout.readline().split()
