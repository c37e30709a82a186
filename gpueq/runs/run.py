"""A run on disk: its lock, its manifest, the shards it has finished and the files it makes.

    with FolderRun(folder, "charts", options, ["summary.parquet"], overwrite) as run:
        run_shards([s for s in shards if not run.has_shard(s.key)], run.save_shard, workers)
        with run.writer("summary.parquet", schema, provenance) as writer:
            for shard in shards:
                writer.write_table(run.load_shard(shard.key)[0])
        run.finish()

A result that was there before stays whole until the new one replaces it in one step, so a request
that fails costs the user nothing, even with `overwrite`.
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
from gpueq.files.parquet import Provenance, foreign, parquet_writer
from gpueq.files.swap import LOCK_FILE
from gpueq.runs.estimate import size_text
from gpueq.runs.manifest import Manifest
from gpueq.runs.store import Store, shard_name


def encode_shard(tables: Sequence[pa.Table]) -> bytes:
    """A shard's file. Any thread may make it, which leaves the run's own only the writing."""
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    sink = pa.BufferOutputStream()
    for table in tables:
        with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
            stream.write_table(table)
    return bytes(sink.getvalue())


class Run(ABC):
    """What runs share, whether they make a folder or one file. Use it from one thread."""

    def __init__(
        self, output: Path, folder: Path, work: Path, manifest: Manifest, overwrite: bool
    ) -> None:
        self.output = output
        self._folder = folder  # of the files that the user sees
        self._work = work
        self._manifest = manifest
        self._overwrite = overwrite
        self._lock = FileLock(work / LOCK_FILE, timeout=0)
        self._stores: list[Store] = []  # those that hold work for this request, the newest first
        self._target: Store | None = None  # where this run writes, once it has begun to
        self._replacing = False  # whether the output belongs to another request

    def check(self) -> None:
        """Refuse a foreign file or a conflicting request. It suits a dry run."""
        for folder in (*reversed(self._work.parents), self._work):
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file, and gpueq needs a folder there")
        self._recover()
        self._held = held = Store(self._folder, self._work)
        if held.manifest_path.exists() and not held.manifest and not held.names:
            raise foreign(held.manifest_path, self._manifest.kind)
        if (conflict := self._survey()) and not self._overwrite:
            raise InputError(
                f"{self.output} {conflict}: choose another output, or replace it with --overwrite"
            )

    def __enter__(self) -> Self:
        self.check()
        self._new_folders = [f for f in (self._work, *self._work.parents) if not f.exists()]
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
            if all(path.name == LOCK_FILE for path in self._work.iterdir()):
                (self._work / LOCK_FILE).unlink()
        self._lock.release()
        with suppress(OSError):  # Only empty folders go.
            for folder in dict.fromkeys([self._work, *self._new_folders]):
                folder.rmdir()

    def require_space(self, size: int) -> None:
        """Refuse unless the disk can take `size` more bytes."""
        disk = next(f for f in (self._work, *self._work.parents) if f.exists())
        if size > (free := shutil.disk_usage(disk).free):
            kept = ": the old result stays until the new one is whole" if self._replacing else ""
            raise GpueqError(
                f"{self.output} needs about {size_text(size)}, "
                f"and its disk has {size_text(free)} free{kept}"
            )

    def has_shard(self, key: str) -> bool:
        """Whether the shard was saved for this request, and is still whole."""
        store = self._store_with(shard_name(key))
        return store is not None and store.is_whole(shard_name(key))

    def save_shard(self, key: str, tables: Sequence[pa.Table] | bytes) -> None:
        """Keep a shard's tables, or what `encode_shard` made of them. A key must suit a file."""
        content = tables if isinstance(tables, bytes) else encode_shard(tables)
        self.save_file(shard_name(key), content)

    def load_shard(self, key: str, first: int = 0) -> list[pa.Table]:
        """A shard's tables from number `first` on. Those before it are not even unpacked."""
        store = self._store_with(shard_name(key))
        assert store is not None, "only a shard that the run has can be loaded"
        source = pa.BufferReader(store.path(shard_name(key)).read_bytes())
        for _ in range(first):
            list(pa.ipc.MessageReader.open_stream(source))
        tables = []
        while source.tell() < source.size():
            tables.append(pa.ipc.open_stream(source).read_all())
        return tables

    def save_file(self, name: str, content: bytes) -> None:
        """Write a file that a shard has encoded."""
        with self._write(name) as draft:
            draft.write_bytes(content)

    @contextmanager
    def writer(
        self, name: str, schema: pa.Schema, provenance: Provenance, **options: Any
    ) -> Iterator[pq.ParquetWriter]:
        """Stream an output file, a row group for each `write_table`.

        The provenance's request must hold every entry of the run's, and may hold more.
        """
        with (
            self._write(name) as draft,
            parquet_writer(draft, schema, provenance, **options) as writer,
        ):
            yield writer

    @abstractmethod
    def has_file(self, name: str, request: Mapping[str, Any] | None = None) -> bool:
        """Whether an output file is whole, and (if one is given) answers exactly this request."""

    @abstractmethod
    def finish(self) -> None:
        """Declare the output complete."""

    def _recover(self) -> None:  # noqa: B027
        """Finish whatever an earlier run had made certain."""

    @abstractmethod
    def _survey(self) -> str | None:
        """Set `_stores` and `_replacing`, and say what only `overwrite` may replace, if any."""

    @abstractmethod
    def _begin(self) -> Store:
        """Make ready for the first result, and return where it goes."""

    def _conflict(self, held: Sequence[Manifest | None]) -> str | None:
        for manifest in filter(None, held):
            if difference := self._manifest.difference(manifest):
                return f"holds another request ({difference})"
        return None

    def _can_carry_on(self, store: Store) -> bool:
        """Without a manifest nothing says which request a store's shards were made for."""
        return not self._conflict([store.manifest]) if store.manifest else not store.shards

    def _store_with(self, name: str) -> Store | None:
        return next((store for store in self._stores if name in store), None)

    @contextmanager
    def _write(self, name: str) -> Iterator[Path]:
        if self._target is None:
            with writing(self.output):
                store = self._begin()
                self._manifest.write(store.manifest_path, drafts=self._work)
            self._target = store
            self._stores = [store, *(other for other in self._stores if other is not store)]
        with atomic_write(self._target.path(name), drafts=self._work) as draft:
            yield draft
            self._target.issue_receipt(name, draft)
