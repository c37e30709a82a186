"""Replacing several files of a folder in one step.

No portable call renames two files at once. So the new files are made aside, and the one step is
to write down the renames and deletions that put them in place. From then on the swap is certain:
if it is cut short, whoever opens the folder next finishes it, as a database does its journal.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from gpueq.errors import InputError
from gpueq.files.atomic import atomic_write, sync_folder, writing

WORK_FOLDER, LOCK_FILE = "_run", "lock"
_JOURNAL = "swap.json"
_PATIENCE_SECONDS = 30  # A swap is only renames, so a live one ends long before this.


class Step(NamedTuple):
    """Rename `source` to `target`, or without a source, delete `target`."""

    source: Path | None
    target: Path


def swap(folder: Path, steps: Sequence[Step]) -> None:
    """Take all of the steps or none. The caller holds the folder's lock.

    The steps may be taken twice, so none may delete what a later one puts in place.
    """
    relative = [[path and path.relative_to(folder).as_posix() for path in step] for step in steps]
    with atomic_write(folder / WORK_FOLDER / _JOURNAL) as draft:
        draft.write_text(json.dumps(relative))
    take_steps(folder)


def finish_swap(folder: Path) -> None:
    """Wait for a swap that is under way, or finish one that was cut short."""
    if (folder / WORK_FOLDER / _JOURNAL).is_file():
        lock = FileLock(folder / WORK_FOLDER / LOCK_FILE, timeout=_PATIENCE_SECONDS)
        with writing(folder), suppress(Timeout), lock:
            take_steps(folder)


def take_steps(folder: Path) -> None:
    """Take the steps in the folder's journal, if it has one. The caller holds the lock."""
    journal = folder / WORK_FOLDER / _JOURNAL
    if not journal.is_file():
        return
    with writing(folder):
        for source, target in _read(journal, folder):
            if source is None:
                target.unlink(missing_ok=True)
            elif source.exists():
                source.replace(target)
        sync_folder(folder)
        sync_folder(journal.parent)
        journal.unlink()


def _read(journal: Path, folder: Path) -> list[Step]:
    """A folder may come from anyone, so its journal may touch nothing outside it."""
    with suppress(ValueError, TypeError):
        listed = json.loads(journal.read_bytes())
        steps = [Step(folder / new if new else None, folder / old) for new, old in listed]
        parents = {path.parent for step in steps for path in step if path}
        if all(parent.resolve().is_relative_to(folder.resolve()) for parent in parents):
            return steps
    raise InputError(f"{journal} is damaged: remove it, and repeat the command that made {folder}")
