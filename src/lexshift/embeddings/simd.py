"""Explicit vector instructions for Numba intrinsics.

Everything here emits portable LLVM IR. LLVM maps the vectors onto whatever the CPU has, so the
width decides only the speed.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, codegen
from numba.extending import intrinsic


def _native_width() -> int:
    features = numba.config.CPU_FEATURES
    flags = (codegen.get_host_cpu_features() if features is None else features).split(",")
    return 16 if "+avx512f" in flags else 8 if "+avx" in flags else 4


WIDTH = _native_width()  # float32 values in one vector register
LINE = 16  # float32 values in one cache line

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, WIDTH)


class Simd:
    """Writes operations on vectors of `WIDTH` floats into the function being compiled."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self.builder = builder

    def constant(self, value: float) -> ir.Value:
        return ir.Constant(_VECTOR, [value] * WIDTH)

    def at(self, floats: ir.Value, offset: ir.Value | int) -> ir.Value:
        """A pointer `offset` floats further on."""
        return self.builder.gep(floats, [_INT(offset) if isinstance(offset, int) else offset])

    def load(self, floats: ir.Value, offset: ir.Value | int) -> ir.Value:
        return self.builder.load(self._vector_at(floats, offset), align=4)

    def store(self, vector: ir.Value, floats: ir.Value, offset: ir.Value | int) -> None:
        self.builder.store(vector, self._vector_at(floats, offset), align=4)

    def broadcast(self, scalar: ir.Value) -> ir.Value:
        first = self.builder.insert_element(self.constant(0.0), scalar, _INT(0))
        return self._shuffle(first, first, [0] * WIDTH)

    def fma(self, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
        """a * b + c, fused where the CPU can."""
        return self._call(f"llvm.fmuladd.v{WIDTH}f32", _VECTOR, [a, b, c])

    def clamp(self, vector: ir.Value, limit: float) -> ir.Value:
        for beyond, bound in (("<", self.constant(limit)), (">", self.constant(-limit))):
            inside = self.builder.fcmp_ordered(beyond, vector, bound)
            vector = self.builder.select(inside, vector, bound)
        return vector

    def sums(self, vectors: Sequence[ir.Value]) -> ir.Value:
        """Fold up to `WIDTH` vectors pairwise into one whose lane i is the sum of vector i."""
        level = list(vectors)
        for step in range(WIDTH.bit_length() - 1):
            # Neighbouring floats first, then neighbouring groups of four: these are the shuffles
            # that x86 and Arm both do in one instruction.
            size, span = (1, 4) if step < 2 else (4, WIDTH)
            even = [
                source + start + i
                for start in range(0, WIDTH, span)
                for source in (0, WIDTH)
                for i in range(span)
                if i // size % 2 == 0
            ]
            odd = [i + size for i in even]
            level += level[-1:] * (len(level) % 2)
            level = [
                self.builder.fadd(self._shuffle(a, b, even), self._shuffle(a, b, odd))
                for a, b in zip(level[::2], level[1::2], strict=True)
            ]
        return level[0]

    def prefetch(self, floats: ir.Value, offset: ir.Value | int, write: bool = True) -> None:
        """Ask for a cache line that will soon be used."""
        address = self.builder.bitcast(self.at(floats, offset), cgutils.voidptr_t)
        self._call("llvm.prefetch.p0", ir.VoidType(), [address, _INT(int(write)), _INT(3), _INT(1)])

    @contextmanager
    def along(self, length: ir.Value, step: int = WIDTH) -> Iterator[ir.Value]:
        """Loop over the offsets of a row's vectors. The row is not empty."""
        builder = self.builder
        before, body = builder.block, builder.append_basic_block("row")
        builder.branch(body)
        builder.position_at_end(body)
        offset = builder.phi(length.type)
        offset.add_incoming(length.type(0), before)
        yield offset
        following = builder.add(offset, length.type(step))
        offset.add_incoming(following, builder.block)
        after = builder.append_basic_block("row.end")
        builder.cbranch(builder.icmp_signed("<", following, length), body, after)
        builder.position_at_end(after)

    def _vector_at(self, floats: ir.Value, offset: ir.Value | int) -> ir.Value:
        return self.builder.bitcast(self.at(floats, offset), _VECTOR.as_pointer())

    def _shuffle(self, a: ir.Value, b: ir.Value, lanes: list[int]) -> ir.Value:
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, WIDTH), lanes))

    def _call(self, name: str, returns: ir.Type, arguments: list[ir.Value]) -> ir.Value:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)


@intrinsic
def prefetch_span(typing: Any, array: Any, start: Any, end: Any) -> Any:
    """Start loading the beginning, the middle and the end of `array[start:end]`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        middle = builder.ashr(builder.add(args[1], args[2]), args[1].type(1))
        for offset in (args[1], middle, args[2]):
            Simd(builder).prefetch(data, offset, write=False)

    return numba.void(array, numba.intp, numba.intp), generate
