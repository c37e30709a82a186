import errno
import os
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gpueq import GpueqError, InputError, __version__
from gpueq.files.atomic import atomic_write
from gpueq.files.parquet import Provenance, parquet_writer, read_parquet

ROWS = pa.table({"n": range(1000)})
MADE = Provenance("charts", {"stacks": [10]}, ["numpy"], 7, {"stacks": "before posting"})


def write_parquet(path, table, provenance):
    with atomic_write(path) as draft, parquet_writer(draft, table.schema, provenance) as writer:
        writer.write_table(table)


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
def test_a_foreign_file_is_not_read(tmp_path, make):
    path = tmp_path / "a.parquet"
    make(path)
    with pytest.raises(InputError, match=r"a\.parquet"):
        read_parquet(path, "charts")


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


def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "a.parquet", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    write_parquet(path, ROWS, MADE)
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
