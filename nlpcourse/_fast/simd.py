"""Gives numba the row operations of sgns.py as vector instructions. Importing this is enough.

Each works through the rows a piece at a time, with one register for each output word. numba's own
loops would go through memory for every product. Row numbers are not checked.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from nlpcourse._fast import sgns

FLOAT, INT, INDEX = ir.FloatType(), ir.IntType(32), ir.IntType(64)
PIECE = ir.VectorType(FLOAT, sgns.LANES)
FAST = ("reassoc", "contract")  # sums in any order, and a multiply fused with its add


class Code(ir.IRBuilder):
    """Writes instructions on pieces of rows. An array is numba's structure, in C order."""

    def row(self, table: Any, number: Any) -> Any:
        width = self.extract_value(table.shape, 1)
        return self.gep(table.data, [self.mul(self.zext(number, INDEX), width)])

    def item(self, array: Any, index: Any) -> Any:
        return self.load(self.gep(array, [index]))

    @contextmanager
    def pieces(self, table: Any) -> Iterator[Callable[[Any], Any]]:
        """A loop along the table's width. It yields a function from a row to its piece."""
        count = self.udiv(self.extract_value(table.shape, 1), INDEX(sgns.LANES))
        with cgutils.for_range(self, count) as loop:
            yield lambda row: self.gep(self.bitcast(row, PIECE.as_pointer()), [loop.index])

    def zeros(self, count: int) -> list[Any]:
        return [cgutils.alloca_once_value(self, PIECE(None)) for _ in range(count)]

    def spread(self, number: Any) -> Any:
        lane = self.insert_element(PIECE(None), number, INT(0))
        return self.shuffle_vector(lane, lane, ir.VectorType(INT, sgns.LANES)(None))

    def add_to(self, address: Any, piece: Any) -> None:
        self.store(self.fadd(self.load(address), piece, flags=FAST), address)

    def add_product(self, address: Any, a: Any, b: Any) -> None:
        self.add_to(address, self.fmul(a, b, flags=FAST))

    def intrinsic(self, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.module, signature, f"llvm.{name}")
        return self.call(function, arguments, **options)


def _implements(function: Callable[..., None]) -> Callable[[Callable[..., None]], None]:
    """Makes `emit(code, *arguments)` the compiled form of a function that returns nothing."""

    def typer(*_: Any) -> Any:
        return types.none

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda _: typer)

    def register(emit: Callable[..., None]) -> None:
        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            code = Code(builder.block)
            arguments = [
                context.make_array(kind)(context, code, value)
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values)
            ]
            emit(code, *arguments)
            builder.position_at_end(code.block)
            return context.get_dummy_value()

    return register


@_implements(sgns.prefetch)
def _prefetch(code: Code, table: Any, number: Any) -> None:
    row = code.row(table, number)
    with code.pieces(table) as piece:  # to write, keep close, data
        code.intrinsic("prefetch.p0", ir.VoidType(), piece(row), INT(1), INT(3), INT(1))


@_implements(sgns.add_row)
def _add_row(code: Code, A: Any, a: Any, factor: Any, B: Any, b: Any) -> None:
    target, source, factors = code.row(A, a), code.row(B, b), code.spread(factor)
    with code.pieces(A) as piece:
        code.add_product(piece(target), factors, code.load(piece(source)))


def _output_rows(code: Code, U: Any, targets: Any, signs: Any) -> list[Any]:
    return [code.row(U, code.item(targets.data, INDEX(k))) for k in range(signs.type.count)]


@_implements(sgns.score)
def _score(
    code: Code, V: Any, inputs: Any, n: Any, U: Any, targets: Any, signs: Any, scores: Any
) -> None:
    outputs = _output_rows(code, U, targets, signs)
    with cgutils.for_range(code, n) as j:
        v, sums = code.row(V, code.item(inputs.data, j.index)), code.zeros(len(outputs))
        with code.pieces(U) as piece:
            for total, u in zip(sums, outputs):
                code.add_product(total, code.load(piece(u)), code.load(piece(v)))
        for k, total in enumerate(sums):
            name = f"vector.reduce.fadd.v{sgns.LANES}f32"
            dot = code.intrinsic(name, FLOAT, FLOAT(-0.0), code.load(total), fastmath=FAST)
            code.store(dot, code.gep(code.row(scores, j.index), [INDEX(k)]))


@_implements(sgns.step)
def _step(
    code: Code, V: Any, inputs: Any, n: Any, U: Any, targets: Any, signs: Any, pull: Any
) -> None:
    outputs = _output_rows(code, U, targets, signs)

    def input_and_pulls(j: Any) -> tuple[Any, list[Any]]:
        pulls = (code.item(code.row(pull, j), INDEX(k)) for k in range(len(outputs)))
        return code.row(V, code.item(inputs.data, j)), list(map(code.spread, pulls))

    with code.pieces(U) as piece:
        steps = code.zeros(len(outputs))
        with cgutils.for_range(code, n) as j:
            v, pulls = input_and_pulls(j.index)
            for step, factor in zip(steps, pulls):
                code.add_product(step, factor, code.load(piece(v)))
        before = [code.load(piece(u)) for u in outputs]
        for u, step in zip(outputs, steps):
            code.add_to(piece(u), code.load(step))
        with cgutils.for_range(code, n) as j:
            v, pulls = input_and_pulls(j.index)
            for u, factor in zip(before, pulls):
                code.add_product(piece(v), factor, u)
