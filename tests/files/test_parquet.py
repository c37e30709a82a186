import errno
import os
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gpueq import GpueqError, InputError, __version__
from gpueq.files.parquet import Provenance, read_parquet, read_together, write_parquet

ROWS = pa.table({"n": range(1000)})
MADE = Provenance("charts", {"stacks": [10]}, ["numpy"], 7, {"stacks": "before posting"})


def test_a_file_comes_back_with_its_provenance(tmp_path):
    write_parquet(tmp_path / "a.parquet", ROWS, MADE)
    table, provenance = read_parquet(tmp_path / "a.parquet", "charts")
    assert table.equals(ROWS)
    assert provenance == MADE
    assert provenance.gpueq_version == __version__


def test_a_newer_format_is_refused_by_name(tmp_path):
    write_parquet(tmp_path / "a.parquet", ROWS, replace(MADE, format_version=99))
    with pytest.raises(InputError, match=r"a\.parquet has format version 99"):
        read_parquet(tmp_path / "a.parquet", "charts")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("my notes"),
        lambda path: pq.write_table(ROWS, path),
        lambda path: write_parquet(path, ROWS, replace(MADE, kind="batch")),
    ],
)
def test_a_foreign_file_is_neither_read_nor_replaced(tmp_path, make):
    path = tmp_path / "a.parquet"
    make(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"a\.parquet"):
        read_parquet(path, "charts")
    with pytest.raises(InputError, match="was not written by `gpueq charts`"):
        write_parquet(path, ROWS, MADE)
    assert path.read_bytes() == before


def test_a_changed_byte_is_noticed(tmp_path):
    path = tmp_path / "a.parquet"
    write_parquet(path, ROWS, MADE)
    content = bytearray(path.read_bytes())
    content[500] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        read_parquet(path, "charts")


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "full")

    path = tmp_path / "a.parquet"
    write_parquet(path, ROWS, MADE)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GpueqError, match=r"cannot write .*a\.parquet: No space left"):
        write_parquet(path, ROWS.slice(1), MADE)
    assert list(tmp_path.iterdir()) == [path]
    assert pq.read_table(path).equals(ROWS)


def test_files_from_different_runs_are_not_a_pair(tmp_path):
    names = ["a.parquet", "b.parquet"]
    for name in names:
        write_parquet(tmp_path / name, ROWS, MADE)
    assert read_together(tmp_path, "charts", names) == ([ROWS, ROWS], MADE)
    write_parquet(tmp_path / "b.parquet", ROWS, replace(MADE, request={"stacks": [11]}))
    with pytest.raises(InputError, match="different runs"):
        read_together(tmp_path, "charts", names)
