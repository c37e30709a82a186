"""Tables as the bytes of the C structs that the kernels declare."""

from collections.abc import Sequence

import numpy as np

from gpueq.arrays import Ints


def struct_bytes(fields: Sequence[Ints]) -> Ints:
    """One struct, with a field for each array."""
    return struct_array_bytes([field[None] for field in fields])


def struct_array_bytes(fields: Sequence[Ints]) -> Ints:
    """An array of structs, one for each index of the arrays' first axis."""
    layout = [(f"field{n}", field.dtype, field.shape[1:]) for n, field in enumerate(fields)]
    structs = np.zeros(len(fields[0]), np.dtype(layout, align=True))
    for (name, *_), field in zip(layout, fields, strict=True):
        structs[name] = field
    return structs.view(np.uint8)
