import json
import re
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gpueq import GpueqError, InputError
from gpueq.files.parquet import Provenance, refuse_unfinished
from gpueq.runs.manifest import Manifest
from gpueq.runs.outputs import FileRun, FolderRun

NAME = "summary.parquet"
ROWS = pa.table({"n": [1, 2, 3]})
WORDS = pa.table({"hand": pa.array(["AA", "KK"]).dictionary_encode()})


def folder_run(folder, seed=1, overwrite=False, kind="charts", names=(NAME,)):
    return FolderRun(folder, kind, {"seed": seed}, names, overwrite)


def write(run, kind="charts", name=NAME, **request):
    with run.writer(name, ROWS.schema, Provenance(kind, {"seed": 1} | request, ["numpy"])) as file:
        file.write_table(ROWS)


def listing(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def pack(tmp_path):
    with folder_run(tmp_path / "pack") as run:
        run.save_shard("a", [ROWS, WORDS])
        write(run, stacks=(10,))
        run.finish()
    return tmp_path / "pack"


def test_shards_and_files_outlast_the_run(pack):
    with folder_run(pack) as run:
        assert run.has_shard("a")
        assert not run.has_shard("b")
        assert run.load_shard("a") == [ROWS, WORDS]
        assert run.has_file(NAME, {"seed": 1, "stacks": (10,)})
        assert not run.has_file(NAME, {"seed": 1, "stacks": (10, 11)})


def test_only_a_first_run_is_unreadable_when_cut_short(pack, tmp_path):
    for folder in (pack, tmp_path / "first"):
        with folder_run(folder) as run:
            run.save_shard("b", [ROWS])
    refuse_unfinished(pack)
    with pytest.raises(InputError, match="unfinished run"):
        refuse_unfinished(tmp_path / "first")


def test_files_of_an_extension_that_was_given_up_stay_out(pack):
    before = (pack / NAME).read_bytes()
    with folder_run(pack) as run:
        run.save_shard("b", [ROWS])
        write(run, stacks=(10, 11))
    with folder_run(pack) as run:
        assert run.has_file(NAME, {"seed": 1, "stacks": (10,)})
        run.finish()
    assert (pack / NAME).read_bytes() == before
    with folder_run(pack) as run:
        assert run.load_shard("b") == [ROWS]


def test_an_overwrite_that_was_cut_short_resumes(pack, tmp_path):
    with FileRun(tmp_path / "out.parquet", "batch", {"seed": 1}) as run:
        write(run, "batch", "out.parquet")
        run.finish()
    for start in (
        lambda seed: folder_run(pack, seed, overwrite=seed == 2),
        lambda seed: FileRun(tmp_path / "out.parquet", "batch", {"seed": seed}, seed == 2),
    ):
        with start(2) as run:
            run.save_shard("b", [ROWS])
        with start(1) as run:
            assert run.has_file(NAME if run.output == pack else "out.parquet")
            assert not run.has_shard("b")
            run.finish()
        with start(2) as run:
            assert run.has_shard("b")


def test_a_journal_cannot_reach_outside_its_folder(pack, tmp_path):
    (tmp_path / "mine").write_text("mine")
    (pack / "_run" / "swap.json").write_text('[[null, "../mine"]]')
    with pytest.raises(InputError, match=r"swap\.json is damaged"):
        refuse_unfinished(pack)
    assert (tmp_path / "mine").exists()


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"", lambda b: b"x" + b[1:]])
def test_damage_is_found(pack, damage):
    for path in (pack / NAME, pack / "_run" / "a.shard"):
        path.write_bytes(damage(path.read_bytes()))
    with folder_run(pack) as run:
        assert not run.has_shard("a")
        assert not run.has_file(NAME)


def test_another_request_is_refused_with_the_difference(pack):
    with pytest.raises(InputError, match=r"seed is 1 there and 2 here.*--overwrite"):
        folder_run(pack, seed=2).check()
    with pytest.raises(InputError, match="made by `gpueq charts`"):
        folder_run(pack, kind="table", names=["part-*.parquet"]).check()
    shutil.rmtree(pack / "_run")
    with pytest.raises(InputError, match="seed is 1 there"):
        folder_run(pack, seed=2).check()


