"""The public functions take NumPy's and Arrow's values, and misread nothing."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import gpueq


def test_scalars_and_columns_are_as_good_as_pythons_own():
    plain = gpueq.equity(["AhKh", "QsQd"], "Th9d2c", seed=3, threads=1)
    ranges, board = pa.array(["AhKh", "QsQd"]), pa.scalar("Th9d2c")
    assert gpueq.equity(ranges, board, seed=pa.scalar(3), threads=np.int8(1)) == plain
    priced = gpueq.odds(pot=pa.scalar(40), bet=np.float32(20), outs=pa.scalar(9), street="flop")
    assert priced == gpueq.odds(pot=40, bet=20, outs=9, street="flop")


def test_the_word_false_is_false():
    assert not gpueq.solve([8, 8], bb_ante=1, ante_first="false").summary["ante_first"][0].as_py()
    gpueq.charts(2, 8, output="pack")
    with pytest.raises(gpueq.InputError, match="--overwrite"):
        gpueq.charts(2, 9, output="pack", overwrite="false")
    with pytest.raises(gpueq.InputError, match="overwrite: write true or false"):
        gpueq.charts(2, 9, output="pack", overwrite="maybe")


@pytest.mark.parametrize("keyed", [{"AA": 1, "KK": 2}, pd.DataFrame({"AA": [1], "KK": [2]})])
def test_keys_are_not_taken_for_a_list(keyed):
    with pytest.raises(gpueq.InputError, match="give a list"):
        gpueq.equity(keyed)
    with pytest.raises(gpueq.InputError, match="give a list"):
        gpueq.estimate_table("flop", vs=keyed)


def test_a_function_can_go_to_a_process_pool():
    assert pickle.loads(pickle.dumps(gpueq.equity)) is gpueq.equity
