"""Timing calls and commands, and writing the figures down."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from gpueq.backends.choice import thread_count
from gpueq.version import VERSION

RESULTS = Path(__file__).parents[1] / "results"
GPUEQ = [sys.executable, "-m", "gpueq.cli"]

A = "22+,A2s+,A2o+,K4s+,K8o+,Q7s+,QTo+,J8s+,JTo,T8s+,98s"
B = "22+,A2s+,A5o+,K7s+,KTo+,Q9s+,QJo,J9s+,T9s"
C = "44+,A2s+,A9o+,KTs+,KQo,QJs"

# A child's peak memory starts at its parent's, so a small process stands between.
_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def cells(self) -> list[str]:
        return [f"{self.seconds:.1f} s", f"{self.cpu_seconds:.1f} s", f"{self.peak_mb:.0f} MB"]


def run_gpueq(*arguments: object, cache: Path | None = None) -> Usage:
    """A whole command, in a process of its own."""
    return run_python(*GPUEQ[1:], *arguments, cache=cache)


def run_python(*arguments: object, cache: Path | None = None) -> Usage:
    environment = os.environ | ({"GPUEQ_CACHE_DIR": str(cache)} if cache else {})
    command = [sys.executable, "-c", _BETWEEN, sys.executable, *map(str, arguments)]
    wall, cpu, peak = subprocess.check_output(command, env=environment).split()
    return Usage(float(wall), float(cpu), int(peak) / 1e6)


def seconds(call: Callable[[], object], tries: int = 1) -> float:
    """The best of some tries."""
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def cpu_seconds(call: Callable[[], object], tries: int = 1) -> float:
    """As `seconds`, in CPU time, which a busy machine changes less."""
    times = []
    for _ in range(tries):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def short(time_taken: float) -> str:
    return f"{time_taken * 1000:.3g} ms" if time_taken < 0.9995 else f"{time_taken:.3g} s"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def page(title: str, command: str, parts: Sequence[str]) -> str:
    cpu = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        lines = info.read_text().splitlines()
        cpu = next((x.split(": ")[1] for x in lines if x.startswith("model name")), cpu)
        flags, vectors = " ".join(lines).split(), {"avx512bw": ", AVX-512", "avx2": ", AVX2"}
        cpu += next((name for flag, name in vectors.items() if flag in flags), "")
    versions = f"gpueq {VERSION}, numpy {version('numpy')}, numba {version('numba')}"
    machine = f"{cpu}, {thread_count(None)} cores; Python {platform.python_version()}, {versions}"
    return "\n\n".join([f"# {title}", f"Written by `{command}` on: {machine}.", *parts]) + "\n"