def test_long_values_are_shown_where_they_differ():
    one, other = (Manifest("table", {"vs": "AA," * 99 + end + ",22" * 99}) for end in ("KK", "QQ"))
    assert re.fullmatch(
        r"vs is .{,40}QQ.{,40} there and .{,40}KK.{,40} here", one.difference(other)
    )


def test_shards_of_another_version_are_not_mixed_in(pack):
    manifest = pack / "_run" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"gpueq_version": "0.0.1"}))
    with pytest.raises(InputError, match=r"made by gpueq 0\.0\.1"):
        folder_run(pack).check()


def test_shards_without_a_manifest_are_redone(pack):
    (pack / "_run" / "manifest.json").write_text("{")
    with folder_run(pack) as run:
        assert not run.has_shard("a")


def test_overwrite_removes_only_its_own_files_and_only_when_it_finishes(pack):
    mine = [pack / "notes.txt", pack / "_run" / "notes.txt", pack / "summary-old.parquet"]
    for path in mine:
        shutil.copy(pack / NAME, path)
    before = listing(pack)
    with folder_run(pack, 2, overwrite=True, kind="table", names=["part-*.parquet"]) as run:
        assert not run.has_shard("a")
        run.save_shard("b", [ROWS])
        assert before.items() <= listing(pack).items()
        run.finish()
    assert all(path.exists() for path in mine)
    assert not (pack / NAME).exists()
    assert not (pack / "_run" / "a.shard").exists()


@pytest.mark.parametrize("name", [NAME, "UNFINISHED.parquet", "_run", "_run/manifest.json"])
def test_a_foreign_file_under_one_of_its_names_is_refused_even_with_overwrite(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name.split("/")[-1]), folder_run(tmp_path, overwrite=True):
        pass
    assert listing(tmp_path) == {tmp_path / name: b"mine"}


def test_a_users_parquet_file_in_place_of_an_output_is_not_taken_for_damage(pack):
    pq.write_table(ROWS, pack / NAME)
    with pytest.raises(InputError, match="was not written by"):
        folder_run(pack, overwrite=True).check()


def test_a_second_run_is_refused_while_the_first_lasts(pack):
    with folder_run(pack), pytest.raises(InputError, match="another gpueq process"):
        folder_run(pack).__enter__()
    with folder_run(pack) as run:
        assert run.has_shard("a")


def test_a_run_that_the_disk_cannot_hold_leaves_nothing(tmp_path):
    refused = pytest.raises(GpueqError, match=r"needs about 1,000 TB, and its disk has")
    with refused, folder_run(tmp_path / "new" / "pack") as run:
        run.require_space(10**15)
    assert not list(tmp_path.iterdir())


def test_a_file_run_resumes_and_then_leaves_only_its_file(tmp_path):
    path = tmp_path / "out.parquet"
    with FileRun(path, "batch", {"seed": 1}) as run:
        run.save_shard("0", [ROWS])
    assert not path.exists()
    with FileRun(path, "batch", {"seed": 1}) as run:
        assert run.has_shard("0")
        assert not run.has_file(path.name)
        write(run, "batch", path.name)
        run.finish()
    with FileRun(path, "batch", {"seed": 1}) as run:
        assert run.has_file(path.name)
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(InputError, match="seed is 1 there"):
        FileRun(path, "batch", {"seed": 2}).check()
    with FileRun(path, "batch", {"seed": 2}, overwrite=True) as run:
        assert not run.has_file(path.name)


def test_a_file_run_never_replaces_a_users_file(tmp_path):
    pq.write_table(ROWS, tmp_path / "out.parquet")
    with pytest.raises(InputError, match="was not written by `gpueq batch`"):
        FileRun(tmp_path / "out.parquet", "batch", {}, overwrite=True).check()
