"""The dtypes that PyCUDA's operators give."""

import functools

import numpy as np

import warpsmith as ws

from ..._array import COMPARISONS, OperandType, Plan, common_dtype, numpy_dtype, plan_as


@functools.cache
def _truncating_division(dtype: np.dtype[np.generic]) -> Plan:
    body = "c = b == 0 ? 0 : b + 1 == 0 && b < 0 ? 0 - a : a / b"
    return ws.Elementwise(f"{dtype} a, {dtype} b", f"{dtype} c", body, name="divide")


def make_plan(name: str, *types: OperandType) -> Plan:
    if name in COMPARISONS:
        return plan_as(common_dtype(*(t for t in types if isinstance(t, np.dtype))), name, *types)
    if name == "truediv" and common_dtype(*types).kind in "iu":
        return _truncating_division(common_dtype(*types))
    dtype = common_dtype(*types) if name in ("truediv", "pow") else numpy_dtype(name, *types)
    return plan_as(dtype, name, *types)
