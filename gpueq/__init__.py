"""Push/fold charts and equity tables for Texas Hold'em. `__all__` is the public API."""

from gpueq.backends.choice import BackendStatus, devices
from gpueq.errors import GpueqError, GpueqWarning, InputError
from gpueq.pushfold.audit import Audit, audit
from gpueq.pushfold.charts import charts, solve
from gpueq.pushfold.pack import Pack, read_pack
from gpueq.version import VERSION as __version__  # noqa: N811

__all__ = [
    "Audit",
    "BackendStatus",
    "GpueqError",
    "GpueqWarning",
    "InputError",
    "Pack",
    "__version__",
    "audit",
    "charts",
    "devices",
    "read_pack",
    "solve",
]
