"""Results that a release pickled open in every later one."""

import pickle
from pathlib import Path

import pytest

import gpueq

# `pack = gpueq.solve([10, 10])` and `gpueq.audit(pack)`, by the release that wrote format 1.
PICKLED = Path(__file__).parent / "released" / "format-1" / "pack-and-audit.pickle"


def test_a_pack_and_an_audit_of_the_first_release_open():
    pack, audit = pickle.loads(PICKLED.read_bytes())
    assert pack.summary["solver"].to_pylist() == ["exact"] * 2
    assert pack.strategy_of(1).equals(pack.strategy)
    assert pack.lookup("SB", "AA", 10)["frequency"].to_pylist() == [1]
    for each in (audit, gpueq.audit(pickle.loads(pickle.dumps(pack)))):
        assert each.spots[0].seats[0].ev == pytest.approx(-0.045371, abs=1e-6)
    assert audit.spots[0].seats[0].loss_to_equilibrium is None
