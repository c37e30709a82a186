"""Choosing a backend: the best that works, or the one asked for and no other."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from gpueq.backends.contract import Backend
from gpueq.backends.cpu import CpuBackend
from gpueq.backends.cuda.device import survey
from gpueq.errors import GpueqError, InputError, warn
from gpueq.numbers import as_whole

BACKENDS = ("cuda", "numba", "numpy")
MOST_THREADS = 1024


def choose_backend(
    name: str = "auto", threads: int | None = None, device: int | None = None
) -> Backend:
    threads = thread_count(threads)
    name = resolve_backend(name)
    if name == "cuda":
        from gpueq.backends.cuda.backend import CudaBackend

        return CudaBackend(cuda_devices(None if device is None else [device])[0])
    return CpuBackend(name, threads)


def resolve_backend(name: str) -> str:
    """What `auto` comes to here. Warns of what it passes over that the user meant to work."""
    if name != "auto" and name not in BACKENDS:
        raise InputError(f"there is no backend {name!r}: use auto, {', '.join(BACKENDS)}")
    if name == "cuda":
        cuda_devices(None)
    if name == "numba" and (problem := _numba_problem()):
        raise GpueqError(f"the numba backend does not work: {problem}")
    if name != "auto":
        return name
    gpus = survey()
    if gpus.broken:
        cpu = "" if gpus.devices else "running on the CPU: "
        warn(f"{cpu}{gpus.problem}. `gpueq devices` says more")
    if gpus.devices:
        return "cuda"
    if problem := _numba_problem():
        warn(f"running on NumPy, many times slower than Numba: {problem}")
        return "numpy"
    return "numba"


def cuda_devices(wanted: Sequence[int] | None) -> list[int]:
    """The GPUs wanted, or all that work."""
    gpus = survey()
    working = [device.number for device in gpus.devices]
    if not working:
        raise GpueqError(f"the cuda backend does not work: {gpus.problem}. See `gpueq devices`")
    if wanted is None:
        return working
    if not wanted or not set(wanted) <= set(working):
        raise InputError(f"the working GPUs are {working}, so {list(wanted)} cannot be used")
    return list(dict.fromkeys(wanted))


def thread_count(threads: int | None) -> int:
    if threads is None:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    threads = as_whole(threads, "threads")
    if not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS:,}, not {threads}")
    return threads


@dataclass(frozen=True)
class BackendStatus:
    """Whether a backend works here. `detail` says what it runs on, or why it cannot run."""

    name: str
    works: bool
    detail: str
    advice: str


def devices() -> list[BackendStatus]:
    """Each backend's status, best first. `auto` takes the first that works."""
    gpus, problem = survey(), _numba_problem()
    cards = [f"GPU {device.number}: {device.name}" for device in gpus.devices]
    threads = f"{thread_count(None)} CPU threads"
    return [
        BackendStatus(
            "cuda", bool(cards), "; ".join(filter(None, [*cards, gpus.problem])), gpus.advice or ""
        ),
        BackendStatus(
            "numba", not problem, problem or threads, "pip install -U numba" if problem else ""
        ),
        BackendStatus("numpy", True, threads, ""),
    ]


@cache
def _numba_problem() -> str:
    try:
        numba = import_module("numba")
    except Exception as error:  # A binary that does not match can raise anything.
        return f"Numba cannot be imported ({' '.join(str(error).split())})"
    return "NUMBA_DISABLE_JIT is set" if numba.config.DISABLE_JIT else ""
