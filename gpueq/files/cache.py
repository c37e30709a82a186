"""Arrays kept between runs. Whatever is wrong with the cache, it costs only time."""

import contextlib
import uuid
from collections.abc import Callable

import numpy as np

from gpueq.arrays import Ints
from gpueq.cache_folder import cache_folder


def cached_array(name: str, version: int, compute: Callable[[], Ints]) -> Ints:
    """The stored array, or else the computed one. Raise `version` when its meaning changes."""
    path = cache_folder() / f"{name}.npz"
    # A zip file checks its own CRC, but damage elsewhere in it can raise almost anything.
    with contextlib.suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        if stored["version"] == version and stored.zip.testzip() is None:
            array: Ints = stored["array"]
            return array
    array = compute()
    # Each process writes a file of its own and renames it, so two may do this at once.
    draft = path.with_name(f"{name}.{uuid.uuid4().hex}.npz")
    with contextlib.suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez(draft, array=array, version=version)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return array
