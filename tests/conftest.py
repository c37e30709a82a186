"""Fixtures for every test."""

import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.gpu.fixtures", "tests.command", "tests.backends.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _cache_folder(request):
    """Keep tests out of the user's cache, and keep compiled kernels from one run to the next."""
    os.environ["GPUEQ_CACHE_DIR"] = str(request.config.cache.mkdir("gpueq"))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """Default outputs must neither meet the user's own files nor land among them."""
    monkeypatch.chdir(tmp_path)
