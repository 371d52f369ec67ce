from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._core import Array, DeviceLike, Shape
from .runtime import Device

@final
class Kernel:
    @property
    def name(self) -> str: ...
    @property
    def signature(self) -> str: ...
    @property
    def max_threads(self) -> int: ...
    @property
    def registers(self) -> int | None: ...
    @property
    def shared_bytes(self) -> int: ...
    @property
    def private_bytes(self) -> int | None: ...
    def occupancy(self, block: Shape, shared: int = 0) -> float | None: ...
    def block_for(self, size: Shape, /) -> tuple[int, int, int]: ...
    def __call__(
        self,
        *arguments: object,
        size: Shape | None = None,
        grid: Shape | None = None,
        block: Shape | None = None,
        shared: int = 0,
    ) -> None: ...

@final
class Module:
    def __new__(
        cls,
        source: str | bytes,
        *,
        options: Iterable[str] | None = None,
        defines: Mapping[str, object] | None = None,
        device: DeviceLike = None,
        name: str | None = None,
    ) -> Self: ...
    @property
    def device(self) -> Device: ...
    @property
    def binary(self) -> bytes | None: ...
    @property
    def kernel_names(self) -> list[str]: ...
    def symbol(self, name: str, dtype: DTypeLike | None = None) -> Array: ...
    def __getitem__(self, name: str, /) -> Kernel: ...

@final
class strided:
    def __new__(cls, view: Array, /) -> Self: ...

@final
class LocalMemory:
    def __new__(cls, nbytes: int) -> Self: ...

_AddressMode: TypeAlias = Literal["clamp", "border", "wrap", "mirror"]

@final
class Texture:
    def __new__(
        cls,
        array: Array | ArrayLike,
        *,
        channels: int | None = None,
        filter: Literal["nearest", "linear"] = "nearest",
        address: _AddressMode | Sequence[_AddressMode] = "clamp",
        normalized: bool = False,
        scaled: bool = False,
    ) -> Self: ...
    @property
    def device(self) -> Device: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def channels(self) -> int: ...
    @property
    def size(self) -> tuple[int, ...]: ...
    def set(self, array: Array | ArrayLike, /) -> None: ...
    def to_array(self) -> Array: ...
