"""Writing a file so that it is whole or absent, whenever the process or the power stops."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gpueq.errors import GpueqError

DRAFT_SUFFIX = ".draft"


@contextmanager
def atomic_write(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` if the block ends well.

    The draft lies in the folder `drafts`, which must be on the same disk, or else beside `path`.
    """
    draft = (drafts or path.parent) / f".{secrets.token_hex(8)}{DRAFT_SUFFIX}"
    try:
        with writing(path):
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk, or any other failure to write, into one line that names the path."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise GpueqError(f"cannot write {path}: {cause}") from None
