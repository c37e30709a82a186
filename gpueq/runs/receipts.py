"""Checksums of the files that a run wrote, which tell whole files from damaged ones.

A receipt is an empty file named `FILE.CHECKSUM.receipt`. Making one is atomic, and Polars, which
takes every other file under a folder for data, passes over empty ones.
"""

import zlib
from pathlib import Path

SUFFIX = ".receipt"


class Receipts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._checksums: dict[str, str] = {}
        for path in folder.glob(f"*.*{SUFFIX}"):
            name, _, checksum = path.stem.rpartition(".")
            self._checksums[name] = checksum

    @property
    def names(self) -> list[str]:
        return list(self._checksums)

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    def issue(self, name: str, content: Path) -> None:
        self.withdraw(name)
        self._checksums[name] = _checksum(content)
        self._path(name).touch()

    def withdraw(self, name: str) -> None:
        if name in self._checksums:
            self._path(name).unlink(missing_ok=True)
            del self._checksums[name]

    def vouch_for(self, path: Path) -> bool:
        """Whether the file is as it was written."""
        expected = self._checksums.get(path.name)
        return expected is not None and path.is_file() and _checksum(path) == expected

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.{self._checksums[name]}{SUFFIX}"


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
