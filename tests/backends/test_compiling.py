import numpy as np
import pytest

from gpueq.backends.numba.compiling import kernel


def add_and_fail(sums):
    sums[0] += 1
    raise TimeoutError


def test_a_kernel_that_has_run_is_never_run_again():
    sums = np.zeros(1)
    with pytest.raises(TimeoutError):
        kernel(add_and_fail)(sums)
    assert sums[0] == 1
