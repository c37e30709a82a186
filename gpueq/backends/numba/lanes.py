"""Vectors of 32 numbers for Numba kernels, and the few machine operations that Numba lacks.

The loops here are too short for LLVM's vectoriser to pay, so kernels say what they mean. LLVM fits
the lanes to whatever registers the CPU has. Operators work lane by lane, a plain number stands for
itself in every lane, and a comparison gives a mask. All integer lanes are signed.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
Lanes: TypeAlias = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _spread(context: Any, builder: Any, value: Any, given: Any, lanes: _Lanes) -> Any:
    if isinstance(given, _Lanes):
        return value
    empty = ir.Constant(context.get_value_type(lanes), None)
    first = builder.insert_element(empty, context.cast(builder, value, given, lanes.dtype), _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, LANES), None))


def _define(function: Any, emit: Callable[[Any, Any, Any, bool], Any], mask: bool = False) -> None:
    """Teach Numba `function(lanes, lanes or number)`."""

    def typer(a: Any, b: Any) -> Any:
        if isinstance(a, _Lanes) and (a == b or isinstance(b, types.Number)):
            return _Lanes(types.boolean) if mask else a
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, other = signature.args
        second = _spread(context, builder, values[1], other, lanes)
        return emit(builder, values[0], second, isinstance(lanes.dtype, types.Float))

    type_callable(function)(lambda _: typer)
    lower_builtin(function, _Lanes, _Lanes)(lower)
    lower_builtin(function, _Lanes, types.Number)(lower)


def _arithmetic(name: str) -> Callable[[Any, Any, Any, bool], Any]:
    def emit(builder: Any, a: Any, b: Any, floats: bool) -> Any:
        if floats:  # A product and the sum that it goes into may become one instruction.
            return getattr(builder, "f" + name)(a, b, flags=["contract"])
        return getattr(builder, name)(a, b)

    return emit


def _comparison(sign: str) -> Callable[[Any, Any, Any, bool], Any]:
    def emit(builder: Any, a: Any, b: Any, floats: bool) -> Any:
        return (builder.fcmp_ordered if floats else builder.icmp_signed)(sign, a, b)

    return emit


def _choice(sign: str) -> Callable[[Any, Any, Any, bool], Any]:
    compare = _comparison(sign)
    return lambda builder, a, b, floats: builder.select(compare(builder, a, b, floats), a, b)


def maximum(a: Lanes, b: Lanes) -> Lanes:
    raise TypeError("lanes exist only inside a kernel")


def minimum(a: Lanes, b: Lanes) -> Lanes:
    raise TypeError("lanes exist only inside a kernel")


for _name in ("add", "sub", "mul", "and_", "or_"):
    _define(getattr(operator, _name), _arithmetic(_name))
    _define(getattr(operator, "i" + _name.rstrip("_")), _arithmetic(_name))
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _comparison(_sign), mask=True)
_define(operator.truediv, _arithmetic("div"))  # of floats only
_define(operator.rshift, _arithmetic("ashr"))  # of integers only
_define(maximum, _choice(">"))
_define(minimum, _choice("<"))


def _operation(
    result: Callable[..., Any], literal: bool = False
) -> Callable[[Callable[..., Any]], Any]:
    """Make a function for kernels from the code that it emits and the type that it returns."""

    def define(emit: Callable[..., Any]) -> Any:
        def typer(_: Any, *given: Any) -> Any:
            def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                return emit(context, builder, given, *cgutils.unpack_tuple(builder, values[0]))

            return result(*given)(types.StarArgTuple.from_types(given)), lower

        typer.__name__ = emit.__name__
        return intrinsic(prefer_literal=literal)(typer)

    return define


def _address(context: Any, builder: Any, given: Any, array: Any, index: Any) -> Any:
    view = context.make_array(given[0])(context, builder, array)
    parts = zip(cgutils.unpack_tuple(builder, index), given[1], strict=True)
    indices = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    item = cgutils.get_item_pointer(context, builder, given[0], view, indices)
    return builder.bitcast(item, context.get_value_type(_Lanes(given[0].dtype)).as_pointer())


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@_operation(lambda array, index: _Lanes(array.dtype))
def load(context: Any, builder: Any, given: Any, array: Any, index: Any) -> Any:
    """`load(array, (i, j))`: the 32 items that start at `array[i, j]`."""
    return builder.load(_address(context, builder, given, array, index), align=1)


@_operation(lambda array, index: _Lanes(array.dtype))
def load_four(context: Any, builder: Any, given: Any, array: Any, index: Any) -> Any:
    """The four items that start there, eight times over."""
    four = ir.VectorType(context.get_value_type(given[0].dtype), 4)
    address = builder.bitcast(_address(context, builder, given, array, index), four.as_pointer())
    items = builder.load(address, align=1)
    repeated = ir.Constant(ir.VectorType(_I32, LANES), [n % 4 for n in range(LANES)])
    return builder.shuffle_vector(items, items, repeated)


@_operation(lambda array, indices: _Lanes(array.dtype))
def gather(context: Any, builder: Any, given: Any, array: Any, indices: Any) -> Any:
    """`gather(array, indices)`: in each lane, the item that is so far from the array's first."""
    start = context.make_array(given[0])(context, builder, array).data
    lanes = context.get_value_type(_Lanes(given[0].dtype))
    addresses = builder.gep(start, [indices], source_etype=lanes.element)
    addresses.type = ir.VectorType(start.type, LANES)  # which llvmlite does not work out
    every = ir.Constant(ir.VectorType(ir.IntType(1), LANES), [1] * LANES)
    name = f"llvm.masked.gather.v{LANES}{lanes.element}.v{LANES}p0"
    return _call(builder, name, lanes, addresses, _I32(1), every, ir.Constant(lanes, None))


