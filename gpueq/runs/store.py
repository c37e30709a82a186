"""Where one request's shards and files lie, with its manifest and a receipt for each.

A receipt tells a whole file from a damaged one. It is an empty file named `FILE.CHECKSUM.receipt`.
Making one is atomic, and Polars, which takes every other file under a folder for data, passes over
empty ones.
"""

import zlib
from pathlib import Path

from gpueq.runs.manifest import Manifest

_RECEIPT, _SHARD = ".receipt", ".shard"


class Store:
    """Output files lie in `folder`, with `suffix` after their names, and the rest in `work`."""

    def __init__(self, folder: Path, work: Path, suffix: str = "") -> None:
        self.work = work
        self.manifest_path = work / "manifest.json"
        self.manifest = Manifest.read(self.manifest_path)
        self._folder, self._suffix = folder, suffix
        self._checksums: dict[str, str] = {}
        for path in work.glob(f"*.*{_RECEIPT}"):
            name, _, checksum = path.stem.rpartition(".")
            self._checksums[name] = checksum

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    @property
    def names(self) -> list[str]:
        """Of the shards and the output files that have receipts."""
        return sorted(self._checksums)

    @property
    def shards(self) -> list[str]:
        return [name for name in self.names if name.endswith(_SHARD)]

    def path(self, name: str) -> Path:
        return self.work / name if name.endswith(_SHARD) else self._folder / (name + self._suffix)

    def receipt(self, name: str) -> Path:
        return self.work / f"{name}.{self._checksums[name]}{_RECEIPT}"

    def is_whole(self, name: str) -> bool:
        """Whether the file is as it was written."""
        path = self.path(name)
        return name in self and path.is_file() and _checksum(path) == self._checksums[name]

    def issue_receipt(self, name: str, content: Path) -> None:
        self.withdraw_receipt(name)
        self._checksums[name] = _checksum(content)
        self.receipt(name).touch()

    def withdraw_receipt(self, name: str) -> None:
        if name in self:
            self.receipt(name).unlink(missing_ok=True)
            del self._checksums[name]

    def remove(self, names: list[str]) -> None:
        for name in names:
            self.path(name).unlink(missing_ok=True)
            self.withdraw_receipt(name)


def shard_name(key: str) -> str:
    return key + _SHARD


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
