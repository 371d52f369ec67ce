"""The elementwise rows, their targets, and the other members of each one's family."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .libraries import Library

# A family's other members may be this much slower than its target.
FAMILY_ALLOWANCE = 1.25
# OpenCL on an NVIDIA GPU, against our own time on CUDA.
OPENCL_TARGET = 1.2


@dataclass(frozen=True)
class Variant:
    """As many bytes of a dtype, with each extent `trim` less, starting `shift` elements in."""

    name: str = ""
    dtype: str = "float32"
    trim: int = 0
    shift: int = 0

    def cut(self, x: Any, *shape: int) -> Any:
        shape = tuple(n - self.trim if n > 4 else n for n in shape)
        size = 1
        for extent in shape:
            size *= extent
        return x[self.shift : self.shift + size].reshape(shape)


FAMILY = [
    Variant("uint8", "uint8"),
    Variant("float16", "float16"),
    Variant("float64", "float64"),
    Variant("odd sizes", trim=1),
    Variant("misaligned", shift=1),
]


@dataclass(frozen=True)
class Row:
    name: str
    # From a library, a variant, a side and two flat arrays of at least side * side, the operands.
    views: Callable[[Library, Variant, int, Any, Any], tuple[Any, ...]]
    work: Callable[..., Any]
    cuda_target: float  # times the floor
    cpu_target: float = 1  # times NumPy


def _copy(library: Library, x: Any) -> Any:
    return library.contiguous(x)


def _add(library: Library, x: Any, y: Any) -> Any:
    return x + y


ROWS = [
    Row("2 * a", lambda _, v, s, a, b: (v.cut(a, s * s),), lambda _, x: 2 * x, 1.03),
    Row(
        "threshold snippet",
        lambda _, v, s, a, b: (v.cut(a, s * s),),
        lambda library, x: library.threshold(x),
        1.03,
    ),
    Row("a + b", lambda _, v, s, a, b: (v.cut(a, s * s), v.cut(b, s * s)), _add, 1.03),
    Row("m + row", lambda _, v, s, a, b: (v.cut(a, s, s), v.cut(b, s)), _add, 1.08),
    Row("m + n.T", lambda _, v, s, a, b: (v.cut(a, s, s), v.cut(b, s, s).T), _add, 1.15, 1 / 3),
    Row("copy of m.T", lambda _, v, s, a, b: (v.cut(a, s, s).T,), _copy, 1.10),
    Row(
        "3 axes reversed",
        lambda library, v, s, a, b: (library.permute(v.cut(a, s * s >> 20, 512, 512), (2, 1, 0)),),
        _copy,
        1.2,
    ),
    Row(
        "channels first",
        lambda library, v, s, a, b: (library.permute(v.cut(a, s // 2, s // 2, 3), (2, 0, 1)),),
        _copy,
        1.2,
    ),
]
