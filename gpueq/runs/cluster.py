"""Shards on a Dask cluster. Work and results travel over the network, so no disk is shared."""

import importlib.metadata
import itertools
import logging
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from gpueq.backends.choice import choose_backend, cuda_devices, resolve_backend
from gpueq.backends.contract import Backend
from gpueq.errors import GpueqError, InputError
from gpueq.runs.workers import Executor, Result, Workers
from gpueq.version import VERSION

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # for a first worker to join
RECOUNT_SECONDS = 5  # between looks at how many workers there are


class ClusterExecutor(Executor):
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._client = _connect(str(workers.scheduler))
        try:
            _check_installations(self._client, str(workers.scheduler))
        except BaseException:
            self._client.close()
            raise
        self._slots, self._counted = 1, -float("inf")
        self._tasks: set[Any] = set()  # Dask drops a task that nobody refers to.

    @property
    def slots(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            try:
                self._slots = max(1, sum(self._client.nthreads().values()))
            except Exception as error:
                raise self._explain(error) from None
            self._counted = time.monotonic()
        return self._slots

    def submit(self, work: Callable[[Backend], Result]) -> Future[tuple[Result, str]]:
        # As bytes, the work is opened only once the worker's version is known to be right.
        job = (VERSION, self._workers.backend, self._workers.threads or 1, pickle.dumps(work))
        try:
            task = self._client.submit(_run_on_worker, *job, pure=False)
        except Exception as error:
            raise self._explain(error) from None
        future: Future[tuple[Result, str]] = Future()

        def fetch(task: Any) -> None:
            try:
                future.set_result(task.result())
            except BaseException as error:
                future.set_exception(self._explain(error))
            finally:
                self._tasks.discard(task)
                task.release()

        self._tasks.add(task)
        task.add_done_callback(fetch)
        return future

    def close(self) -> None:
        # Closing after the scheduler is lost makes Dask log tracebacks, which bury the error.
        log = logging.getLogger("distributed.client")
        disabled, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = disabled

    def _explain(self, error: BaseException) -> GpueqError:
        if isinstance(error, GpueqError):
            return error
        if self._client.status != "running":
            return GpueqError(
                f"lost the scheduler at {self._workers.scheduler}: repeat the command to resume"
            )
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        return GpueqError(f"the cluster at {self._workers.scheduler} failed ({cause})")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise GpueqError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    scheme, _, place = address.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme not in ("", "tcp", "tls") or not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"write the scheduler's address as tcp://HOST:PORT, not {address!r}")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise GpueqError(f"cannot reach a Dask scheduler at {address} ({error})") from None


def _check_installations(client: Any, address: str) -> None:
    """Ask through the standard library, which a machine without gpueq can still import."""
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise GpueqError(
            f"the scheduler at {address} has no workers: start one with `dask worker {address}`"
        ) from None
    ask = (importlib.metadata.version, "gpueq")
    try:
        client.run_on_scheduler(*ask)
    except ImportError:
        raise GpueqError(f"install gpueq {VERSION} on the scheduler at {address}") from None
    for worker, version in client.run(*ask, on_error="return").items():
        if isinstance(version, ImportError):
            raise GpueqError(f"install gpueq {VERSION} on the worker at {worker}")
        if isinstance(version, str) and version != VERSION:
            raise _mismatch(f"the worker at {worker}", version, VERSION)


def _mismatch(worker: str, has: str, needs: str) -> GpueqError:
    return GpueqError(f"{worker} has gpueq {has}, and this run needs {needs} on every machine")


_this_thread = threading.local()
_turns = itertools.count()


def _run_on_worker(version: str, name: str, threads: int, work: bytes) -> tuple[Any, str]:
    """Each of a worker's threads keeps a backend, and they take the machine's GPUs in turn."""
    if version != VERSION:
        raise _mismatch("a worker", VERSION, version)
    backends = vars(_this_thread)
    key = f"{name} {threads}"
    if key not in backends:
        best, device = resolve_backend(name), None
        if best == "cuda":
            devices = cuda_devices(None)
            device = devices[next(_turns) % len(devices)]
        backends[key] = choose_backend(best, threads, device)
    return pickle.loads(work)(backends[key]), backends[key].name
