"""The thin layer over CuPy: which devices work, and how to run a kernel on one.

CuPy is optional and slow to import, so only functions import it.
"""

import ctypes
import functools
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gpueq.errors import GpueqError

DeviceArray: TypeAlias = Any  # a cupy.ndarray

# Without fused multiply-adds, doubles round as they do on the CPU.
NVRTC_OPTIONS = ("--std=c++17", "--fmad=false")

# A wheel holds the kernels inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parents[2]
KERNELS = _PACKAGE / "kernels" if (_PACKAGE / "kernels").is_dir() else _PACKAGE.parent / "kernels"

_LOCAL_INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')

# The usual ways to say "no GPU" in CUDA_VISIBLE_DEVICES. Slurm writes NoDevFiles.
_HIDING = re.compile(r"|-\d+|none|void|nodevfiles", re.IGNORECASE)

# The oldest NVIDIA driver for each major version of CUDA.
_OLDEST_DRIVER = {12: 525, 13: 580}

_INSTALL = (
    'in the gpueq checkout, run pip install ".[cuda13]" for a card of sm_75 or later with driver '
    '580+, or pip install ".[cuda12]" for an older card or driver 525+'
)
_REINSTALL = f"uninstall every cupy package; then, {_INSTALL}"

_compiling = threading.RLock()


def kernel_source(name: str) -> str:
    """The text of a kernel with each of its local headers inlined once.

    CuPy keys its disk cache on this text, so it would not notice a change to an included file.
    """
    return "".join(f"{line}\n" for line in _inlined(f"{name}.cu", set()))


def _inlined(file: str, seen: set[str]) -> Iterator[str]:
    seen.add(file)
    yield f'#line 1 "{file}"'
    for number, line in enumerate((KERNELS / file).read_text("utf-8").splitlines(), start=1):
        include = _LOCAL_INCLUDE.match(line)
        if include and include[1] not in seen:
            yield from _inlined(include[1], seen)
            yield f'#line {number + 1} "{file}"'
        else:
            yield "" if include or line.strip() == "#pragma once" else line


class Gpu:
    """One device that has given a known answer. Any thread may call its methods."""

    def __init__(self, number: int) -> None:
        self.number = number
        with self._current() as cupy:
            properties = cupy.cuda.runtime.getDeviceProperties(number)
        self.name: str = properties["name"].decode(errors="replace")
        self.multiprocessors: int = properties["multiProcessorCount"]
        self.memory: int = properties["totalGlobalMem"]
        with _compiling:
            if number not in _trusted():
                self._check_known_answer()
                _trusted().add(number)

    def upload(self, host_array: ArrayLike, dtype: DTypeLike) -> DeviceArray:
        """A C-contiguous copy on the device, cast to `dtype`."""
        contiguous = np.ascontiguousarray(host_array, dtype)
        with self._current() as cupy:
            return cupy.asarray(contiguous, blocking=True)

    def resident(self, name: str, make: Callable[[], NDArray[Any]]) -> DeviceArray:
        """A table that is uploaded once, and stays on the device as long as the process lives."""
        with _compiling:
            if (self.number, name) not in _resident():
                table = make()
                _resident()[self.number, name] = self.upload(table, table.dtype)
            return _resident()[self.number, name]

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
        with self._current() as cupy:
            return cupy.zeros(shape, dtype)

    def download(self, array: DeviceArray) -> NDArray[Any]:
        """A copy on the host, made once the launches so far have finished."""
        with self._current():
            return np.asarray(array.get())

    def synchronize(self) -> None:
        with self._current() as cupy:
            cupy.cuda.runtime.deviceSynchronize()

    def launch(
        self, kernel_name: str, blocks: int, threads: int, *args: DeviceArray | np.generic
    ) -> None:
        """Start a kernel, and return without waiting for it.

        CuPy does not check arguments against the kernel's parameters: pass contiguous arrays of
        this device and NumPy scalars, each of exactly the declared type.
        """
        with self._current():
            with _compiling:
                kernel = _compiled(self.number, kernel_name)
            kernel((int(blocks),), (int(threads),), args)

    @contextmanager
    def _current(self) -> Iterator[Any]:
        """Yield CuPy, with this device current on the calling thread."""
        try:
            import cupy

            with cupy.cuda.Device(self.number):
                yield cupy
        except MemoryError as error:
            raise GpueqError(f"GPU {self.number} is out of memory: {_cause(error)}") from error
        # CuPy's errors have no common base: the compiler's derives from Exception itself.
        except Exception as error:
            raise GpueqError(f"GPU {self.number} failed: {_cause(error)}") from error

    def _check_known_answer(self) -> None:
        # The squares are large enough to need both halves of a 64-bit shuffle.
        numbers = [1_000_003 * n for n in range(-100, 200)]
        total = self.zeros(1, np.uint64)
        uploaded = self.upload(numbers, np.int32)
        self.launch("known_answer", 2, 64, uploaded, np.int32(len(numbers)), total)
        answer, expected = int(self.download(total)[0]), sum(n * n for n in numbers)
        if answer != expected:
            raise GpueqError(
                f"GPU {self.number} failed a known-answer check: it gave {answer}, not {expected}"
            )


