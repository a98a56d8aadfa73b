"""Numba, and SciPy's BLAS and LAPACK from inside it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy
from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic

Decorator = Callable[[Callable], Any]

# Reordering lets sums use vector instructions. Infinities and NaN keep their meaning.
_jit: Callable[..., Decorator] = partial(
    njit, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}, no_cfunc_wrapper=True
)
compiled = _jit(cache=True)
# The rest are for functions that only compiled code calls. Leaving out Python's way in saves compile time.
inner = _jit(no_cpython_wrapper=True)
# One that makes no arrays need not count the references to them, which is slow in tight loops.
in_place = _jit(no_cpython_wrapper=True, _nrt=False)
# Numba optimises a function again within every caller above it, so a link in a long chain is pasted in.
pasted = _jit(inline="always")

LOWER, UPPER, LEFT, RIGHT, PLAIN, TRANSPOSED = (np.uint8(ord(letter)) for letter in "LULRNT")

# `fortran` passes 32-bit integers. From version 1.18, SciPy can be built from source to expect 64.
if scipy.show_config("dicts")["Build Dependencies"]["blas"].get("cython blas ilp64"):
    raise ImportError("trkm-bench needs a SciPy whose BLAS takes 32-bit integers, as those from pip do.")

_ROUTINES = {
    "cython_blas": ("dgemm", "dgemv", "dsymm", "dsyr", "dsyr2k", "dsyrk", "dtrsm", "dtrsv"),
    "cython_lapack": ("dgemqrt", "dgeqrt", "dlatrd", "dpbsv", "dpotrf"),
}
for _module, _names in _ROUTINES.items():
    for _name in _names:
        binding.add_symbol(f"trkm_{_name}", get_cython_function_address(f"scipy.linalg.{_module}", _name))


@intrinsic(prefer_literal=True)
def _fortran(_context: Any, routine: Any, arguments: Any) -> Any:
    """`fortran("dpotrf", (LOWER, n, A, lda, info))` calls that routine from compiled code.

    Scalars are passed by reference and arrays by the address of their first element, so the routine
    can work in place on part of a matrix, which SciPy's Python wrappers cannot do. Fortran reads a
    C-ordered matrix as its transpose. Calling by name, not by address, lets numba cache the caller.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        pointers = []
        for kind, value in zip(arguments, cgutils.unpack_tuple(builder, values[1]), strict=True):
            if isinstance(kind, types.Array):
                pointer = context.make_array(kind)(context, builder, value).data
            else:
                if isinstance(value.type, ir.IntType) and value.type.width > 32:
                    value = builder.trunc(value, ir.IntType(32))
                pointer = cgutils.alloca_once_value(builder, value)
            pointers.append(builder.bitcast(pointer, cgutils.voidptr_t))
        prototype = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * len(pointers))
        name = f"trkm_{routine.literal_value}"
        builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), pointers)

    return (types.void(routine, arguments), generate) if isinstance(routine, types.StringLiteral) else None


fortran: Any = _fortran  # numba supplies the first argument
