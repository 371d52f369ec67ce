from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._core import Array, DeviceLike, Shape
from .runtime import Device

@final
class Kernel:
    """One kernel of a Module, as `module["name"]` gives it. Call it to launch it.

    >>> source = "__global__ void count(int *x) { x[threadIdx.x] = threadIdx.x; }"
    >>> count, x = ws.Module(source)["count"], ws.empty(4, ws.int32)
    >>> count(x, grid=1, block=4)
    >>> x.tolist()
    [0, 1, 2, 3]
    """
    @property
    def name(self) -> str:
        """The kernel's name in the source."""
    @property
    def signature(self) -> str:
        """The kernel's name and parameters, as text."""
    @property
    def max_threads(self) -> int:
        """The most threads that a block of this kernel can have."""
    @property
    def registers(self) -> int | None:
        """The registers that a thread uses, or None if the device does not say."""
    @property
    def shared_bytes(self) -> int:
        """The bytes of shared or local memory that the kernel declares."""
    @property
    def private_bytes(self) -> int | None:
        """The bytes of a thread's local arrays and spills, or None if the device does not say."""
    def occupancy(self, block: Shape, shared: int = 0) -> float | None:
        """The fraction of a multiprocessor's warps that blocks of the shape `block` fill.

        `shared` is the launch's bytes of dynamic shared memory. The result is None except on a cuda
        device.
        """
    def block_for(self, size: Shape, /) -> tuple[int, int, int]:
        """The block, in x, y, z order, that a launch with this `size` gets by default."""
    def __call__(
        self,
        *arguments: object,
        size: Shape | None = None,
        grid: Shape | None = None,
        block: Shape | None = None,
        shared: int = 0,
    ) -> None:
        """Queue a launch. The `arguments` are checked against the kernel's signature.

        Give either `size`, the exact number of threads, or `grid`, the number of blocks. `block` is
        the threads in each block, which is optional with `size`. Each has one to three lengths, in
        x, y, z order. `shared` is the bytes for `extern __shared__` arrays.
        """

@final
class Module:
    """Kernels compiled from CUDA or OpenCL C source. `module["name"]` is one of them.

    CUDA `source` runs on the cuda and cpu devices, and OpenCL C on opencl. On cuda, `source` may
    also be PTX or a cubin. `options` go to the compiler, `defines` maps macros to their values, and
    `name` is the file name in errors. `device` defaults to the current one. Source that does not
    compile raises CompileError.

    >>> source = "__global__ void add(int *x) { x[threadIdx.x] += STEP; }"
    >>> module, x = ws.Module(source, defines={"STEP": 5}), ws.zeros(2, ws.int32)
    >>> module["add"](x, size=2)
    >>> x.tolist()
    [5, 5]
    """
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
    def device(self) -> Device:
        """The Device that the module was compiled for."""
    @property
    def binary(self) -> bytes | None:
        """The cubin or PTX that a cuda device loaded, as bytes. It is None on other devices."""
    @property
    def kernel_names(self) -> list[str]:
        """The names of the kernels that were compiled with the module, without templates."""
    def symbol(self, name: str, dtype: DTypeLike | None = None) -> Array:
        """An array over the `__device__` or `__constant__` variable `name`, to read or write it.

        The array has the variable's declared type and shape. With `dtype`, it is a flat array of
        that type.
        """
    def __getitem__(self, name: str, /) -> Kernel: ...

@final
class strided:
    """Marks `view` as an argument of a kernel that handles the strides itself.

    A pointer parameter otherwise refuses an array that is not contiguous. The kernel gets the
    address of the view's first element.

    >>> source = "__global__ void mark(int *x, int step) { x[threadIdx.x * step] = 1; }"
    >>> x = ws.zeros(4, ws.int32)
    >>> ws.Module(source)["mark"](ws.strided(x[1::2]), 2, size=2)
    >>> x.tolist()
    [0, 1, 0, 1]
    """
    def __new__(cls, view: Array, /) -> Self: ...

@final
class LocalMemory:
    """The argument for an OpenCL kernel's `local` pointer: `nbytes` bytes for each work-group.

    In CUDA source, use `extern __shared__` and the launch's `shared=` instead.

    >>> scratch = ws.LocalMemory(256 * 4)  # for `local float *scratch`, with 256 work-items
    """
    def __new__(cls, nbytes: int) -> Self: ...

_AddressMode: TypeAlias = Literal["clamp", "border", "wrap", "mirror"]

@final
class Texture:
    """A read-only copy of an array, which kernels sample at real coordinates.

    `array` has one to three axes, and the last is x. With `channels` of 2 or 4, it has one more
    axis for them. `filter` is "nearest" or "linear". `address` says what lies outside: "clamp",
    "border" (zero), "wrap" or "mirror"; the last two need `normalized`, which makes coordinates run
    from 0 to 1. With `scaled`, 8-bit and 16-bit integers read as floats from 0, or -1, to 1.

    >>> source = '''__global__ void middle(float *out, cudaTextureObject_t line) {
    ...   *out = tex1D<float>(line, 1.0f);
    ... }'''
    >>> line, out = ws.Texture(np.float32([10, 20]), filter="linear"), ws.empty(1, ws.float32)
    >>> ws.Module(source)["middle"](out, line, size=1)
    >>> out.item()
    15.0
    """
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
    def device(self) -> Device:
        """The Device that holds the texture."""
    @property
    def dtype(self) -> np.dtype[Any]:
        """The dtype of the array that the texture was made from."""
    @property
    def channels(self) -> int:
        """How many numbers a texel has: 1, 2 or 4."""
    @property
    def size(self) -> tuple[int, ...]:
        """The number of texels along each axis, in x, y, z order."""
    def set(self, array: Array | ArrayLike, /) -> None:
        """Replace the content with that of `array`, which has the first array's shape and dtype."""
    def to_array(self) -> Array:
        """A copy of the content, as a new Array."""
