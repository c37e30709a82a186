"""The CUDA backend's host work, counted and timed with no card and no emulator.

Each call goes first to the real CUDA backend, over the double for CuPy with its kernels skipped: it
prepares, uploads, launches and downloads as it would on a card. Numba then gives the answer, with
the clock stopped, so the work above the backend goes on with true figures. The counts are the
emulator's, as tests/gpu/test_benchmarks.py checks, less the model's checks of corrections.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from gpueq.backends.choice import choose_backend
from gpueq.backends.contract import Backend
from gpueq.backends.cuda import backend as cuda
from gpueq.backends.model import Modelled, ModelSpots
from tests.gpu import double
from tests.gpu.double import Machine, emulated_gpu
from tests.gpu.double_objects import DeviceArray

H100 = {"multiprocessors": 132, "memory": 80 << 30, "l2_cache": 50 << 20}


@dataclass
class Stopwatch:
    """CPU seconds in the functions that it has wrapped."""

    seconds: float = 0

    def timing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any, **options: Any) -> Any:
            start = time.thread_time()
            try:
                return function(*arguments, **options)
            finally:
                self.seconds += time.thread_time() - start

        return timed


class Call(NamedTuple):
    """One that was made of a backend, or of something that a backend handed out."""

    name: str
    arguments: tuple[Any, ...]
    answer: Any
    on_cpu: Any  # the object that gave the answer
    stages: Sequence[list[int]] = ()  # those that each of the model's spots played


Watcher = Callable[[Call], None]


@dataclass(eq=False)
class _Shadowed:
    """A CUDA backend, or something that one handed out, with Numba's beside it."""

    _card: Any
    _cpu: Any
    _kernels: Stopwatch
    _watch: Watcher

    def __getattr__(self, name: str) -> Any:
        if isinstance(self._card, Backend) and name not in Backend.__abstractmethods__:
            return getattr(self._card, name)

        def both(*arguments: Any) -> Any:
            on_card = getattr(self._card, name)(*arguments)
            answer = self._kernels.timing(getattr(self._cpu, name))(*arguments)
            self._watch(Call(name, arguments, answer, self._cpu))
            if type(on_card) is type(answer):
                return answer
            return replace(self, _card=on_card, _cpu=answer)  # such as an audit's ledger

        return both

    def model(self, job: ModelSpots) -> Modelled:
        """Skipped kernels cannot tell the card when to stop, so Numba does."""
        answer: Modelled
        answer, stages = self._kernels.timing(_with_stages)(self._cpu, job)
        self._card.model(replace(job, goal=-1, stages=max(stages, key=len)))
        self._watch(Call("model", (job,), answer, self._cpu, stages))
        return answer


def _with_stages(cpu: Backend, job: ModelSpots) -> tuple[Modelled, list[list[int]]]:
    """The answer, and the stages that each spot played."""

    def noting(played: list[int]) -> Iterator[int]:
        for rounds in job.stages:
            yield rounds
            played.append(rounds)

    stages: list[list[int]] = [[] for _ in range(job.spots)]
    parts = [cpu.model(replace(job.only(n), stages=noting(own))) for n, own in enumerate(stages)]
    return Modelled(*map(np.concatenate, zip(*parts, strict=True))), stages


@contextmanager
def shadowed_gpu(
    builds: Path, watch: Watcher | None = None, cpu: str = "numba", **settings: Any
) -> Iterator[tuple[Machine, Stopwatch, Stopwatch]]:
    """Yields the double's records, the time that Numba's kernels took, and other time that a real
    host would not spend: in `watch`, and on pinned copies, which a card makes itself."""
    kernels, apart, make, get = Stopwatch(), Stopwatch(), cuda.CudaBackend, DeviceArray.get

    def shadowed(device: int) -> _Shadowed:
        beside = choose_backend(cpu, threads=1)
        return _Shadowed(make(device), beside, kernels, apart.timing(watch or (lambda _: None)))

    def download(array: DeviceArray, out: Any = None) -> Any:
        return get(array) if out is None else apart.timing(get)(array, out)

    with (
        mock.patch.object(cuda, "CudaBackend", shadowed),
        mock.patch.object(DeviceArray, "get", download),
        mock.patch.object(double, "PinnedMemory", apart.timing(double.PinnedMemory)),
        emulated_gpu(builds, skips_kernels=True, **settings) as machine,
    ):
        yield machine, kernels, apart
