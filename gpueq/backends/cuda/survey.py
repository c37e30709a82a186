"""Which GPUs work, and why the others do not.

To try a card is to make a context on it, which holds some of its memory until the process ends and
can shut other programs out. So a process tries only the cards that it is about to use, and a mere
look at them is left to other processes.
"""

import ctypes
import functools
import os
import re
import subprocess
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from gpueq.backends.cuda.device import Gpu, GpuError, cause, trusted

# The usual ways to say "no GPU" in CUDA_VISIBLE_DEVICES. Slurm writes NoDevFiles.
_HIDING = re.compile(r"|-\d+|none|void|nodevfiles", re.IGNORECASE)

# The oldest NVIDIA driver for each major version of CUDA.
_OLDEST_DRIVER = {12: 525, 13: 580}

_INSTALL = (
    'in the gpueq checkout, run pip install ".[cuda13]" for a card of sm_75 or later with driver '
    '580+, or pip install ".[cuda12]" for an older card or driver 525+'
)
_REINSTALL = f"uninstall every cupy package; then, {_INSTALL}"

# Far longer than a cold start of Python, CuPy and the compiler, so only a card that hangs meets it.
_TRIAL_SECONDS = 120
_TRIAL = """
import sys
sys.path[:] = sys.argv[2:]
from gpueq.backends.cuda.survey import fault_of
print("\\n" + fault_of(int(sys.argv[1])))
"""


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    memory: int  # bytes


@dataclass(frozen=True)
class Survey:
    """Some devices, and why others cannot be used. There can be some of each."""

    devices: tuple[Device, ...] = ()
    problem: str | None = None
    advice: str | None = None
    broken: bool = False  # the user has reason to expect a GPU that does not work


@functools.cache
def visible_gpus() -> Survey:
    """The devices that the driver shows. None has been tried, and none gets a context."""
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
        problem = f"CUDA does not start: {cause(error)}"
        return Survey((), problem, _check_driver(visible), broken=True)


def _without_cupy(error: Exception) -> Survey:
    if not (isinstance(error, ModuleNotFoundError) and error.name == "cupy"):
        return Survey((), f"CuPy cannot be imported: {cause(error)}", _REINSTALL, broken=True)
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
    return _describe(runtime, count)


def _check_driver(visible: str | None) -> str:
    also = "" if visible is None else f" that CUDA_VISIBLE_DEVICES={visible} names"
    return f"check that nvidia-smi lists a GPU{also}"


def _describe(runtime: Any, count: int) -> Survey:
    devices, faults = [], []
    for number in range(count):
        try:
            found = runtime.getDeviceProperties(number)
        except Exception as error:
            faults.append(f"GPU {number} failed: {cause(error)}")
        else:
            name = found["name"].decode(errors="replace")
            devices.append(Device(number, name, found["totalGlobalMem"]))
    return _surveyed(devices, faults)


def usable_gpus(among: Collection[int] | None = None, most: int | None = None) -> Survey:
    """Try the visible devices, or those `among` them, in this process until `most` have worked."""
    visible = visible_gpus()
    if not visible.devices:
        return visible
    devices: list[Device] = []
    faults = [visible.problem]
    for device in visible.devices:
        if len(devices) == most or (among is not None and device.number not in among):
            continue
        if fault := fault_of(device.number):
            faults.append(fault)
        else:
            devices.append(device)
    return _surveyed(devices, faults)


def inspect_gpus() -> Survey:
    """Try every visible device, each in a process of its own, so that no context is left."""
    visible = visible_gpus()
    if not visible.devices:
        return visible
    with ThreadPoolExecutor(len(visible.devices)) as pool:
        faults = list(pool.map(_fault_seen_apart, [device.number for device in visible.devices]))
    devices = [device for device, fault in zip(visible.devices, faults, strict=True) if not fault]
    return _surveyed(devices, [visible.problem, *faults])


@functools.cache
def fault_of(number: int) -> str:
    """Why a device does not give a known answer; empty if it does."""
    try:
        Gpu(number)
    except GpuError as error:
        return str(error)
    return ""


def _fault_seen_apart(number: int) -> str:
    if number in trusted():  # In exclusive mode, this process's context would shut another out.
        return ""
    command = [sys.executable, "-c", _TRIAL, str(number), *map(str, sys.path)]
    try:
        trial = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"GPU {number} gave no answer in {_TRIAL_SECONDS} s"
    if trial.returncode:
        last_words = trial.stderr.strip().rpartition("\n")[2] or f"status {trial.returncode}"
        return f"GPU {number} ended the process that tried it: {last_words}"
    return trial.stdout.splitlines()[-1]


def _surveyed(devices: Sequence[Device], faults: Sequence[str | None]) -> Survey:
    if not any(faults):
        return Survey(tuple(devices))
    advice = f"check the card with nvidia-smi; if it is healthy and free, {_REINSTALL}"
    return Survey(tuple(devices), "; ".join(filter(None, faults)), advice, broken=True)
