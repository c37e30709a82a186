"""Threads that share a spot: each item is done once, and none waits for one that is busy."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.backends.crew import Crew
from tests.backends import jobs


@pytest.fixture
def pool():
    with ThreadPoolExecutor(2) as threads:
        yield threads


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("items", [0, 1, 7, 500])
def test_each_item_is_done_once(pool, size, items):
    bites = []

    def work(_, first, end):
        bites.append(range(first, end))
        time.sleep(0.0002)

    Crew(lambda: None, size, pool).share(work, items, 3, 40)
    assert sorted(item for bite in bites for item in bite) == list(range(items))
    assert all(len(bite) <= 40 for bite in bites)


@pytest.mark.parametrize("failing", [0, 1])
def test_a_fault_ends_the_work_and_reaches_the_caller(pool, failing):
    has_failed, running, done = threading.Event(), set(), []

    def work(member, first, _):
        if member == failing:
            has_failed.set()
            raise KeyboardInterrupt
        running.add(member)
        assert has_failed.wait(30)
        time.sleep(0.01)
        done.append(first)
        running.remove(member)

    with pytest.raises(KeyboardInterrupt):
        Crew(lambda: None, 2, pool).share(work, 1000, 1, 1)
    assert not running
    assert len(done) < 500


def test_a_spot_is_solved_and_dealt_while_the_other_threads_are_busy(cpu):
    two, is_done = choose_backend("numba", 2), threading.Event()
    model, deals = jobs.model(8, spots=1, stages=2), jobs.playout(8, True, 20_000)
    busy = two.meanwhile(lambda: is_done.wait(120))
    answer, sums = two.model(model), two.playout(deals)
    is_done.set()
    assert busy.result()
    assert all(map(np.array_equal, answer, cpu.model(model)))
    assert np.array_equal(sums, cpu.playout(deals))
