"""A test double for CuPy that runs kernels on the emulator, and rejects what CuPy lets through."""

import os
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest import mock

import numpy as np

from gpueq.backends.cuda import device
from tests.gpu.emulator.build import KernelBug
from tests.gpu.emulator.program import Program


@dataclass
class Machine:
    """What the double pretends to run on. A test may change it at any time."""

    devices: int = 1
    multiprocessors: int = 2
    memory: int = 2**30  # also the largest array
    driver: int = 13000  # the CUDA version that the driver supports, or 0 for no driver
    runtime: int = 13020
    import_error: Exception | None = None
    # By device number: "busy", "compile", "launch" or "wrong answer".
    faults: dict[int, str] = field(default_factory=dict)

    sanitizer: str | None = None  # "address" (with UBSan) or "thread"
    backward: bool = False  # the order of blocks, warps and lanes

    # Records, as (device number, kernel name).
    compiles: list[tuple[int, str]] = field(default_factory=list)
    launches: list[tuple[int, str]] = field(default_factory=list)

    emulated = True


class CUDARuntimeError(RuntimeError):
    pass


class OutOfMemoryError(MemoryError):
    pass


class CompileError(Exception):
    pass


class DeviceArray:
    """Offers only what needs no kernel of CuPy's own: views, and a copy to the host."""

    def __init__(self, cupy, number, data):
        self._cupy, self._number, self._data = cupy, number, data
        self.shape, self.dtype, self.ndim = data.shape, data.dtype, data.ndim
        self.size, self.nbytes = data.size, data.nbytes

    def __len__(self):
        return len(self._data)

    def __getitem__(self, index):
        index = index if isinstance(index, tuple) else (index,)
        return self._view(self._data[index if Ellipsis in index else (*index, ...)])

    def reshape(self, *shape):
        return self._view(self._data.reshape(*shape))

    def get(self):
        if self._number != self._cupy.current():
            raise KernelBug(f"an array of device {self._number} was read from another device")
        return self._data.copy()

    def __array__(self, *args, **kwargs):
        raise KernelBug("a device array was used as a host array")

    def _view(self, data):
        if data.size and not np.may_share_memory(data, self._data):
            raise KernelBug("only views of a device array are emulated")
        return DeviceArray(self._cupy, self._number, data)


class Kernel:
    def __init__(self, cupy, source, name):
        self._cupy, self._source, self._name = cupy, source, name
        self._number = cupy.current()

    def __call__(self, grid, block, args):
        machine, number = self._cupy.machine, self._cupy.current()
        if number != self._number:
            raise KernelBug(f"{self._name} was compiled for device {self._number}, not {number}")
        (blocks,), (threads,) = grid, block
        # CuPy turns an empty grid into one block.
        if not (0 < blocks < 2**31 and 0 < threads <= 1024):
            raise KernelBug(f"{self._name} cannot run {blocks} blocks of {threads} threads")
        program = Program(self._cupy.folder, self._source, self._name, machine.sanitizer)
        if len(args) != len(program.parameters):
            count = len(program.parameters)
            raise KernelBug(f"{self._name} takes {count} arguments, not {len(args)}")
        for place, (parameter, value) in enumerate(zip(program.parameters, args, strict=True), 1):
            if fault := _mismatch(parameter, value, number):
                raise KernelBug(f"argument {place} of {self._name} {fault}")

        machine.launches.append((number, self._name))
        if machine.faults.get(number) == "launch":
            raise CUDARuntimeError("cudaErrorLaunchFailure: unspecified launch failure")
        if machine.faults.get(number) != "wrong answer":
            values = [value._data if isinstance(value, DeviceArray) else value for value in args]
            program.launch(blocks, threads, values, machine.backward)


def _mismatch(parameter, value, number):
    if parameter.pointer and not isinstance(value, DeviceArray):
        return f"must be a device array, not {type(value).__name__}"
    if not parameter.pointer and not isinstance(value, np.generic):
        return f"must be a NumPy {parameter.dtype} scalar, not {type(value).__name__}"
    if value.dtype != parameter.dtype:
        return f"must be {parameter.dtype}, not {value.dtype}"
    if parameter.pointer and not value._data.flags.c_contiguous:
        return "is strided"
    if parameter.pointer and value._number != number:
        return f"is on device {value._number}, not {number}"
    return None


class Cupy:
    """Stands in for the module. It has only the names that gpueq uses."""

    __spec__ = None
    ndarray = DeviceArray

    def __init__(self, folder, machine):
        self.folder, self.machine = folder, machine
        self._thread = threading.local()
        runtime = SimpleNamespace(
            driverGetVersion=lambda: machine.driver,
            runtimeGetVersion=lambda: machine.runtime,
            getDeviceCount=self._count,
            getDeviceProperties=self._properties,
            deviceSynchronize=self.current,
        )
        self.cuda = SimpleNamespace(Device=self._device, runtime=runtime)

    def current(self):
        """The calling thread's device. CuPy would fall back on device 0, and hide the mistake."""
        number = getattr(self._thread, "number", None)
        if number is None:
            raise KernelBug("CuPy was used outside a device's context")
        return number

    def asarray(self, host, *, blocking=False):
        self._reserve(host.nbytes)
        return DeviceArray(self, self.current(), host.copy(order="K"))

    def zeros(self, shape, dtype):
        self._reserve(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return DeviceArray(self, self.current(), np.zeros(shape, dtype))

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
        }

    @contextmanager
    def _device(self, number):
        if not 0 <= number < self._count():
            raise CUDARuntimeError("cudaErrorInvalidDevice: invalid device ordinal")
        if self.machine.faults.get(number) == "busy":
            raise CUDARuntimeError("cudaErrorDevicesUnavailable: device is busy or unavailable")
        before = getattr(self._thread, "number", None)
        self._thread.number = number
        try:
            yield
        finally:
            self._thread.number = before


NO_CUPY = ModuleNotFoundError("No module named 'cupy'", name="cupy")


class _Importer:
    """Makes `import cupy` raise."""

    def __init__(self, error):
        self._error = error

    def find_spec(self, name, path=None, target=None):
        if name == "cupy":
            raise self._error


def forget_devices():
    """Empty what device.py remembers for the life of a process."""
    for cached in (device.survey, device._trusted, device._compiled, device._resident):
        cached.cache_clear()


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
        with mock.patch.object(device, "_driver_installed", side_effect=lambda: machine.driver > 0):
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
