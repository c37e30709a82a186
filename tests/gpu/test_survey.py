"""Which devices are tried and used, on working and broken machines."""

import threading
from contextlib import nullcontext

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.backends.cuda import survey
from gpueq.backends.cuda.device import Gpu
from gpueq.backends.cuda.survey import Device, Survey, inspect_gpus, usable_gpus
from gpueq.errors import GpueqError, GpueqWarning, InputError
from gpueq.runs.local import MOST_STREAMS, STREAM_BYTES
from gpueq.runs.shards import Shard, run_shards
from gpueq.runs.workers import Workers
from tests.gpu import fixtures
from tests.gpu.double import NO_CUPY

IN_ANOTHER_PROCESS = survey._fault_seen_apart


def test_survey_of_working_devices(two_gpus):
    assert usable_gpus() == Survey(tuple(Device(n, f"Emulated GPU {n}", 2**30) for n in (0, 1)))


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
    found = usable_gpus()
    assert (found.devices, found.broken) == ((), broken)
    assert problem in found.problem
    assert advice in found.advice
    assert "\n" not in found.problem
    with pytest.raises(GpueqError, match="GPU 0"):
        Gpu(0)


@pytest.mark.parametrize(("visible", "broken"), [("", False), ("-1", False), ("7", True)])
def test_hiding_devices_is_no_fault_but_naming_a_missing_one_is(emulate, visible, broken):
    emulate(devices=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUDA_VISIBLE_DEVICES", visible)
        found = usable_gpus()
    assert (found.devices, found.broken) == ((), broken)
    assert "CUDA_VISIBLE_DEVICES" in found.advice


def squares(count, workers, first=lambda: None):
    """Run shards that each square their number on a GPU, and return the squares in order."""

    def square(number, backend):
        first()
        card = backend._gpu
        total = card.zeros(1, np.uint64)
        card.launch("known_answer", 1, 32, card.upload([number], np.int32), np.int32(1), total)
        return card.download(total)[0]

    saved = {}
    shards = [Shard(n, lambda backend, n=n: square(n, backend), 1.0) for n in range(count)]
    assert run_shards(shards, saved.__setitem__, workers) == ["cuda"]
    return [saved[n] for n in range(count)]


@pytest.mark.parametrize("fault", ["busy", "compile", "wrong answer"])
def test_a_bad_first_device_leaves_the_other(emulate, fault):
    emulate(devices=2, faults={0: fault})
    with pytest.warns(GpueqWarning, match="GPU 0"):
        assert squares(4, Workers(threads=2)) == [0, 1, 4, 9]
    with pytest.raises(InputError, match=r"the working GPUs are \[1\].*GPU 0"):
        squares(4, Workers(devices=[0, 1]))


@pytest.mark.parametrize(
    ("use", "contexts"),
    [
        (survey.visible_gpus, set()),
        (choose_backend, {0}),
        (lambda: choose_backend("cuda", device=2), {2}),
        (lambda: squares(4, Workers(devices=[1])), {1}),
        (lambda: squares(2, Workers(threads=4)), {0, 1}),
        (lambda: squares(4, Workers(threads=1)), {0, 1, 2}),
    ],
)
def test_only_devices_in_use_get_a_context(emulate, use, contexts):
    machine = emulate(devices=3)
    use()
    assert machine.contexts == contexts


def test_a_look_at_the_devices_is_left_to_other_processes(
    emulate, emulator_folder, tmp_path, monkeypatch
):
    (tmp_path / "cupy.py").write_text(f"""
import os, sys
from tests.gpu.double import Cupy, Machine
print("a library's chatter", end="")
if sys.argv[1] == "2":
    os._exit(9)
sys.modules["cupy"] = Cupy({str(emulator_folder)!r}, Machine(devices=3, faults={{0: "busy"}}))
""")
    machine = emulate(devices=3)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        patch.setattr(survey, "_fault_seen_apart", IN_ANOTHER_PROCESS)
        found = inspect_gpus()
    assert [device.number for device in found.devices] == [1]
    assert "GPU 0 failed: cudaErrorDevicesUnavailable" in found.problem
    assert "GPU 2 ended the process that tried it: status 9" in found.problem
    assert not machine.contexts


@pytest.mark.parametrize(
    ("threads", "memory", "streams"),
    [(3, 80 << 30, 3), (20, 80 << 30, MOST_STREAMS), (4, 2 * STREAM_BYTES, 2), (4, 1 << 20, 1)],
)
def test_threads_work_at_once_on_the_streams_of_one_device(emulate, threads, memory, streams):
    machine = emulate(memory=memory)
    together = threading.Barrier(streams, timeout=60)
    count = -(-threads // streams) * streams
    assert squares(count, Workers(threads=threads), together.wait) == [n * n for n in range(count)]
    assert len(machine.streams) == streams


@pytest.mark.parametrize(
    ("failing", "named", "goes_on"),
    [([0], None, True), ([0], [0, 1], False), ([0, 1], None, False)],
)
def test_a_device_that_fails_in_a_run_leaves_its_shards_to_the_others(
    two_gpus, failing, named, goes_on
):
    def fail():
        two_gpus.faults.update(dict.fromkeys(failing, "launch"))

    with (
        nullcontext() if named else pytest.warns(GpueqWarning, match="going on with the other"),
        nullcontext() if goes_on else pytest.raises(GpueqError, match="launch failure"),
    ):
        assert squares(9, Workers(threads=4, devices=named), fail) == [n * n for n in range(9)]


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({}, "CUDA device: GPU 0, Emulated GPU 0"),
        ({"import_error": NO_CUPY, "driver": 0}, "CUDA device: emulated"),
        ({"driver": 0}, "CUDA device: emulated"),
        ({"import_error": NO_CUPY}, "will fail"),
        ({"faults": {0: "wrong answer"}}, "will fail"),
    ],
)
def test_the_tests_name_their_device_and_fail_on_a_broken_one(
    emulate, monkeypatch, request, settings, header
):
    emulate(**settings)
    monkeypatch.delenv("GPUEQ_EMULATE", raising=False)
    assert header in fixtures.pytest_report_header()
    if header == "will fail":
        with pytest.raises(pytest.fail.Exception, match="GPUEQ_EMULATE=1"):
            request.getfixturevalue("gpu")
