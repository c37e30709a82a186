"""The two shapes of a run's output: a folder of files, or one file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gpueq.errors import InputError
from gpueq.files.atomic import atomic_write
from gpueq.files.parquet import (
    UNFINISHED,
    Provenance,
    find_provenance,
    foreign,
    parquet_metadata,
    refuse_foreign,
)
from gpueq.runs.manifest import Manifest
from gpueq.runs.run import Run

_NOTICE = b"gpueq has not finished the run in this folder. Repeat its command to resume.\n"


class FolderRun(Run):
    """A run whose output is a folder, with its working files under `_run/`.

    `request` is what every shard in the folder depends on, and `names` are the output files' names
    or glob patterns. Saved shards outlast the run, for a later request to use.
    """

    def __init__(
        self,
        folder: Path,
        kind: str,
        request: Mapping[str, Any],
        names: Sequence[str],
        overwrite: bool = False,
    ) -> None:
        super().__init__(folder, folder, folder / "_run", Manifest(kind, request), overwrite)
        self._names = names
        self._notice = folder / UNFINISHED

    def finish(self) -> None:
        # Polars refuses a data set with JSON inside it, and without shards the files' metadata
        # says all that the manifest does.
        if not self._shard_names():
            self._manifest_path.unlink(missing_ok=True)
        self._notice.unlink(missing_ok=True)

    def _provenances(self) -> list[Provenance]:
        kind = self._manifest.kind
        if self._notice.exists() and (
            not self._notice.is_file() or self._notice.stat().st_size != len(_NOTICE)
        ):
            raise foreign(self._notice, kind)
        found = []
        for path in self._outputs():
            provenance = find_provenance(path)
            if provenance and (provenance.kind == kind or path.name in self._receipts):
                found.append(provenance)
            elif path.exists() or path.is_symlink():
                damaged = path.name in self._receipts and parquet_metadata(path) is None
                if not (damaged and path.is_file()):
                    raise foreign(path, kind)
        return found

    def _outputs(self) -> list[Path]:
        """The files under this run's names, and those that an earlier run wrote here."""
        named = {path for name in self._names for path in self._folder.glob(name)}
        written = set(self._receipts.names) - set(self._shard_names())
        return sorted(named | {self._folder / name for name in written})

    def _is_whole(self, path: Path) -> bool:
        return self._receipts.vouch_for(path)

    def _replaced(self) -> list[Path]:
        return super()._replaced() + self._outputs()

    def _begin(self) -> None:
        with atomic_write(self._notice, drafts=self._work) as draft:
            draft.write_bytes(_NOTICE)
        super()._begin()


class FileRun(Run):
    """A run whose output is one file. Its working files, in `FILE.run/`, go when it finishes."""

    def __init__(
        self, path: Path, kind: str, request: Mapping[str, Any], overwrite: bool = False
    ) -> None:
        if path.is_dir():
            raise InputError(f"{path} is a folder, and the output of `gpueq {kind}` is a file")
        work = path.with_name(f"{path.name}.run")
        super().__init__(path, path.parent, work, Manifest(kind, request), overwrite)

    def finish(self) -> None:
        self._remove([self._work / name for name in self._shard_names()])
        self._receipts.withdraw(self.output.name)
        self._manifest_path.unlink(missing_ok=True)

    def _provenances(self) -> list[Provenance]:
        refuse_foreign(self.output, self._manifest.kind)
        provenance = find_provenance(self.output)
        return [provenance] if provenance else []

    def _is_whole(self, path: Path) -> bool:
        """Renamed into place last, the file is whole if it is there at all."""
        return path.is_file()

    def _replaced(self) -> list[Path]:
        return [*super()._replaced(), self.output]
