"""A run on disk: its lock, its manifest, the shards it has finished and the files it makes.

    with FolderRun(folder, "charts", options, ["summary.parquet"], overwrite) as run:
        run_shards([s for s in shards if not run.has_shard(s.key)], run.save_shard, workers)
        with run.writer("summary.parquet", schema, provenance) as writer:
            for shard in shards:
                writer.write_table(run.load_shard(shard.key)[0])
        run.finish()

Nothing that was there before changes until the first result is saved, so a request that fails to
start costs the user nothing, even with `overwrite`.
"""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from gpueq.errors import GpueqError, InputError
from gpueq.files.atomic import DRAFT_SUFFIX, atomic_write, writing
from gpueq.files.parquet import (
    Provenance,
    find_provenance,
    foreign,
    parquet_writer,
)
from gpueq.runs.estimate import size_text
from gpueq.runs.manifest import Manifest, as_stored
from gpueq.runs.receipts import Receipts

SHARD_SUFFIX = ".shard"


class Run(ABC):
    """What runs share, whether they make a folder or one file. Use it from one thread."""

    def __init__(
        self, output: Path, folder: Path, work: Path, manifest: Manifest, overwrite: bool
    ) -> None:
        self.output = output
        self._folder = folder  # of the files that the user sees
        self._work = work
        self._manifest = manifest
        self._manifest_path = work / "manifest.json"
        self._overwrite = overwrite
        self._receipts = Receipts(work)
        self._replacing = False  # whether the files on disk belong to another request
        self._begun = False

    def check(self) -> None:
        """Refuse a foreign file or a conflicting request. Writes nothing, so it suits a dry run."""
        for folder in (*reversed(self._work.parents), self._work):
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file, and gpueq needs a folder there")
        self._receipts = Receipts(self._work)
        held = [Manifest(p.kind, p.request, p.gpueq_version) for p in self._provenances()]
        if manifest := Manifest.read(self._manifest_path):
            held.append(manifest)
        elif self._manifest_path.exists() and not self._receipts.names:
            raise foreign(self._manifest_path, self._manifest.kind)
        difference = next(filter(None, map(self._manifest.difference, reversed(held))), None)
        if difference and not self._overwrite:
            raise InputError(
                f"{self.output} holds another request ({difference}): "
                "choose another output, or replace it with --overwrite"
            )
        # Without a manifest nothing says which request the shards were made for.
        self._replacing = bool(difference or (not manifest and self._shard_names()))

    def __enter__(self) -> Self:
        self.check()
        self._new_folders = [f for f in (self._work, *self._work.parents) if not f.exists()]
        self._lock = FileLock(self._work / "lock", timeout=0)
        with writing(self.output):
            self._work.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(f"another gpueq process is writing {self.output}") from None
        try:
            self.check()  # The last holder of the lock may have changed things.
            for draft in self._work.glob(f".*{DRAFT_SUFFIX}"):
                draft.unlink()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            if all(path.name == "lock" for path in self._work.iterdir()):
                (self._work / "lock").unlink()
        self._lock.release()
        with suppress(OSError):  # Only empty folders go.
            for folder in dict.fromkeys([self._work, *self._new_folders]):
                folder.rmdir()

    def require_space(self, size: int) -> None:
        """Refuse unless the disk can take `size` more bytes."""
        disk = next(f for f in (self._work, *self._work.parents) if f.exists())
        free = shutil.disk_usage(disk).free
        if self._replacing:
            free += sum(path.stat().st_size for path in self._replaced() if path.exists())
        if size > free:
            raise GpueqError(
                f"{self.output} needs about {size_text(size)}, "
                f"and its disk has {size_text(free)} free"
            )

    def has_shard(self, key: str) -> bool:
        """Whether the shard was saved for this request, and is still whole."""
        return not self._replacing and self._receipts.vouch_for(self._shard_path(key))

    def save_shard(self, key: str, tables: Sequence[pa.Table]) -> None:
        """Keep a shard's result. A key must be usable as a file's name."""
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with self._write(self._shard_path(key)) as draft, pa.OSFile(str(draft), "wb") as file:
            for table in tables:
                with pa.ipc.new_stream(file, table.schema, options=options) as stream:
                    stream.write_table(table)

    def load_shard(self, key: str) -> list[pa.Table]:
        source = pa.BufferReader(self._shard_path(key).read_bytes())
        tables = []
        while source.tell() < source.size():
            tables.append(pa.ipc.open_stream(source).read_all())
        return tables

    def has_file(self, name: str, request: Mapping[str, Any] | None = None) -> bool:
        """Whether an output file is whole, and (if one is given) answers exactly this request."""
        path = self._folder / name
        if self._replacing or not self._is_whole(path):
            return False
        provenance = find_provenance(path)
        return provenance is not None and (
            request is None or provenance.request == as_stored(request)
        )

    def save_file(self, name: str, content: bytes) -> None:
        """Write an output file that a shard has encoded."""
        with self._write(self._folder / name) as draft:
            draft.write_bytes(content)

    @contextmanager
    def writer(
        self, name: str, schema: pa.Schema, provenance: Provenance, **options: Any
    ) -> Iterator[pq.ParquetWriter]:
        """Stream an output file, a row group for each `write_table`.

        The provenance's request must hold every entry of the run's, and may hold more.
        """
        with (
            self._write(self._folder / name) as draft,
            parquet_writer(draft, schema, provenance, **options) as writer,
        ):
            yield writer

    @abstractmethod
    def finish(self) -> None:
        """Declare the output complete."""

    @abstractmethod
    def _provenances(self) -> list[Provenance]:
        """Of the output files that exist, refusing any that is not gpueq's."""

    @abstractmethod
    def _is_whole(self, path: Path) -> bool: ...

    def _replaced(self) -> list[Path]:
        """The files that make way for another request."""
        return [self._work / name for name in self._shard_names()]

    def _begin(self) -> None:
        if self._replacing:
            self._remove(self._replaced())
            self._replacing = False
        self._manifest.write(self._manifest_path)
        self._begun = True

    @contextmanager
    def _write(self, path: Path) -> Iterator[Path]:
        if not self._begun:
            with writing(self.output):
                self._begin()
        with atomic_write(path, drafts=self._work) as draft:
            yield draft
            self._receipts.issue(path.name, draft)

    def _remove(self, paths: Sequence[Path]) -> None:
        for path in paths:
            path.unlink(missing_ok=True)
            self._receipts.withdraw(path.name)

    def _shard_path(self, key: str) -> Path:
        return self._work / f"{key}{SHARD_SUFFIX}"

    def _shard_names(self) -> list[str]:
        return [name for name in self._receipts.names if name.endswith(SHARD_SUFFIX)]
