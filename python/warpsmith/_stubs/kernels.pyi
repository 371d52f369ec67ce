from collections.abc import Iterable, Mapping
from typing import Self, final

from .._core import Array, DeviceLike, Shape
from .runtime import Device

@final
class Kernel:
    @property
    def name(self) -> str: ...
    @property
    def signature(self) -> str: ...
    def __call__(self, *arguments: object, grid: Shape, block: Shape, shared: int = 0) -> None: ...

@final
class Module:
    def __new__(
        cls,
        source: str,
        *,
        options: Iterable[str] | None = None,
        defines: Mapping[str, object] | None = None,
        device: DeviceLike = None,
        name: str | None = None,
    ) -> Self: ...
    @property
    def device(self) -> Device: ...
    def __getitem__(self, name: str, /) -> Kernel: ...

@final
class strided:
    def __new__(cls, view: Array, /) -> Self: ...

@final
class LocalMemory:
    def __new__(cls, nbytes: int) -> Self: ...
