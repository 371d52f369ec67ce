from typing import Self, SupportsIndex, final

from .._core import Array, DeviceLike, Operand, Shape, _DType

@final
class Generator:
    def __new__(
        cls, seed: SupportsIndex, position: SupportsIndex = 0, device: DeviceLike = None
    ) -> Self: ...
    position: int
    @property
    def seed(self) -> int: ...
    def random(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
    def standard_normal(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
    def standard_exponential(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
    def uniform(
        self,
        /,
        low: Operand = 0.0,
        high: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def normal(
        self,
        /,
        loc: Operand = 0.0,
        scale: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def exponential(
        self,
        /,
        scale: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def poisson(
        self,
        /,
        lam: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def integers(
        self,
        /,
        low: Operand,
        high: Operand | None = None,
        size: Shape | None = None,
        dtype: _DType = None,
        endpoint: bool = False,
        *,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def key(self, /, size: Shape | None = None, *, device: DeviceLike = None) -> Array: ...
    def permutation(
        self, /, x: SupportsIndex | Array, axis: SupportsIndex = 0, *, device: DeviceLike = None
    ) -> Array: ...
    def shuffle(self, /, x: Array, axis: SupportsIndex = 0) -> None: ...
