import os
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._base.host import Flags
from ._basics import methods as _methods
from ._elementwise import composed as _composed
from ._index.flat import flatiter
from ._interop.memory import Memory
from ._reduce import statistics as _statistics
from ._shape import manipulation as _manipulation
from ._stubs.indexing import *
from ._stubs.kernels import *
from ._stubs.namespace import *
from ._stubs.products import *
from ._stubs.random import *
from ._stubs.records import *
from ._stubs.reductions import *
from ._stubs.runtime import *
from ._stubs.scans import *
from ._stubs.schedule import *
from ._stubs.sorting import *
from ._stubs.special import *

# These aliases exist only for type checkers.
Number: TypeAlias = complex | np.number[Any] | np.bool_
Operand: TypeAlias = Array | Number
Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Order: TypeAlias = Literal["C", "F", "A", "K", "c", "f", "a", "k"] | None
DeviceLike: TypeAlias = Device | str | None
_DType: TypeAlias = DTypeLike | None
_Path: TypeAlias = str | os.PathLike[str]

version: str

class Array:
    """An n-dimensional array whose elements live on one device.

    Make one with asarray, zeros, arange and the like. `Array(shape, dtype)` is the same as empty.
    With a `buffer`, it lies over that memory at a byte `offset`, with any `strides`. A buffer on
    the host is shared with the cpu device; another device gets a read-only copy.

    It has NumPy's operators, indexing and methods. Operations return before the device has done
    them, and reading a value waits for the result.

    Where NumPy gives a scalar, as for `x[0]` or `x.sum()`, this gives an Array of no dimensions.

    >>> x = ws.asarray([[1, 2], [3, 4]])
    >>> (x.T * 10).get()
    array([[10, 30],
           [20, 40]])
    """
    def __new__(
        cls,
        shape: Shape,
        dtype: _DType = None,
        buffer: Any = None,
        offset: int = 0,
        strides: Shape | None = None,
        order: Order = None,
        *,
        device: DeviceLike = None,
    ) -> Self: ...
    def __class_getitem__(cls, item: Any, /) -> Any: ...
    @property
    def base(self) -> Array | None:
        """The array that this is a view of, or None if it owns its memory."""
    @property
    def data(self) -> Memory:
        """The array's memory: an object with `ptr`, `nbytes`, `device` and `tobytes()`.

        Unlike NumPy's, it is not a Python buffer. Reading `ptr` stops work on the array from being
        deferred, and raises TypeError on an OpenCL device, whose memory has no address.
        """
    @property
    def flat(self) -> flatiter:
        """The elements in row-major order, to index, assign to or loop over."""
    @flat.setter
    def flat(self, values: ArrayLike) -> None: ...
    def argpartition(
        self,
        kth: Any,
        axis: int | None = -1,
        kind: str = "introselect",
        order: str | Sequence[str] | None = None,
        descending: bool | None = None,
    ) -> Array:
        """The positions that would partition the array around rank `kth`. See
        warpsmith.argpartition.
        """
    def partition(
        self,
        kth: Any,
        axis: int = -1,
        kind: str = "introselect",
        order: str | Sequence[str] | None = None,
        descending: bool | None = None,
    ) -> None:
        """Partition the array in place along `axis`, so that rank `kth` is in its sorted place.

        No element before it is greater, and none after it is less, or with `descending` the
        reverse. `kind` has no effect. Records are compared by their fields, first those named in
        `order`.
        """
    def byteswap(self, inplace: bool = False) -> Array:
        """The array with each number's bytes reversed.

        With `inplace`, it changes the array itself.
        """
    def choose(self, choices: Any, out: Array | None = None, mode: str = "raise") -> Array:
        """For each element, that of the array in `choices` which it numbers.

        See warpsmith.choose.
        """
    def compress(
        self, condition: ArrayLike, axis: int | None = None, out: Array | None = None
    ) -> Array:
        """The slices along `axis` for which `condition` is true. See warpsmith.compress."""
    def put(self, indices: ArrayLike, values: ArrayLike, /, mode: str = "raise") -> None:
        """Assign `values` to the row-major positions `indices`. See warpsmith.put."""
    setflags = _methods.setflags
    getfield = _methods.getfield
    setfield = _methods.setfield
    is_integer = _methods.is_integer
    as_integer_ratio = _methods.as_integer_ratio
    bit_count = _methods.bit_count
    def dump(self, /, file: Any) -> None:
        """Write the array's pickle to `file`, a path or a binary file object."""
    def dumps(self) -> bytes:
        """The array's pickle, as bytes. It holds the values and the name of the device."""
    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Download the elements and write them, in row-major order, to the path or file `fid`.

        They are written as raw bytes. With a separator `sep`, they are text, each in the given
        `format`.
        """
    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis. Setting it raises ValueError if that would need a copy."""
    @shape.setter
    def shape(self, shape: Shape) -> None: ...
    def resize(self, *new_shape: Shape, refcheck: bool = True) -> None:
        """Change the shape and size in place, cutting the elements short or adding zeros.

        Another size needs a contiguous array that is no view, and that has no views or other
        names. With `refcheck=False` it may have them, and those views keep the old memory.
        """
    @property
    def strides(self) -> tuple[int, ...]:
        """For each axis, the distance in bytes from one element to the next."""
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...
    @property
    def ndim(self) -> int:
        """The number of axes."""
    @property
    def size(self) -> int:
        """The number of elements."""
    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements, as a NumPy dtype."""
    @property
    def device(self) -> Device:
        """The Device that holds the elements."""
    @property
    def itemsize(self) -> int:
        """The size of one element, in bytes."""
    @property
    def nbytes(self) -> int:
        """The size of all elements, in bytes."""
    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
    @property
    def real(self) -> Array:
        """A view of the real parts. It can be assigned to."""
    @real.setter
    def real(self, value: Operand) -> None: ...
    @property
    def imag(self) -> Array:
        """The imaginary parts. For a complex array it is a view, and can be assigned to."""
    @imag.setter
    def imag(self, value: Operand) -> None: ...
    @property
    def flags(self) -> Flags:
        """The layout and permissions: `c_contiguous`, `f_contiguous`, `owndata` and `writeable`.

        NumPy's keys work too, as in `x.flags["C_CONTIGUOUS"]`. Only `writeable` can be set.
        """
    def get(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Download the elements into a new row-major NumPy array, and wait for them.

        With `out`, a NumPy array of the same shape and dtype, it fills and returns that instead.

        >>> ws.arange(3).get()
        array([0, 1, 2])
        """
    def set(self, host: ArrayLike, /) -> None:
        """Upload `host`, a NumPy array, a list or a number, into this array.

        The data is broadcast to the array's shape. It is converted within its kind, as from float64
        to float32, or to a higher kind. Any other conversion raises TypeError, and an integer that
        does not fit raises OverflowError. `host` may be changed as soon as the call returns.

        >>> x = ws.zeros((2, 2), ws.int32)
        >>> x.set([1, 2])
        >>> x.tolist()
        [[1, 2], [1, 2]]
        """
    def item(self, *position: SupportsIndex | tuple[SupportsIndex, ...]) -> Any:
        """Download one element as a Python number, and wait for it.

        `position` is an index for each axis, or one row-major position. Without it, the array must
        have exactly one element.
        """
    def fill(self, value: Operand | np.void, /) -> None:
        """Set every element to `value`, a number or a record."""
    def copy(self, order: Order = None) -> Array:
        """A contiguous copy on the same device. `order` is "C" (the default), "F", "A" or "K"."""
    def astype(
        self,
        dtype: DTypeLike,
        order: Order = None,
        casting: str = "unsafe",
        subok: bool = True,
        copy: bool = True,
        *,
        device: DeviceLike = None,
    ) -> Array:
        """The values converted to `dtype`, and with `device`, moved there.

        `casting` names the conversions that are allowed, as in NumPy. With `copy=False`, an array
        that needs no change is returned itself. `subok` has no effect.

        Unlike NumPy's, the result is row-major unless `order` says otherwise. What NaN or a float
        out of range becomes as an integer depends on the device.
        """
    def to_device(self, device: DeviceLike, /, *, stream: Stream | None = None) -> Array:
        """The values on `device`: a copy, or the array itself if it is there already.

        The copy passes through the host. With `stream`, the work goes to that Stream.

        >>> ws.arange(3).to_device("cpu").device
        Device('cpu')
        """
    def view(self, dtype: _DType = None, type: Any = None) -> Array:
        """A view of the same bytes as `dtype`, which defaults to the array's own.

        A dtype of another size changes the length of the last axis, which must be contiguous.
        `type` is the view's class: Array, or one derived from it.
        """
    def reshape(self, *shape: Shape, order: Order = None, copy: bool | None = None) -> Array:
        """The same elements in another `shape`: a view if the strides allow it, and otherwise a
        copy.

        One length may be -1, and is then worked out. `order` is the order in which elements are
        read and placed. `copy=True` always copies, and `copy=False` raises ValueError if a copy is
        needed.
        """
    def transpose(self, *axes: Shape | None) -> Array:
        """A view with the axes in the order `axes`, or by default reversed."""
    def set_async(self, host: NDArray[Any], /) -> None:
        """Queue an upload from `host`, and return without waiting for it.

        `host` comes from pinned_empty, and has this array's shape and dtype. Leave it unchanged
        until you have waited for the stream.

        >>> host, x = ws.pinned_empty(3, ws.int32), ws.empty(3, ws.int32)
        >>> host[:] = 7
        >>> x.set_async(host)
        >>> x.tolist()
        [7, 7, 7]
        """
    def get_async(self, out: NDArray[Any], /) -> NDArray[Any]:
        """Queue a download into `out`, and return `out` without waiting.

        `out` comes from pinned_empty, and has this array's shape and dtype. Read it only after you
        have waited for the stream.

        >>> host = ws.arange(3).get_async(ws.pinned_empty(3, ws.int64))
        >>> ws.synchronize()
        >>> host.tolist()
        [0, 1, 2]
        """
    tolist = _methods.tolist
    tobytes = _methods.tobytes
    ravel = _manipulation.ravel
    flatten = _manipulation.flatten
    squeeze = _manipulation.squeeze
    swapaxes = _manipulation.swapaxes
    diagonal = _manipulation.diagonal
    trace = _statistics.trace
    clip = _composed.clip
    round = _composed.round
    conj = _methods.conj
    conjugate = _methods.conj
    def dot(self, b: Array | complex, out: Array | None = None) -> Array:
        """The product of this array and `b`, written to `out` if that is given.

        See warpsmith.dot.
        """
    def cumsum(
        self, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
    ) -> Array:
        """The running sum along `axis`, or over all elements. See warpsmith.cumsum."""
    def cumprod(
        self, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
    ) -> Array:
        """The running product along `axis`, or over all elements. See warpsmith.cumprod."""
    def take(
        self,
        indices: Any,
        axis: SupportsIndex | None = None,
        out: Array | None = None,
        mode: str = "raise",
    ) -> Array:
        """The slices at the positions `indices` along `axis`. See warpsmith.take."""
    def repeat(self, repeats: Any, axis: SupportsIndex | None = None) -> Array:
        """Each slice along `axis`, repeated `repeats` times. See warpsmith.repeat."""
    def sort(
        self,
        /,
        axis: SupportsIndex = -1,
        kind: str | None = None,
        order: str | Sequence[str] | None = None,
        *,
        descending: bool = False,
        stable: bool | None = True,
    ) -> None:
        """Sort the array in place along `axis`. The arguments are those of warpsmith.sort."""
    def argsort(
        self,
        /,
        axis: SupportsIndex | None = -1,
        kind: str | None = None,
        order: str | Sequence[str] | None = None,
        *,
        descending: bool = False,
        stable: bool | None = True,
    ) -> Array:
        """The positions that would sort the array along `axis`. See warpsmith.argsort."""
    def searchsorted(
        self,
        v: Operand | Sequence[Number],
        side: Literal["left", "right"] = "left",
        sorter: Array | None = None,
    ) -> Array:
        """Where each element of `v` would go in this ascending array.

        See warpsmith.searchsorted.
        """
    def nonzero(self) -> tuple[Array, ...]:
        """The indices of the elements that are not zero, as an array for each axis. See
        warpsmith.nonzero.
        """
    def sum(
        self,
        axis: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Array | bool = True,
    ) -> Array:
        """The sum over `axis`, or over all elements. See warpsmith.sum."""
    def prod(
        self,
        axis: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Array | bool = True,
    ) -> Array:
        """The product over `axis`, or over all elements. See warpsmith.prod."""
    def min(
        self,
        axis: Shape | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Array | bool = True,
    ) -> Array:
        """The least element over `axis`, or over all elements. See warpsmith.min."""
    def max(
        self,
        axis: Shape | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Array | bool = True,
    ) -> Array:
        """The greatest element over `axis`, or over all elements. See warpsmith.max."""
    def argmin(
        self, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
    ) -> Array:
        """The index of the first least element along `axis`. See warpsmith.argmin."""
    def argmax(
        self, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
    ) -> Array:
        """The index of the first greatest element along `axis`. See warpsmith.argmax."""
    def any(
        self,
        axis: Shape | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        *,
        where: Array | bool = True,
    ) -> Array:
        """Whether any element over `axis` is true. See warpsmith.any."""
    def all(
        self,
        axis: Shape | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        *,
        where: Array | bool = True,
    ) -> Array:
        """Whether every element over `axis` is true. See warpsmith.all."""
    def mean(
        self,
        axis: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        keepdims: bool = False,
        *,
        where: Array | bool = True,
    ) -> Array:
        """The mean over `axis`, or over all elements. See warpsmith.mean."""
    def var(
        self,
        axis: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Array | bool = True,
        mean: Operand | None = None,
        correction: float | None = None,
    ) -> Array:
        """The variance over `axis`, or over all elements. See warpsmith.var."""
    def std(
        self,
        axis: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Array | bool = True,
        mean: Operand | None = None,
        correction: float | None = None,
    ) -> Array:
        """The standard deviation over `axis`, or over all elements. See warpsmith.std."""
    def __array__(self, dtype: _DType = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType: ...
    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any
    ) -> Any: ...
    def __array_function__(
        self, function: Any, types: Any, arguments: Any, options: Any, /
    ) -> Any: ...
    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self, /) -> tuple[int, int]: ...
    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]: ...
    def __contains__(self, value: object, /) -> bool: ...
    def __round__(self, ndigits: int | None = None, /) -> Any: ...
    def __matmul__(self, other: Array, /) -> Array: ...
    def __rmatmul__(self, other: Array, /) -> Array: ...
    def __imatmul__(self, other: Array, /) -> Self: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Array]: ...
    def __getitem__(self, key: Any, /) -> Array: ...
    def __setitem__(self, key: Any, value: ArrayLike, /) -> None: ...
    def __bool__(self) -> bool: ...
    def __int__(self) -> int: ...
    def __index__(self) -> int: ...
    def __trunc__(self) -> int: ...
    def __floor__(self) -> int: ...
    def __ceil__(self) -> int: ...
    def __bytes__(self) -> bytes: ...
    def __float__(self) -> float: ...
    def __complex__(self) -> complex: ...
    def __neg__(self) -> Array: ...
    def __pos__(self) -> Array: ...
    def __abs__(self) -> Array: ...
    def __invert__(self) -> Array: ...
    def __eq__(self, other: Operand, /) -> Array: ...  # type: ignore[override]
    def __ne__(self, other: Operand, /) -> Array: ...  # type: ignore[override]
    def __lt__(self, other: Operand, /) -> Array: ...
    def __le__(self, other: Operand, /) -> Array: ...
    def __gt__(self, other: Operand, /) -> Array: ...
    def __ge__(self, other: Operand, /) -> Array: ...
    def __add__(self, other: Operand, /) -> Array: ...
    def __sub__(self, other: Operand, /) -> Array: ...
    def __mul__(self, other: Operand, /) -> Array: ...
    def __truediv__(self, other: Operand, /) -> Array: ...
    def __floordiv__(self, other: Operand, /) -> Array: ...
    def __mod__(self, other: Operand, /) -> Array: ...
    def __pow__(self, other: Operand, /) -> Array: ...
    def __and__(self, other: Operand, /) -> Array: ...
    def __or__(self, other: Operand, /) -> Array: ...
    def __xor__(self, other: Operand, /) -> Array: ...
    def __lshift__(self, other: Operand, /) -> Array: ...
    def __rshift__(self, other: Operand, /) -> Array: ...
    def __radd__(self, other: Operand, /) -> Array: ...
    def __rsub__(self, other: Operand, /) -> Array: ...
    def __rmul__(self, other: Operand, /) -> Array: ...
    def __rtruediv__(self, other: Operand, /) -> Array: ...
    def __rfloordiv__(self, other: Operand, /) -> Array: ...
    def __rmod__(self, other: Operand, /) -> Array: ...
    def __rpow__(self, other: Operand, /) -> Array: ...
    def __rand__(self, other: Operand, /) -> Array: ...
    def __ror__(self, other: Operand, /) -> Array: ...
    def __rxor__(self, other: Operand, /) -> Array: ...
    def __rlshift__(self, other: Operand, /) -> Array: ...
    def __rrshift__(self, other: Operand, /) -> Array: ...
    def __iadd__(self, other: Operand, /) -> Self: ...
    def __isub__(self, other: Operand, /) -> Self: ...
    def __imul__(self, other: Operand, /) -> Self: ...
    def __itruediv__(self, other: Operand, /) -> Self: ...
    def __ifloordiv__(self, other: Operand, /) -> Self: ...
    def __imod__(self, other: Operand, /) -> Self: ...
    def __ipow__(self, other: Operand, /) -> Self: ...
    def __iand__(self, other: Operand, /) -> Self: ...
    def __ior__(self, other: Operand, /) -> Self: ...
    def __ixor__(self, other: Operand, /) -> Self: ...
    def __ilshift__(self, other: Operand, /) -> Self: ...
    def __irshift__(self, other: Operand, /) -> Self: ...
    def __divmod__(self, other: Operand, /) -> tuple[Array, Array]: ...
    def __rdivmod__(self, other: Operand, /) -> tuple[Array, Array]: ...

