"""The GPU benchmark loses no result, and the host benchmark counts what a card would be sent."""

import os
import time
from functools import partial

import numpy as np
import pytest

from benchmarks import gpu
from benchmarks.gpu_jobs import Result
from benchmarks.gpu_kernels import KERNELS, SMALL, assert_same
from benchmarks.shadow import shadowed_gpu
from gpueq.backends.choice import choose_backend
from tests.gpu import nvrtc
from tests.gpu.double import emulated_gpu


def mismatches(*_):
    yield Result("first", "kept")
    assert_same((np.arange(3), np.ones(2)), (np.arange(3), np.array([1, 1.1])), tolerance=0.01)


def crashes(*_):
    os._exit(7)


def hangs(*_):
    time.sleep(3600)


def reads(page, *_):
    yield Result("saved so far", str(page.read_text().count(gpu.FAILED)))


def test_results_are_saved_as_they_come_and_failures_are_passed(tmp_path):
    page = tmp_path / "gpu.md"
    jobs = {"a": mismatches, "b": crashes, "c": partial(reads, page)}
    assert not gpu.run(jobs, page, seconds=600, emulate=False)
    first, mismatch, crash, last = page.read_text().splitlines()[-4:]
    assert first == "| a | first | kept |"
    assert mismatch.startswith("| a | **failed** | AssertionError: Not equal")
    assert crash == "| b | **failed** | it ended with status 7 |"
    assert last == "| c | saved so far | 2 |"


def test_a_job_is_given_up_when_its_time_is_spent(tmp_path):
    worker = gpu.Worker(emulate=False)
    with pytest.raises(ChildProcessError, match="still running"):
        list(worker.results(hangs, seconds=0.01))
    worker.close()
    assert not gpu.run({"a": hangs}, tmp_path / "gpu.md", seconds=0, emulate=False)
    assert "no time was left" in (tmp_path / "gpu.md").read_text()


def test_every_kernel_has_a_job_and_skipping_kernels_changes_no_count(emulator_folder):
    runs = [make(SMALL) for make in KERNELS.values()]
    with emulated_gpu(emulator_folder) as emulated:
        answers = [run.call(choose_backend("cuda")) for run in runs]
    with shadowed_gpu(emulator_folder) as (shadowed, *_):
        for run, answer in zip(runs, answers, strict=True):
            assert_same(answer, run.call(choose_backend("cuda")), run.tolerance)
    assert {name for _, name in emulated.launches} == set(nvrtc.kernel_names())
    assert shadowed.launches == emulated.launches
    assert (shadowed.uploads, shadowed.downloads) == (emulated.uploads, emulated.downloads)
