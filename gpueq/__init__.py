"""Push/fold charts and equity tables for Texas Hold'em. `__all__` is the public API."""

from gpueq.errors import GpueqError, GpueqWarning, InputError
from gpueq.version import VERSION as __version__  # noqa: N811

__all__ = ["GpueqError", "GpueqWarning", "InputError", "__version__"]
