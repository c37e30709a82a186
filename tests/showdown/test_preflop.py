"""The heads-up matchup table, and its cache."""

import hashlib
import subprocess
import sys

import numpy as np
import pytest

from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_INDEX
from gpueq.cards.ranking import RANKING
from gpueq.files.cache import cached_array
from gpueq.showdown.preflop import class_matchups, combo_matchups

# Of this table, once every count was found equal to Irving and d'Eon's (github.com/girving/poker).
DIGEST = "0dd69913e391dd20afd6d6976b3a2d11"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GPUEQ_CACHE_DIR", str(tmp_path))
    return tmp_path


def test_the_table_is_the_published_one(cpu):
    combos = combo_matchups(cpu)
    table = np.add.reduceat(np.add.reduceat(combos, CLASS_FIRST_COMBO, 1), CLASS_FIRST_COMBO, 2)
    assert hashlib.sha256(table.astype("<i8").tobytes()).hexdigest()[:32] == DIGEST
    assert table[:, 0, 1].tolist() == [17_924_040, 258_036, 12 * 1_712_304]  # AA against AKs
    assert (combos.wins + combos.wins.T + combos.ties == combos.boards).all()
    assert np.array_equal(class_matchups(cpu), table)


def test_the_ranking_is_by_equity_against_a_random_hand(cpu):
    wins, ties, boards = (counts.sum(axis=1) for counts in class_matchups(cpu))
    assert (
        np.diff(((wins + ties / 2) / boards)[[CLASS_INDEX[name] for name in RANKING]]) < 0
    ).all()


def never():
    raise AssertionError("this should have come from the cache")


def test_a_cached_array_is_computed_once(cache):
    cached_array("table", 1, lambda: np.arange(5))
    assert cached_array("table", 1, never).tolist() == [0, 1, 2, 3, 4]
    assert cached_array("table", 2, lambda: np.arange(2)).tolist() == [0, 1]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:300], lambda b: b[:4000] + b"!" + b[4001:], lambda b: b[::-1]],
)
def test_a_damaged_cache_is_rebuilt(cache, damage):
    cached_array("table", 1, lambda: np.zeros(1000, int))
    (path,) = cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cached_array("table", 1, lambda: np.ones(1000, int)).all()
    assert cached_array("table", 1, never).all()


def test_a_cache_that_cannot_be_written_costs_only_time(cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("GPUEQ_CACHE_DIR", str(cache / "file" / "below"))
    assert cached_array("table", 1, lambda: np.arange(3)).tolist() == [0, 1, 2]


KERNEL = """
import numpy as np
from gpueq.backends.numba.compiling import kernel
from gpueq.files.cache import cached_array

@kernel
def fill(numbers):
    for n in range(len(numbers)):
        numbers[n] = n

def compute():
    numbers = np.zeros(100_000, int)
    fill(numbers)
    return numbers

print(cached_array("numbers", 1, compute).sum())
"""


def test_processes_share_a_cache_of_kernels_whatever_state_it_is_in(cache, monkeypatch):
    script = cache / "script.py"
    script.write_text(KERNEL)

    def run(processes):
        running = [
            subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE)
            for _ in range(processes)
        ]
        return [process.communicate()[0].strip() for process in running]

    assert run(2) == [b"4999950000"] * 2
    stored = [path for path in cache.rglob("*") if path.is_file() and path != script]
    assert {path.suffix for path in stored} == {".npz", ".nbi", ".nbc"}
    for path in stored:
        path.write_bytes(path.read_bytes()[:100])
    assert run(1) == [b"4999950000"]
    monkeypatch.setenv("GPUEQ_CACHE_DIR", str(script / "below"))
    assert run(1) == [b"4999950000"]