@functools.cache
def _trusted() -> set[int]:
    """The devices that have passed the known-answer check in this process."""
    return set()


@functools.cache
def _resident() -> dict[tuple[int, str], DeviceArray]:
    return {}


@functools.cache
def _compiled(number: int, name: str) -> Any:
    """A kernel for the current device, whose `number` is only the cache's key."""
    import cupy

    return cupy.RawModule(code=kernel_source(name), options=NVRTC_OPTIONS).get_function(name)


def _cause(error: BaseException) -> str:
    """An error on one line. CuPy wraps a failed import in a page of advice."""
    if isinstance(error, ImportError) and error.__cause__:
        error = error.__cause__
    return " ".join(str(error).split())[:500] or type(error).__name__


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    memory: int  # bytes


@dataclass(frozen=True)
class Survey:
    """The devices that work, and why others do not. There can be some of each."""

    devices: tuple[Device, ...] = ()
    problem: str | None = None
    advice: str | None = None
    broken: bool = False  # the user has reason to expect a GPU that does not work


@functools.cache
def survey() -> Survey:
    """Try every visible device, once per process."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is not None and _HIDING.fullmatch(visible.strip()):
        return Survey((), "CUDA_VISIBLE_DEVICES hides every GPU", "unset CUDA_VISIBLE_DEVICES")
    try:
        import cupy
    except Exception as error:
        return _without_cupy(error)
    try:
        return _survey_driver(cupy.cuda.runtime, visible)
    except Exception as error:
        problem = f"CUDA does not start: {_cause(error)}"
        return Survey((), problem, _check_driver(visible), broken=True)


def _without_cupy(error: Exception) -> Survey:
    if not (isinstance(error, ModuleNotFoundError) and error.name == "cupy"):
        return Survey((), f"CuPy cannot be imported: {_cause(error)}", _REINSTALL, broken=True)
    if _driver_installed():
        return Survey((), "there is an NVIDIA driver, but CuPy is not installed", _INSTALL, True)
    return Survey((), "CuPy is not installed, and there is no NVIDIA driver", _INSTALL)


def _driver_installed() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _survey_driver(runtime: Any, visible: str | None) -> Survey:
    # Counting devices gives the same error for no driver and an old one, so ask for versions first.
    driver = runtime.driverGetVersion()
    if not driver:
        advice = "install an NVIDIA driver: 580+ for the cuda13 extra, or 525+ for cuda12"
        return Survey((), "CuPy is installed, but there is no NVIDIA driver", advice, broken=True)
    needed = runtime.runtimeGetVersion() // 1000
    if driver // 1000 < needed:
        problem = (
            f"the NVIDIA driver is too old: it supports CUDA {driver // 1000}."
            f"{driver % 1000 // 10}, and this CuPy needs CUDA {needed}"
        )
        oldest = f" to {_OLDEST_DRIVER[needed]}+" if needed in _OLDEST_DRIVER else ""
        return Survey((), problem, f"update the driver{oldest}, or {_REINSTALL}", broken=True)
    count = runtime.getDeviceCount()
    if not count:
        return Survey((), "the NVIDIA driver shows no GPU", _check_driver(visible), broken=True)
    return _survey_devices(count)


def _check_driver(visible: str | None) -> str:
    also = "" if visible is None else f" that CUDA_VISIBLE_DEVICES={visible} names"
    return f"check that nvidia-smi lists a GPU{also}"


def _survey_devices(count: int) -> Survey:
    devices, problems = [], []
    for number in range(count):
        try:
            gpu = Gpu(number)
        except GpueqError as error:
            problems.append(str(error))
        else:
            devices.append(Device(number, gpu.name, gpu.memory))
    if not problems:
        return Survey(tuple(devices))
    advice = f"check the card with nvidia-smi; if it is healthy and free, {_REINSTALL}"
    return Survey(tuple(devices), "; ".join(problems), advice, broken=True)
