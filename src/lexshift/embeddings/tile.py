"""The arithmetic of skip-gram: a tile of one or two context words by six output words.

A tile is what fits in sixteen vector registers. `score` turns its dot products into gradient
steps, and `update` applies them. Rows are named by number in one weight matrix, whose rows are
padded with zeros to a whole number of vectors.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexshift.embeddings.simd import LINE, WIDTH, Simd

OUTPUTS = 6  # a centre word and word2vec's usual five negatives
SLOTS = 16  # floats kept for a tile: slot `context * OUTPUTS + output`, then padding


class _Tile(Simd):
    """The arguments that all the intrinsics share: weights, context rows, output rows."""

    def __init__(self, context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        super().__init__(builder)
        self._arrays = lambda i: context.make_array(signature.args[i])(context, builder, args[i])
        weights = self._arrays(0)
        self.length = builder.extract_value(weights.shape, 1)
        self.contexts, self.outputs = (
            [
                self.at(weights.data, builder.mul(row, self.length))
                for row in cgutils.unpack_tuple(builder, rows)
            ]
            for rows in args[1:3]
        )

    def floats(self, argument: int) -> ir.Value:
        return self._arrays(argument).data

    def sigmoid(self, x: ir.Value) -> ir.Value:
        """The [5/4] Padé approximant, clamped where it reaches 0 and 1. Its error is < 0.001."""
        k, mul = self.constant, self.builder.fmul
        x = self.clamp(x, 7.2934)
        square = mul(x, x)
        above = self.fma(self.fma(square, k(1 / 64), k(105 / 16)), square, k(945 / 4))
        below = self.fma(self.fma(square, k(15 / 16), k(105)), square, k(945))
        return self.builder.fadd(self.builder.fdiv(mul(x, above), below), k(0.5))


@intrinsic
def score(
    typing: Any, weights: Any, contexts: Any, outputs: Any, steps: Any, at: Any, goals: Any, to: Any
) -> Any:
    """Set the tile at `steps[at:]` to rate * (label - sigmoid(context . output)).

    `goals[to:]` holds a tile of labels, then a tile of rates.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        tile = _Tile(context, builder, signature, args)
        out, goal = tile.at(tile.floats(3), args[4]), tile.at(tile.floats(5), args[6])
        pairs = [(c, o) for c in tile.contexts for o in tile.outputs]
        totals = [cgutils.alloca_once_value(builder, tile.constant(0.0)) for _ in pairs]
        with tile.along(tile.length) as i:
            for (c, o), total in zip(pairs, totals, strict=True):
                builder.store(
                    tile.fma(tile.load(c, i), tile.load(o, i), builder.load(total)), total
                )
        for slot in range(0, len(pairs), WIDTH):
            dots = tile.sums([builder.load(total) for total in totals[slot : slot + WIDTH]])
            error = builder.fsub(tile.load(goal, slot), tile.sigmoid(dots))
            tile.store(builder.fmul(error, tile.load(goal, SLOTS + slot)), out, slot)

    return types.void(weights, contexts, outputs, steps, types.intp, goals, types.intp), generate


@intrinsic
def update(typing: Any, weights: Any, contexts: Any, outputs: Any, steps: Any, at: Any) -> Any:
    """Move each row toward its partners by the tile at `steps[at:]`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        tile = _Tile(context, builder, signature, args)
        slots = tile.at(tile.floats(3), args[4])
        step = [
            [tile.broadcast(builder.load(tile.at(slots, c * OUTPUTS + o))) for o in range(OUTPUTS)]
            for c in range(len(tile.contexts))
        ]
        with tile.along(tile.length) as i:
            inputs = [tile.load(row, i) for row in tile.contexts]
            moves = [tile.constant(-0.0) for _ in inputs]
            # Each row is read just before it is written, so a word may stand twice in a tile.
            for o, row in enumerate(tile.outputs):
                before = after = tile.load(row, i)
                for c, vector in enumerate(inputs):
                    moves[c] = tile.fma(step[c][o], before, moves[c])
                    after = tile.fma(step[c][o], vector, after)
                tile.store(after, row, i)
            for row, move in zip(tile.contexts, moves, strict=True):
                tile.store(builder.fadd(tile.load(row, i), move), row, i)

    return types.void(weights, contexts, outputs, steps, types.intp), generate


@intrinsic
def prefetch(typing: Any, weights: Any, contexts: Any, outputs: Any) -> Any:
    """Start loading rows that a later tile needs."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        tile = _Tile(context, builder, signature, args)
        with tile.along(tile.length, LINE) as i:
            for row in tile.contexts + tile.outputs:
                tile.prefetch(row, i)

    return types.void(weights, contexts, outputs), generate
