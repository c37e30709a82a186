"""Fixtures that give a test a GPU: a real one where there is one, or else an emulated one."""

import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from gpueq.backends.cuda import device
from tests.gpu.double import emulated_gpu, forget_devices
from tests.gpu.emulator.build import COMPILER


@pytest.fixture(scope="session")
def emulator_folder(request):
    # Imported late: pytest cannot rewrite the asserts of a plugin that is already imported.
    from tests.command import need

    need(COMPILER, "the CUDA emulator needs g++")
    return request.config.cache.mkdir("emulator")


@pytest.fixture(scope="session")
def _real_gpu_works():
    if os.environ.get("GPUEQ_EMULATE"):
        return False
    forget_devices()
    return any(found.number == 0 for found in device.survey().devices)


@pytest.fixture
def emulate(emulator_folder):
    """`emulate(driver=0)` installs the double until the test ends, and returns its `Machine`."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(emulated_gpu(emulator_folder, **settings))


@pytest.fixture
def gpu(request, _real_gpu_works):
    """Makes `Gpu(0)` work. `.emulated` says how; set GPUEQ_EMULATE to pass over a real device."""
    if _real_gpu_works:
        return SimpleNamespace(emulated=False)
    return request.getfixturevalue("emulate")()


@pytest.fixture
def two_gpus(emulate):
    return emulate(devices=2)


@pytest.fixture(params=["address-forward", "address-backward", "thread-forward", "thread-backward"])
def sanitized_gpu(request, emulate):
    """An emulated GPU on which a sanitizer's report fails the test."""
    machine = emulate()
    # The known-answer kernel has its own tests, and need not slow down every other.
    device.Gpu(0)
    machine.sanitizer, order = request.param.split("-")
    machine.backward = order == "backward"
    return machine