@final
class Function:
    """The type of the elementwise functions, such as add and sin. It is also named ufunc.

    They have the arguments and methods of NumPy's ufuncs. New ones cannot be made: write an
    Elementwise snippet.
    """

    __name__: str
    @property
    def nin(self) -> int:
        """The number of inputs."""
    @property
    def nargs(self) -> int:
        """The number of inputs and outputs together."""
    @property
    def nout(self) -> int:
        """The number of outputs, which is 1."""
    @property
    def identity(self) -> Any:
        """The result of reduce over no elements, or None if there is none."""
    def at(self, x: Array, indices: Any, b: ArrayLike | None = None, /) -> None:
        """Update `x` in place at `indices`, once for each time that a position occurs.

        `b` is the second input of a function that has two. `add.at(x, [0, 0], 1)` adds 2 to `x[0]`.

        It waits for the device, to check the positions. Unlike NumPy's, on a GPU it applies the
        updates of floats in an order that varies, so the last bits may too.
        """
    def reduceat(
        self,
        array: ArrayLike,
        indices: ArrayLike,
        axis: int = 0,
        dtype: _DType = None,
        out: Array | None = None,
    ) -> Array:
        """Reduce the slices of `array` along `axis` that start at `indices` and end at the next
        index.

        `dtype` is the type to compute in, and `out` receives the result. It waits for the device.
        Terms are grouped otherwise than in NumPy, so the last bits may differ.
        """
    def __call__(
        self,
        *inputs: Operand,
        out: Array | None = None,
        where: Operand = True,
        casting: str = "same_kind",
        dtype: _DType = None,
    ) -> Array:
        """The inputs are arrays, numbers or host data. They broadcast, and promote as in NumPy 2.
        `out` is an array on the device that receives the result, and `where` is a mask of the
        elements to write. `dtype` is the type to compute in, and `casting` names the conversions
        that are allowed.

        Unlike NumPy's, it gives no warning for overflow or an invalid value, and the last bits of a
        transcendental function may differ.
        """
    def reduce(
        self,
        array: ArrayLike,
        axis: Shape | None = 0,
        dtype: _DType = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Any = True,
    ) -> Array:
        """Combine the elements of `array` over `axis` with this function. `add.reduce` is a sum.

        `axis=None` means all axes. `dtype`, `out`, `keepdims`, `initial` and `where` are as for
        sum. A function whose order matters, such as subtract, takes a step for each element along
        the axis, which is slow.
        """
    def accumulate(
        self, array: ArrayLike, axis: int = 0, dtype: _DType = None, out: Array | None = None
    ) -> Array:
        """The running results of this function along `axis` of `array`. `add.accumulate` is a
        running sum.

        `dtype` is the type to compute in, and `out` receives the result.
        """
    def outer(self, a: Array, b: Array, /, **options: Any) -> Array:
        """Apply the function to every pair of an element of `a` and one of `b`.

        The result has shape `a.shape + b.shape`. The `options` are those of a plain call.
        """

