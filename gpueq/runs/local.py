"""Shards on this machine: a thread for each GPU, or for each core."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

from gpueq.backends.choice import choose_backend, cuda_devices, thread_count
from gpueq.backends.contract import Backend
from gpueq.runs.workers import Executor, Result, Workers, library_threads


class LocalExecutor(Executor):
    def __init__(self, workers: Workers, shards: int) -> None:
        """With fewer `shards` than threads, the spare threads work inside the kernels."""
        name, threads = workers.local_backend(), thread_count(workers.threads)
        if name == "cuda":
            devices = cuda_devices(workers.devices)
            each = max(1, threads // len(devices))
            self._backends = [choose_backend(name, each, device) for device in devices]
        else:
            count = min(shards, threads)
            each, spare = divmod(threads, count)
            self._backends = [choose_backend(name, each + (n < spare)) for n in range(count)]
        self._idle: SimpleQueue[Backend] = SimpleQueue()
        for backend in self._backends:
            self._idle.put(backend)
        self._pool = ThreadPoolExecutor(self.slots, thread_name_prefix="gpueq-shard")
        self._limits = ExitStack()
        self._limits.enter_context(library_threads(each))

    @property
    def slots(self) -> int:
        return len(self._backends)

    def submit(self, work: Callable[[Backend], Result]) -> Future[tuple[Result, str]]:
        return self._pool.submit(self._run, work)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for backend in self._backends:
            backend.stop.set()
        self._limits.close()

    def _run(self, work: Callable[[Backend], Result]) -> tuple[Result, str]:
        backend = self._idle.get()
        try:
            return work(backend), backend.name
        finally:
            self._idle.put(backend)
