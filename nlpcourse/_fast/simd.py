"""Teaches numba to treat a table's row as one value that lives in the processor's vector registers.

With that, `U[i] += rate * V[j]` and `u @ v` compile to a few wide instructions, with no loop and no
temporary array. The width is part of the type, so a kernel is compiled once for each width.
Nothing here is about word2vec, and sgns.py can be read without it.
"""

import operator
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from nlpcourse._fast.sgns import LANES, prefetch

FLOAT, INT = ir.FloatType(), ir.IntType(32)
PIECE = ir.VectorType(FLOAT, LANES)
FAST = ("reassoc", "contract")  # sums in any order, and a multiply fused with its add


class Table:
    """Hands a `sgns.zero_table` to compiled code, which does not check row numbers."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array
        self.layout = (array.ctypes.data, len(array))


class RowType(types.Type):
    def __init__(self, width: int) -> None:
        self.pieces = width // LANES
        super().__init__(f"Row{width}")


class TableType(types.Type):
    def __init__(self, width: int) -> None:
        self.row = RowType(width)
        super().__init__(f"Table{width}")


LAYOUT = types.UniTuple(types.uintp, 2)  # address and length


@register_model(RowType)
class RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: RowType) -> None:
        super().__init__(manager, row, ir.ArrayType(PIECE, row.pieces))


@register_model(TableType)
class TableModel(models.PrimitiveModel):
    def __init__(self, manager: Any, table: TableType) -> None:
        super().__init__(manager, table, manager.lookup(LAYOUT).get_value_type())


@typeof_impl.register(Table)
def _type_of(table: Table, _: Any) -> TableType:
    return TableType(table.array.shape[1])


@unbox(TableType)
def _unbox(_: TableType, table: Any, c: Any) -> NativeValue:
    layout = c.pyapi.object_getattr_string(table, "layout")
    native = c.unbox(LAYOUT, layout)
    c.pyapi.decref(layout)
    return native


def _defines(function: Any, *kinds: type, result: Any) -> Any:
    """Registers `emit(builder, first_type, *values)` as `function` for arguments of `kinds`."""

    def typer(*args: Any) -> Any:
        return result(*args) if all(map(isinstance, args, kinds)) else None

    by_arity: list[Any] = [
        lambda a: typer(a),
        lambda a, b: typer(a, b),
        lambda a, b, c: typer(a, b, c),
    ]
    type_callable(function)(lambda _: by_arity[len(kinds) - 1])

    def register(emit: Any) -> Any:
        @lower_builtin(function, *kinds)
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, signature.args[0], *values) or context.get_dummy_value()

        return emit

    return register


def _addresses(builder: Any, table_type: TableType, table: Any, row: Any) -> list[Any]:
    start, pieces = builder.extract_value(table, 0), table_type.row.pieces
    offset = builder.mul(builder.zext(row, start.type), start.type(pieces))
    first = builder.gep(builder.inttoptr(start, PIECE.as_pointer()), [offset])
    return [builder.gep(first, [INT(piece)]) for piece in range(pieces)]


def _piecewise(builder: Any, operation: Any, a: Any, b: Any) -> list[Any]:
    pairs = zip(cgutils.unpack_tuple(builder, a), cgutils.unpack_tuple(builder, b))
    return [operation(x, y, flags=FAST) for x, y in pairs]


@_defines(len, TableType, result=lambda _: types.intp)
def _length(builder: Any, _: TableType, table: Any) -> Any:
    return builder.extract_value(table, 1)


@_defines(operator.getitem, TableType, types.Integer, result=lambda table, _: table.row)
def _load(builder: Any, table_type: TableType, table: Any, row: Any) -> Any:
    addresses = _addresses(builder, table_type, table, row)
    return cgutils.pack_array(builder, [builder.load(address) for address in addresses])


@_defines(operator.setitem, TableType, types.Integer, RowType, result=lambda *_: types.none)
def _store(builder: Any, table_type: TableType, table: Any, row: Any, value: Any) -> None:
    for piece, address in enumerate(_addresses(builder, table_type, table, row)):
        builder.store(builder.extract_value(value, piece), address)


@_defines(prefetch, TableType, types.Integer, result=lambda *_: types.none)
def _prefetch(builder: Any, table_type: TableType, table: Any, row: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [PIECE.as_pointer(), INT, INT, INT])
    fetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for address in _addresses(builder, table_type, table, row):
        builder.call(fetch, [address, INT(1), INT(3), INT(1)])  # to write, keep close, data


@_defines(operator.add, RowType, RowType, result=lambda row, _: row)
@_defines(operator.iadd, RowType, RowType, result=lambda row, _: row)
def _add(builder: Any, _: RowType, a: Any, b: Any) -> Any:
    return cgutils.pack_array(builder, _piecewise(builder, builder.fadd, a, b))


@_defines(operator.mul, types.Float, RowType, result=lambda _, row: row)
def _scale(builder: Any, _: types.Float, factor: Any, row: Any) -> Any:
    lane = builder.insert_element(PIECE(None), factor, INT(0))
    piece = builder.shuffle_vector(lane, lane, ir.VectorType(INT, LANES)(None))
    factors = cgutils.pack_array(builder, [piece] * row.type.count)
    return cgutils.pack_array(builder, _piecewise(builder, builder.fmul, factors, row))


@_defines(operator.matmul, RowType, RowType, result=lambda *_: types.float32)
def _dot(builder: Any, _: RowType, a: Any, b: Any) -> Any:
    lanes = reduce(partial(builder.fadd, flags=FAST), _piecewise(builder, builder.fmul, a, b))
    signature = ir.FunctionType(FLOAT, [FLOAT, PIECE])
    name = f"llvm.vector.reduce.fadd.v{LANES}f32"
    add_lanes = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(add_lanes, [FLOAT(-0.0), lanes], fastmath=FAST)
