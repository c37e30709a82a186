"""The double for CuPy rejects the calls that CuPy would run, to a wrong answer."""

import sys

import numpy as np
import pytest

from gpueq.backends.cuda.device import Gpu
from tests.gpu.double import emulated_gpu
from tests.gpu.emulator.build import KernelBug


@pytest.mark.parametrize(
    ("place", "wrong", "words"),
    [
        (1, lambda: 4, "NumPy int32 scalar, not int"),
        (1, lambda: 4.0, "NumPy int32 scalar, not float"),
        (1, lambda: np.int64(4), "int32, not int64"),
        (1, lambda: Gpu(0).zeros(1, np.int32), "scalar, not DeviceArray"),
        (0, lambda: np.zeros(4, np.int32), "device array, not ndarray"),
        (0, lambda: Gpu(0).zeros(4, np.uint32), "int32, not uint32"),
        (0, lambda: Gpu(0).zeros(8, np.int32)[::2], "strided"),
        (0, lambda: Gpu(1).zeros(4, np.int32), "on device 1"),
        (3, lambda: np.int32(0), "3 arguments, not 4"),
    ],
)
def test_wrong_argument(two_gpus, place, wrong, words):
    card = Gpu(0)
    arguments = [card.zeros(4, np.int32), np.int32(4), card.zeros(1, np.uint64)]
    arguments[place : place + 1] = [wrong()]
    with pytest.raises(KernelBug, match=words):
        card.launch("known_answer", 1, 32, *arguments)


@pytest.mark.parametrize(("blocks", "threads"), [(0, 32), (1, 0), (1, 1025)])
def test_wrong_grid(two_gpus, blocks, threads):
    with pytest.raises(KernelBug, match="cannot run"):
        Gpu(0).launch("known_answer", blocks, threads)


def test_array_stays_on_its_device(two_gpus):
    array = Gpu(0).zeros(4, np.int32)
    with pytest.raises(KernelBug, match="host array"):
        np.asarray(array)
    with pytest.raises(KernelBug, match="another device"):
        Gpu(1).download(array)


def test_another_stream_must_wait_for_an_arrays_writer(two_gpus):
    writer, reader = Gpu(0), Gpu(0)
    array = writer.zeros(4, np.int32)
    with pytest.raises(KernelBug, match="another stream"):
        reader.download(array)
    writer.synchronize()
    assert reader.download(array).tolist() == [0] * 4


def test_kernel_sees_and_writes_views(gpu):
    card = Gpu(0)
    numbers, totals = card.upload([[1, 2], [3, 4]], np.int32), card.zeros(3, np.uint64)
    card.launch("known_answer", 1, 32, numbers[1], np.int32(2), totals[2:])
    card.launch("known_answer", 1, 32, card.zeros(0, np.int32), np.int32(0), totals)
    assert card.download(totals).tolist() == [0, 0, 25]


def test_double_is_taken_away_afterwards(emulator_folder):
    before = sys.modules.get("cupy")
    with emulated_gpu(emulator_folder, multiprocessors=3):
        assert Gpu(0).multiprocessors == 3
    assert sys.modules.get("cupy") is before