@_operation(lambda array, index, value: types.none)
def store(context: Any, builder: Any, given: Any, array: Any, index: Any, value: Any) -> Any:
    lanes = _spread(context, builder, value, given[2], _Lanes(given[0].dtype))
    builder.store(lanes, _address(context, builder, given, array, index), align=1)
    return context.get_dummy_value()


@_operation(lambda array, index: types.none)
def prefetch(context: Any, builder: Any, given: Any, array: Any, index: Any) -> Any:
    """Start bringing an item into the cache, without waiting for it."""
    address = builder.bitcast(_address(context, builder, given, array, index), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))
    return context.get_dummy_value()


@_operation(lambda value, dtype: _Lanes(dtype.dtype))
def lanes_of(context: Any, builder: Any, given: Any, value: Any, _: Any) -> Any:
    """`lanes_of(value, np.int32)`: a number in every lane, or integer lanes in a wider type."""
    lanes = _Lanes(given[1].dtype)
    if not isinstance(given[0], _Lanes):
        return _spread(context, builder, value, given[0], lanes)
    is_mask = given[0].dtype == types.boolean
    if isinstance(lanes.dtype, types.Float):
        convert = builder.uitofp if is_mask else builder.sitofp
    else:
        convert = builder.zext if is_mask else builder.sext
    return convert(value, context.get_value_type(lanes))


@_operation(lambda lanes: lanes)
def inverse(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """1 over floats that are far from 0 and infinity. It may err in the last bit, for speed."""
    return builder.fdiv(ir.Constant(lanes.type, [1.0] * LANES), lanes, flags=["fast"])


@_operation(lambda pairs, pair: pairs)
def pair_dot(context: Any, builder: Any, given: Any, pairs: Any, pair: Any) -> Any:
    """Each 32-bit lane is two 16-bit numbers, as is `pair`: the sum of their two products."""
    halves, wide = ir.VectorType(ir.IntType(16), 2 * LANES), ir.VectorType(_I32, 2 * LANES)
    both = pairs, _spread(context, builder, pair, given[1], given[0])
    products = builder.mul(*(builder.sext(builder.bitcast(each, halves), wide) for each in both))
    picks = (ir.Constant(pairs.type, list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, pick) for pick in picks))


@_operation(lambda mask, yes, no: yes)
def where(context: Any, builder: Any, given: Any, mask: Any, yes: Any, no: Any) -> Any:
    return builder.select(mask, yes, _spread(context, builder, no, given[2], given[1]))


