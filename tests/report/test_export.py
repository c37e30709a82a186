"""What every format does with its options and its output path."""

import errno
import os
import shutil

import pytest

from gpueq.report.data import csv_files


@pytest.mark.parametrize("format", ["html", "pdf", "png", "csv", "json", "ranges"])
def test_only_overwrite_replaces_a_file(cli, heads_up, tmp_path, format):
    path = tmp_path / f"chart.{format}"
    path.write_text("mine")
    command = "export", heads_up, "--format", format, "--stack", 10, "--seat", "SB", "-o", path
    assert cli(*command).refused("exists", "--overwrite")
    assert path.read_text() == "mine"
    assert cli(*command, "--overwrite").out == f"Wrote {path}\n"
    assert path.stat().st_size > 200
    assert list(tmp_path.iterdir()) == [path]


def test_a_packs_own_files_are_never_replaced(cli, heads_up, tmp_path):
    pack = shutil.copytree(heads_up, tmp_path / "pack")
    before = {path: path.read_bytes() for path in pack.rglob("*") if path.is_file()}
    (tmp_path / "link").symlink_to(pack / "strategy.parquet")
    for path in (*before, tmp_path / "link", pack / "UNFINISHED.parquet"):
        ran = cli("export", pack, "--format", "json", "-o", path, "--overwrite")
        assert ran.refused("chart packs use")
    assert before == {path: path.read_bytes() for path in pack.rglob("*") if path.is_file()}
    assert cli("export", pack, "--format", "ranges", "-o", pack / "new" / "ranges.csv").code == 0


def test_outputs_that_are_not_files(cli, heads_up, tmp_path):
    def export(format, path):
        return cli("export", heads_up, "--format", format, "-o", path, "--overwrite")

    (tmp_path / "file").touch()
    assert export("csv", tmp_path).refused("is a folder")
    assert export("png", tmp_path / "file").refused("is a file")
    assert export("csv", tmp_path / "file" / "a.csv").refused("cannot write", code=1)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        assert export("csv", tmp_path / "pipe").refused("a pipe")


@pytest.mark.parametrize(
    ("failure", "code"), [(OSError(errno.ENOSPC, "full"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failure_half_way_leaves_the_old_file(
    cli, heads_up, tmp_path, monkeypatch, failure, code
):
    def name_cell(solved):
        if solved.number == 15:
            raise failure
        return ""

    monkeypatch.setattr(csv_files, "_name_cell", name_cell)
    path = tmp_path / "a.csv"
    path.write_text("old")
    assert cli("export", heads_up, "--format", "csv", "-o", path, "--overwrite").code == code
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--format xlsx", ["no format 'xlsx'", "ranges"]),
        ("--format csv --style pio", ["--format ranges"]),
        ("--format json --title Mine", ["--title is for"]),
        ("--format html --thresholds", ["always has them"]),
        ("--format html --title " + "x" * 101, ["at most 100"]),
        ("--format ranges --stack 10.5", ["nearest are 10 and 11"]),
    ],
)
def test_options_that_do_not_apply_are_refused(cli, heads_up, tmp_path, options, words):
    assert cli("export", heads_up, *options.split(), "-o", tmp_path / "out").refused(*words)
    assert not list(tmp_path.iterdir())
