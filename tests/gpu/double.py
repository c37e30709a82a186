"""A test double for CuPy that runs kernels on the emulator, and rejects what CuPy lets through."""

import os
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest import mock

import numpy as np

from gpueq.backends.cuda import device, survey
from tests.gpu.double_objects import (
    CompileError,
    CUDARuntimeError,
    DeviceArray,
    Kernel,
    OutOfMemoryError,
    PinnedMemory,
    Stream,
)
from tests.gpu.emulator.build import KernelBug


@dataclass
class Machine:
    """What the double pretends to run on. A test may change it at any time."""

    devices: int = 1
    multiprocessors: int = 2
    memory: int = 2**30  # also the largest array
    l2_cache: int = 50 << 20
    driver: int = 13000  # the CUDA version that the driver supports, or 0 for no driver
    runtime: int = 13020
    import_error: Exception | None = None
    # By device number: "busy", "compile", "launch" or "wrong answer".
    faults: dict[int, str] = field(default_factory=dict)

    sanitizer: str | None = None  # "address" (with UBSan) or "thread"
    backward: bool = False  # the order of blocks, warps and lanes
    skips_kernels: bool = False  # Launches are only recorded, but for the known answer's.

    # Records, as (device number, kernel name).
    compiles: list[tuple[int, str]] = field(default_factory=list)
    launches: list[tuple[int, str]] = field(default_factory=list)
    contexts: set[int] = field(default_factory=set)  # the devices that this process has one on
    streams: list[int] = field(default_factory=list)  # each one's device
    # The size of each copy, in bytes.
    uploads: list[int] = field(default_factory=list)
    downloads: list[int] = field(default_factory=list)
    pinned_downloads: list[int] = field(default_factory=list)  # some of `downloads`

    emulated = True


class Cupy:
    """Stands in for the module. It has only the names that gpueq uses."""

    __spec__ = None
    ndarray = DeviceArray

    def __init__(self, folder, machine):
        self.folder, self.machine = folder, machine
        self.thread = threading.local()
        self._started = False
        runtime = SimpleNamespace(
            driverGetVersion=lambda: machine.driver,
            runtimeGetVersion=lambda: machine.runtime,
            getDeviceCount=self._count,
            getDeviceProperties=self._properties,
            setDevice=self._set_device,
        )
        self.cuda = SimpleNamespace(
            runtime=runtime,
            driver=SimpleNamespace(ctxGetCurrent=self._context, ctxSetCurrent=self._set_context),
            Stream=lambda **options: Stream(self, **options),
            alloc_pinned_memory=PinnedMemory,
        )

    def current(self):
        """The calling thread's device. CuPy would fall back on device 0, and hide the mistake."""
        if not self._context():
            raise KernelBug("CuPy was used outside a device's context")
        return self._context() - 1

    def stream(self):
        """The calling thread's stream. CuPy would fall back on the one that all threads share."""
        if getattr(self.thread, "stream", None) is None:
            raise KernelBug("CuPy was used outside a stream")
        return self.thread.stream

    def asarray(self, host, *, blocking=False):
        self._reserve(host.nbytes)
        self.machine.uploads.append(host.nbytes)
        array = self._written(host.copy(order="K"))
        if blocking:
            self.stream().synchronize()
        return array

    def zeros(self, shape, dtype):
        self._reserve(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return self._written(np.zeros(shape, dtype))

    def _written(self, data):
        array = DeviceArray(self, self.current(), data)
        array._use(self.stream(), writing=True)
        return array

    def RawModule(self, *, code, options):  # noqa: N802
        if not isinstance(options, tuple):
            raise KernelBug("RawModule's options must be a tuple")
        return SimpleNamespace(get_function=lambda name: self._compile(code, name))

    def _compile(self, source, name):
        if self.machine.faults.get(self.current()) == "compile":
            raise CompileError("nvrtc: error: invalid value for --gpu-architecture (-arch)\n")
        self.machine.compiles.append((self.current(), name))
        return Kernel(self, source, name)

    def _reserve(self, size):
        if size > self.machine.memory:
            raise OutOfMemoryError(f"Out of memory allocating {size:,} bytes")

    def _count(self):
        self._started = True
        if self.machine.driver // 1000 < self.machine.runtime // 1000:
            raise CUDARuntimeError(
                "cudaErrorInsufficientDriver: "
                "CUDA driver version is insufficient for CUDA runtime version"
            )
        if not self.machine.devices:
            raise CUDARuntimeError("cudaErrorNoDevice: no CUDA-capable device is detected")
        return self.machine.devices

    def _properties(self, number):
        return {
            "name": f"Emulated GPU {number}".encode(),
            "multiProcessorCount": self.machine.multiprocessors,
            "totalGlobalMem": self.machine.memory,
            "l2CacheSize": self.machine.l2_cache,
        }

    def _set_device(self, number):
        """As since CUDA 12, this makes the device's context."""
        if not 0 <= number < self._count():
            raise CUDARuntimeError("cudaErrorInvalidDevice: invalid device ordinal")
        if self.machine.faults.get(number) == "busy":
            raise CUDARuntimeError("cudaErrorDevicesUnavailable: device is busy or unavailable")
        self.machine.contexts.add(number)
        self._set_context(number + 1)

    def _context(self):
        """The calling thread's device plus one, or 0 for none."""
        if not self._started:
            raise CUDARuntimeError("CUDA_ERROR_NOT_INITIALIZED: initialization error")
        return getattr(self.thread, "context", 0)

    def _set_context(self, context):
        self.thread.context = context


NO_CUPY = ModuleNotFoundError("No module named 'cupy'", name="cupy")


class _Importer:
    """Makes `import cupy` raise."""

    def __init__(self, error):
        self._error = error

    def find_spec(self, name, path=None, target=None):
        if name == "cupy":
            raise self._error


def forget_devices():
    """Empty what gpueq remembers of the devices for the life of a process."""
    for module in (device, survey):
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()


@contextmanager
def emulated_gpu(folder, **settings):
    """Put the double in CuPy's place, with builds in `folder`. Yields `Machine(**settings)`."""
    machine = Machine(**settings)
    importer = _Importer(machine.import_error)
    real, visible = sys.modules.pop("cupy", None), os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    if machine.import_error:
        sys.meta_path.insert(0, importer)
    else:
        sys.modules["cupy"] = Cupy(folder, machine)
    forget_devices()
    try:
        with (
            mock.patch.object(survey, "_driver_installed", side_effect=lambda: machine.driver > 0),
            # Another process would not have the double.
            mock.patch.object(survey, "_fault_seen_apart", survey.fault_of),
        ):
            yield machine
    finally:
        forget_devices()
        sys.modules.pop("cupy", None)
        if importer in sys.meta_path:
            sys.meta_path.remove(importer)
        if real is not None:
            sys.modules["cupy"] = real
        if visible is not None:
            os.environ["CUDA_VISIBLE_DEVICES"] = visible