@_operation(lambda a, b: types.UniTuple(a, 2))
def interleave(context: Any, builder: Any, given: Any, a: Any, b: Any) -> Any:
    """The lanes of `a` and `b` in turn, as two vectors."""
    order = [lane + side for lane in range(LANES) for side in (0, LANES)]
    halves = (ir.Constant(ir.VectorType(_I32, LANES), order[n : n + LANES]) for n in (0, LANES))
    return cgutils.pack_array(builder, [builder.shuffle_vector(a, b, half) for half in halves])


@_operation(lambda mask: types.int64)
def count(context: Any, builder: Any, given: Any, mask: Any) -> Any:
    return builder.zext(builder.ctpop(builder.bitcast(mask, ir.IntType(LANES))), _I64)


@_operation(lambda mask: types.uint32)
def bits_of(context: Any, builder: Any, given: Any, mask: Any) -> Any:
    """A mask as a number, with a bit for each lane."""
    return builder.bitcast(mask, ir.IntType(LANES))


@_operation(lambda lanes: types.int64)
def total(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """The sum of 16-bit lanes."""
    wide = builder.sext(lanes, ir.VectorType(_I32, LANES))
    return builder.sext(_call(builder, f"llvm.vector.reduce.add.v{LANES}i32", _I32, wide), _I64)


@_operation(lambda lanes: lanes.dtype)
def small_total(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """The sum of integer lanes, where it is known to fit in one of them."""
    lane = lanes.type.element
    return _call(builder, f"llvm.vector.reduce.add.v{LANES}{lane}", lane, lanes)


@_operation(lambda lanes: types.float32)
def float_total(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """The sum of float32 lanes, by adding one half to the other until one lane is left."""
    return builder.extract_element(_halved(builder, lanes, (16, 8, 4, 2, 1)), _I32(0))


@_operation(lambda lanes: lanes)
def fourth_totals(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """In each lane, the sum of itself and every fourth one from it."""
    return _halved(builder, lanes, (16, 8, 4))


@_operation(lambda lanes: lanes)
def fourth_running(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """In each lane, the sum of itself and every fourth one below it."""
    zero = ir.Constant(lanes.type, [0.0] * LANES)
    for shift in (4, 8, 16):
        below = [n - shift if n >= shift else LANES for n in range(LANES)]
        shifted = builder.shuffle_vector(
            lanes, zero, ir.Constant(ir.VectorType(_I32, LANES), below)
        )
        lanes = builder.fadd(lanes, shifted)
    return lanes


def _halved(builder: Any, lanes: Any, halves: tuple[int, ...]) -> Any:
    for half in halves:
        turned = ir.Constant(ir.VectorType(_I32, LANES), [n ^ half for n in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, turned))
    return lanes


@_operation(lambda bits: types.int64)
def bit_count(context: Any, builder: Any, given: Any, bits: Any) -> Any:
    return builder.ctpop(context.cast(builder, bits, given[0], types.int64))


@_operation(lambda lanes: lanes)
def bit_counts(context: Any, builder: Any, given: Any, lanes: Any) -> Any:
    """The bits that are set in each integer lane."""
    return _call(builder, f"llvm.ctpop.v{LANES}{lanes.type.element}", lanes.type, lanes)


@_operation(lambda bits: types.int64)
def lowest_bit(context: Any, builder: Any, given: Any, bits: Any) -> Any:
    return builder.cttz(context.cast(builder, bits, given[0], types.int64), ir.IntType(1)(0))


def _scratch_type(dtype: Any, *shape: Any) -> Any:
    return types.Array(dtype.dtype, len(shape), "C")


@_operation(_scratch_type, literal=True)
def scratch(context: Any, builder: Any, given: Any, *_: Any) -> Any:
    """`scratch(np.int16, 10, 32)`: an uninitialised array of constant shape, on the stack.

    It lasts as long as the function that makes it, and LLVM can keep it in registers.
    """
    kind, shape = _scratch_type(*given), [size.literal_value for size in given[1:]]
    element = context.get_data_type(kind.dtype)
    with builder.goto_entry_block():
        memory = builder.alloca(ir.ArrayType(element, math.prod(shape)))
    memory.align = 64
    array, item = context.make_array(kind)(context, builder), context.get_abi_sizeof(element)
    strides = [_I64(item * math.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    data = builder.bitcast(memory, element.as_pointer())
    sizes = [_I64(size) for size in shape]
    context.populate_array(
        array, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=None
    )
    return array._getvalue()
