"""The backends, for tests that hold all three to the same answers."""

import pytest

from gpueq.backends.choice import choose_backend


@pytest.fixture(params=["numpy", "numba", "cuda"])
def backend(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return choose_backend(request.param, threads=2)


@pytest.fixture(scope="session")
def cpu():
    return choose_backend("numba", threads=1)