@final
class Elementwise:
    """An elementwise function of your own, written as C code that computes one element.

    It runs on every device and any strides, broadcasts its inputs, and fuses with the operations
    around it. It is compiled at its first call.

    `inputs` and `outputs` list parameters, such as "T x, float32 limit". A type is a dtype's name,
    or a capital letter, which stands for the dtype that its arguments promote to. `body` assigns
    the outputs. `preamble` holds helper functions and macros, `name` appears in traces and errors,
    and `types` gives names to record dtypes.

    >>> floor = ws.Elementwise("T x, T least", "T y", "y = x < least ? least : x")
    >>> floor(ws.arange(4), 2).tolist()
    [2, 2, 2, 3]
    """
    def __new__(
        cls,
        inputs: str,
        outputs: str,
        body: str,
        *,
        preamble: str | None = None,
        name: str | None = None,
        types: dict[str, DTypeLike] | None = None,
    ) -> Self: ...
    def __call__(
        self, *inputs: Operand | np.void, out: Array | tuple[Array | None, ...] | None = None
    ) -> Any:
        """Compute the outputs for `inputs`, which are arrays or numbers. Several come as a tuple.

        `out` is an array, or a tuple with an array or None for each output. In the body, an output
        starts as the element of `out`, or as zero.
        """

