"""How the threads of a crew share steps that are too short to leave a kernel for.

They all run the same loop, and each task falls to the first that comes to it. A thread waits only
for tasks that another has begun, so none needs the others to turn up.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counts = context.make_array(signature.args[0])(context, builder, values[0])
    return cgutils.gep(builder, counts.data, values[1])


@intrinsic  # type: ignore[untyped-decorator]
def claim(_: Any, tasks: Any, task: Any, turn: Any) -> Any:
    """`claim(tasks, task, turn)`: whether this thread is the first to ask in this turn.

    `tasks` is int64 zeros at first, and turns count up from 1.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        latest = builder.atomic_rmw("max", address, values[2], "monotonic")
        return builder.icmp_signed("<", latest, values[2])

    return types.boolean(tasks, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def count_one(_: Any, counts: Any, place: Any) -> Any:
    """Add 1. A thread that then reads the count sees all that this one wrote before."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        one = context.get_constant(types.int64, 1)
        return builder.atomic_rmw(
            "add", _address(context, builder, signature, values), one, "release"
        )

    return types.int64(counts, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def counted(_: Any, counts: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, values), "acquire", 8)

    return types.int64(counts, types.int64), emit
