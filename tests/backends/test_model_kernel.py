"""The model kernel of every backend, against the naive oracle and against each other."""

import random
from dataclasses import replace

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.backends.contract import StoppedError
from gpueq.backends.situations import situations
from gpueq.preflop.solvers import make_situations
from gpueq.showdown.preflop import class_matchups
from tests.backends import jobs, model_oracle


@pytest.fixture(scope="module", params=[3, 5])
def valued(request):
    job, rng, cells = jobs.model(request.param), random.Random(1), []
    for spot in (0, 1):
        for seat in [*range(job.seats)] * 2:
            faced, hand = [rng.randrange(2) for _ in range(seat)], rng.choice([0, 1, 14, 60, 167])
            node = 2**seat - 1 + sum(act << other for other, act in enumerate(faced))
            for action in (0, 1) if job.fold_varies[spot] else (1,):
                value = model_oracle.value(job, spot, faced, action, hand)
                cells.append((action, (spot, node, hand), value or 0))
    return job, cells


def test_values_match_the_oracle(backend, valued):
    job, cells = valued
    answer = backend.model(job)
    assert np.array_equal(answer.frequency, job.start)
    for action, cell, expected in cells:
        assert (answer.ev_fold, answer.ev_all_in)[action][cell] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(("seats", "stages"), [(3, 3), (4, 2), (7, 0)])
def test_the_backends_play_the_same_rounds(backend, seats, stages):
    job = jobs.model(seats, stages=stages)
    answer, expected = backend.model(job), choose_backend("numpy", 1).model(job)
    assert np.array_equal(answer.frequency[job.free == 0], job.start[job.free == 0])
    assert (np.abs(answer.frequency - job.start).max() > 0.5) == (stages > 0)
    for own, numpys in zip(answer, expected, strict=True):
        np.testing.assert_allclose(own, numpys, rtol=2e-3, atol=5e-3)


def test_a_spot_does_not_depend_on_the_others_in_its_batch(backend):
    job = jobs.model(3, spots=3, stages=2)
    arrays = {name: part[2:] for name, part in vars(job).items() if isinstance(part, np.ndarray)}
    for alone, together in zip(
        backend.model(replace(job, **arrays)), backend.model(job), strict=True
    ):
        assert np.array_equal(alone[0], together[2])


def test_the_model_can_be_stopped(backend):
    backend.stop.set()
    with pytest.raises(StoppedError):
        backend.model(jobs.model(3))


def test_against_one_opponent_the_tables_are_exact(cpu):
    wins, ties, boards = class_matchups(cpu)
    exact = np.array([boards, wins + ties / 2, ties]) / boards.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(situations().matchups.transpose(1, 2, 0), exact, atol=1e-7)


def test_the_script_makes_tables_like_those_shipped(cpu):
    """On fewer boards, a class's chance to beat two random hands at once comes out the same."""
    values, exact = make_situations.board_values(4000), class_matchups(cpu)
    for hand in (0, 1, 100):
        chance, _, win = make_situations.class_situations(values, hand, exact)
        shipped = (
            situations().chance[:, hand] @ situations().held[:, 1, 0, :, hand].sum(axis=0) ** 2
        )
        assert chance @ win.sum(axis=1) ** 2 == pytest.approx(shipped, abs=0.003)


def test_ranges_that_nearly_match_are_valued_as_numpy_values_them(cpu):
    """Numba sums each range from a like one, and gives equal ones the same factors."""
    job, rng = jobs.model(7), np.random.default_rng(1)
    job.start[:] = rng.random(169) < rng.choice([0.01, 0.3, 0.5, 0.98, 1], (2, 127, 1))
    job.start[:, ::3, 40] = rng.choice([0.001, 0.999], (2, 43))
    for own, numpys in zip(cpu.model(job), choose_backend("numpy", 1).model(job), strict=True):
        np.testing.assert_allclose(own, numpys, rtol=1e-3, atol=1e-3)
