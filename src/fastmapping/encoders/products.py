"""A matrix product that finds its numbers through tables of offsets, in vector instructions.

A convolution and both of its gradients are such products, so none has to copy its patches. Numba
does not keep sums in vector registers by itself, so the innermost loop is written for LLVM.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16  # columns at once. LLVM splits them over narrower registers where it must
# Rows at once: as many as the registers can hold the sums of. It changes no result.
ROWS = 9 if binding.get_host_cpu_features().get("avx512f") else 6


@njit(cache=True, nogil=True)
def add_product(
    out: np.ndarray,
    out_rows: np.ndarray,
    left: np.ndarray,
    left_rows: np.ndarray,
    left_columns: np.ndarray,
    right: np.ndarray,
) -> None:
    """Add `left[left_rows[r] + left_columns[k]] * right[k, c]` to `out[out_rows[r] + c]`.

    It does so for every r, k and c. All arrays are contiguous, and no bounds are checked. The
    columns of `right` must be a multiple of LANES, and the rows at least ROWS.
    """
    count = len(out_rows)
    for column in range(0, right.shape[1], LANES):
        for row in range(0, count, ROWS):
            first = min(row, count - ROWS)  # the last block overlaps the one before it
            _add_block(out, left, right, left_columns, out_rows, left_rows, first, row, column)


@intrinsic
def _add_block(
    _typing: Any,
    out: Any,
    left: Any,
    right: Any,
    left_columns: Any,
    out_rows: Any,
    left_rows: Any,
    first: Any,
    wanted: Any,
    column: Any,
) -> Any:
    """Sum ROWS rows from `first` and LANES columns from `column`. Add the rows from `wanted`."""
    arrays = out, left, right, left_columns, out_rows, left_rows

    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        made = (context.make_array(kind)(context, code, values[n]) for n, kind in enumerate(arrays))
        out, left, right, left_columns, out_rows, left_rows = made
        first, wanted, column = values[len(arrays) :]
        vector, index = ir.VectorType(ir.FloatType(), LANES), first.type
        rows = [code.add(first, index(row)) for row in range(ROWS)]
        width = code.extract_value(right.shape, 1)
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)

        def item(pointer: Any, offset: Any) -> Any:
            return code.load(code.gep(pointer, [offset]))

        def lanes(array: Any, offset: Any) -> Any:
            pointer = code.gep(array.data, [code.add(offset, column)])
            return code.bitcast(pointer, vector.as_pointer())

        starts = [code.gep(left.data, [item(left_rows.data, row)]) for row in rows]
        sums = [cgutils.alloca_once_value(code, vector(None)) for _ in range(ROWS)]
        with cgutils.for_range(code, left_columns.nitems) as loop:
            offset = item(left_columns.data, loop.index)
            factors = code.load(lanes(right, code.mul(loop.index, width)), align=4)
            for start, total in zip(starts, sums, strict=True):
                one = code.insert_element(vector(None), item(start, offset), index(0))
                term = code.fmul(code.shuffle_vector(one, one, zeros), factors, flags=["contract"])
                code.store(code.fadd(code.load(total), term, flags=["contract"]), total)
        for row, total in zip(rows, sums, strict=True):
            with code.if_then(code.icmp_signed(">=", row, wanted)):
                place = lanes(out, item(out_rows.data, row))
                code.store(code.fadd(code.load(place, align=4), code.load(total)), place, align=4)

    return types.void(*arrays, first, wanted, column), generate
