"""The layer over CuPy, on working and broken machines."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import gpueq
from gpueq.backends.cuda import device
from gpueq.backends.cuda.device import Device, Gpu, Survey, kernel_source, survey
from gpueq.errors import GpueqError
from tests.gpu.double import NO_CUPY


def sum_of_squares(card, numbers, blocks=3, threads=96):
    total = card.zeros(1, np.uint64)
    uploaded = card.upload(numbers, np.int32)
    card.launch("known_answer", blocks, threads, uploaded, np.int32(len(numbers)), total)
    card.synchronize()
    return card.download(total)[0]


@pytest.mark.parametrize(("blocks", "threads"), [(1, 32), (3, 96), (2, 1024)])
def test_launch(gpu, blocks, threads):
    assert sum_of_squares(Gpu(0), range(1, 1001), blocks, threads) == 333_833_500


def test_known_answer_kernel_is_clean(sanitized_gpu):
    assert sum_of_squares(Gpu(0), range(1, 1001)) == 333_833_500


def test_upload_casts_and_packs(gpu):
    card, host = Gpu(0), np.arange(12).reshape(3, 4).T
    back = card.download(card.upload(host, np.int16))
    assert back.dtype == np.int16
    assert back.flags.c_contiguous
    assert (back == host).all()


def test_threads_keep_to_their_devices_and_each_device_is_checked_once(two_gpus):
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda n: sum_of_squares(Gpu(n % 2), [n, 1]), range(8)))
    assert sums == [n * n + 1 for n in range(8)]
    assert sorted(two_gpus.compiles) == [(0, "known_answer"), (1, "known_answer")]
    assert sorted(number for number, _ in two_gpus.launches) == [0] * 5 + [1] * 5


def test_cupy_errors_become_ours(emulate):
    machine = emulate(memory=10_000)
    card = Gpu(0)
    with pytest.raises(GpueqError, match=r"GPU 0 is out of memory.*16,000 bytes"):
        card.zeros(2000, np.int64)
    with pytest.raises(GpueqError, match=r"GPU 1 failed.*invalid device"):
        Gpu(1)
    machine.faults[0] = "launch"
    with pytest.raises(GpueqError, match=r"GPU 0 failed.*launch failure"):
        sum_of_squares(card, [1])


def test_survey_of_working_devices(two_gpus):
    assert survey() == Survey(tuple(Device(n, f"Emulated GPU {n}", 2**30) for n in (0, 1)))
    assert survey() is survey()


def failed_import():
    error = ImportError("\n=====\nFailed to import CuPy.\n" + "A page of advice.\n" * 50)
    error.__cause__ = ImportError("libnvrtc.so.13: cannot open shared object file")
    return error


@pytest.mark.parametrize(
    ("settings", "problem", "advice", "broken"),
    [
        ({"import_error": NO_CUPY, "driver": 0}, "not installed", '".[cuda13]"', False),
        ({"import_error": NO_CUPY}, "an NVIDIA driver, but CuPy is not", '".[cuda12]"', True),
        ({"import_error": failed_import()}, "libnvrtc.so.13", "uninstall", True),
        ({"import_error": ModuleNotFoundError("No cuda", name="cuda")}, "No cuda", "pip", True),
        ({"driver": 0}, "no NVIDIA driver", "580+", True),
        ({"driver": 12040}, "CUDA 12.4, and this CuPy needs CUDA 13", '".[cuda12]"', True),
        ({"driver": 11080, "runtime": 12090}, "too old", "driver to 525+", True),
        ({"devices": 0}, "cudaErrorNoDevice", "nvidia-smi", True),
        ({"faults": {0: "busy"}}, "busy", "nvidia-smi", True),
        ({"faults": {0: "compile"}}, "--gpu-architecture", '".[cuda12]"', True),
        ({"faults": {0: "launch"}}, "launch failure", "nvidia-smi", True),
        ({"faults": {0: "wrong answer"}}, "known-answer", "nvidia-smi", True),
    ],
)
def test_machine_without_a_working_device(emulate, settings, problem, advice, broken):
    emulate(**settings)
    found = survey()
    assert (found.devices, found.broken) == ((), broken)
    assert problem in found.problem
    assert advice in found.advice
    assert "\n" not in found.problem
    with pytest.raises(GpueqError, match="GPU 0"):
        Gpu(0)


def test_one_bad_device_leaves_the_other(emulate):
    emulate(devices=2, faults={0: "wrong answer"})
    found = survey()
    assert [working.number for working in found.devices] == [1]
    assert found.broken
    assert "GPU 0" in found.problem


@pytest.mark.parametrize(("visible", "broken"), [("", False), ("-1", False), ("7", True)])
def test_hiding_devices_is_no_fault_but_naming_a_missing_one_is(emulate, visible, broken):
    emulate(devices=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUDA_VISIBLE_DEVICES", visible)
        found = survey()
    assert (found.devices, found.broken) == ((), broken)
    assert "CUDA_VISIBLE_DEVICES" in found.advice


def test_headers_are_inlined_once_and_lines_keep_their_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr(device, "KERNELS", tmp_path)
    (tmp_path / "a.cuh").write_text("#pragma once\nint a;\n")
    (tmp_path / "b.cuh").write_text('#include "a.cuh"\nint b;\n')
    (tmp_path / "k.cu").write_text('#include "b.cuh"\n#include "a.cuh"  // again\nint k;\n')
    assert kernel_source("k").splitlines() == [
        *['#line 1 "k.cu"', '#line 1 "b.cuh"', '#line 1 "a.cuh"', "", "int a;"],
        *['#line 2 "b.cuh"', "int b;"],
        *['#line 2 "k.cu"', "", "int k;"],
    ]


@pytest.mark.parametrize("place", ["kernels", "gpueq/kernels"], ids=["checkout", "wheel"])
def test_kernels_are_found(tmp_path, place):
    skipped = shutil.ignore_patterns("__pycache__", "kernels")
    shutil.copytree(Path(gpueq.__file__).parent, tmp_path / "gpueq", ignore=skipped)
    (tmp_path / place).mkdir()
    (tmp_path / place / "k.cu").write_text("int found;")
    script = "from gpueq.backends.cuda.device import kernel_source; print(kernel_source('k'))"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "int found;" in output