def result_type(*operands: Operand | DTypeLike) -> np.dtype[Any]:
    """The dtype that `operands` promote to. They are arrays, dtypes or numbers.

    As in NumPy 2, a Python number does not widen an array's dtype of the same kind.
    """

def broadcast_to(x: Array, shape: Shape, /) -> Array: ...
def load(path: _Path, device: DeviceLike, /) -> Array: ...
def save(path: _Path, x: Array, /) -> None: ...
def empty(dtype: _DType, device: DeviceLike, order: Order, shape: Shape, /) -> Array: ...
def full(
    dtype: _DType, device: DeviceLike, order: Order, shape: Shape, value: Operand, /
) -> Array: ...
def eye(
    dtype: _DType, device: DeviceLike, order: Order, shape: Shape, diagonal: int, /
) -> Array: ...
def empty_like(dtype: _DType, device: DeviceLike, order: Order, x: Array, /) -> Array: ...
def arange(
    dtype: _DType, device: DeviceLike, order: Order, start: Number, stop: Number, step: Number, /
) -> Array: ...
def linspace(
    dtype: _DType,
    device: DeviceLike,
    order: Order,
    start: Number,
    stop: Number,
    count: int,
    endpoint: bool,
    /,
) -> Array: ...
def convert(
    dtype: _DType, device: DeviceLike, order: Order, x: Array, copy: bool | None, /
) -> Array: ...
def from_host(dtype: _DType, device: DeviceLike, order: Order, host: NDArray[Any], /) -> Array: ...
