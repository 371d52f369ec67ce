"""The expressions of the reductions that both packages offer as kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike


def get_minmax_neutral(what: str, dtype: DTypeLike) -> str:
    if what not in ("min", "max"):
        raise ValueError(f"expected 'min' or 'max', not {what!r}")
    if np.dtype(dtype).kind == "f":
        return "INFINITY" if what == "min" else "-INFINITY"
    limits = np.iinfo(np.dtype(dtype).name)
    if what == "min":
        return f"{limits.max}{'UL' if limits.kind == 'u' else 'L'}"
    return f"({limits.min + 1}L - 1)"


def extreme(what: str, dtype: DTypeLike) -> tuple[str, str]:
    """The neutral element, and the expression of a and b."""
    return get_minmax_neutral(what, dtype), f"{'f' * (np.dtype(dtype).kind == 'f')}{what}(a, b)"


def operands(name_of: Callable[[Any], str], subset: Any, **arrays: Any) -> tuple[str, str]:
    """The parameters, and the subscript of an item. A `subset` is the dtype of its indices."""
    named = arrays if subset is None else {"lookup_tbl": subset, **arrays}
    parameters = ", ".join(f"const {name_of(dtype)} *{name}" for name, dtype in named.items())
    return parameters, "[i]" if subset is None else "[lookup_tbl[i]]"


# One stage of a reduction as a whole kernel, in the macros of _cluda, for libraries that launch it
# themselves. Each block reduces `runs` items for each of its threads to one element of `out`.
_STAGE = """WITHIN_KERNEL {item} ws_join({item} a, {item} b) {{ return {combine}
; }}
KERNEL void {name}({parameters}) {{
  {setup}
  {item} ws_total = {neutral};
  for (long ws_run = 0; ws_run < {runs}; ws_run++) {{
    const long i = {start} + ((GID_0 * (long){runs} + ws_run) * {threads} + LID_0) * {step};
    if ({step} > 0 ? i >= {stop} : i <= {stop}) break;
    ws_total = ws_join(ws_total, {mapped}
    );
  }}
  ws_shared[LID_0] = ws_total;
  for (int ws_gap = 1; ws_gap < {threads}; ws_gap *= 2) {{
    local_barrier();
    if (LID_0 % (2 * ws_gap) == 0 && LID_0 + ws_gap < {threads})
      ws_shared[LID_0] = ws_join(ws_shared[LID_0], ws_shared[LID_0 + ws_gap]);
  }}
  if (LID_0 == 0) {out}[GID_0] = ws_shared[0];
}}
"""
stage_source = _STAGE.format
