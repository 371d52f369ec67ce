from typing import Any, Literal, Self, final

from numpy.typing import DTypeLike

from .._base.host import MemoryInfo
from .._core import Array, DeviceLike, Shape, _Path

@final
class Device:
    """A GPU, an OpenCL device or the CPU. In a with statement, it is this thread's default device.

    `id` is "cuda", "opencl" or "cpu", with an optional number, as in "cuda:1". Without it, this is
    the current default. A device that cannot be used raises DeviceUnavailable. Every `device=`
    argument takes such a string too.

    >>> with ws.Device("cpu"):
    ...     x = ws.zeros(3)
    >>> x.device
    Device('cpu')
    """

    memory_limit: int | None
    """The most bytes of used plus cached memory, or None for no limit. It can be set.

    An allocation that would pass it raises MemoryError.
    """
    def __new__(cls, id: DeviceLike = None, /) -> Self: ...
    @property
    def kind(self) -> Literal["cuda", "opencl", "cpu"]:
        """The back end: "cuda", "opencl" or "cpu"."""
    @property
    def name(self) -> str:
        """The product's name, as its driver reports it."""
    @property
    def is_gpu(self) -> bool:
        """Whether it is a GPU. An OpenCL device may be a processor."""
    @property
    def attributes(self) -> dict[str, int | str]:
        """A dict of all that the driver reports about the device.

        The keys depend on the back end.
        """
    def memory(self) -> MemoryInfo:
        """The device's memory in bytes, as a named tuple.

        `used` is held by live arrays, `cached` by freed ones that are kept for reuse, and `total`
        is the device's size.
        """
    def supports(self, dtype: DTypeLike, /) -> bool:
        """Whether the device can compute with `dtype`. Some OpenCL devices lack float64."""
    def trim(self) -> None:
        """Give the cached memory of freed arrays back to the driver, so that others can use it."""
    def synchronize(self) -> None:
        """Wait until all work on this device is done."""
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class Stream:
    """A queue of work on `device`, by default the current one. Work on different streams can
    overlap.

    In a with statement, its device is the default, and work on that device goes to it. Work that
    shares an array is ordered across streams for you.

    >>> with ws.Stream() as stream:
    ...     x = ws.arange(3) + 1
    >>> stream.synchronize()
    >>> stream.done
    True
    """
    def __new__(cls, device: DeviceLike = None) -> Self: ...
    @classmethod
    def from_handle(cls, handle: int, /, device: DeviceLike = None) -> Self:
        """A Stream over another library's CUDA stream, whose address is `handle`, on `device`.

        That stream must outlive this object.
        """
    @property
    def device(self) -> Device:
        """The Device that it queues work for."""
    @property
    def handle(self) -> int:
        """The driver's own CUstream or cl_command_queue, as an integer.

        It is 0 on the cpu device.
        """
    @property
    def done(self) -> bool:
        """Whether all of its work is done. Reading it does not wait."""
    def synchronize(self) -> None:
        """Wait until the stream's work is done."""
    def wait(self, other: Event | Stream, /) -> None:
        """Make this stream's later work wait for `other`: an Event, or all that a Stream holds now.

        The host does not wait, unless the two are on different devices.
        """
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class Event:
    """A mark in a stream, to wait for or to time. Until it is recorded, it counts as done.

    >>> start = ws.Event().record()
    >>> x = ws.arange(1000) * 2
    >>> ws.Event().record().seconds_since(start) >= 0
    True
    """
    def __new__(cls) -> Self: ...
    @property
    def done(self) -> bool:
        """Whether the work before the mark is done. Reading it does not wait."""
    def record(self, /, stream: Stream | None = None) -> Self:
        """Put the mark after the work that `stream`, by default the current one, holds now.

        Recording again moves the mark. It returns the event.
        """
    def synchronize(self) -> None:
        """Wait until the work before the mark is done."""
    def seconds_since(self, start: Event, /) -> float:
        """The seconds from the event `start` to this one, by the device's clock.

        It waits for both.
        """

@final
class Timer:
    """Times the work in a with statement, by the device's clock. timer() makes one.

    >>> with ws.timer() as timer:
    ...     x = ws.arange(1000) * 2
    >>> timer.seconds >= 0
    True
    """
    @property
    def seconds(self) -> float:
        """The seconds that the work took. Reading it waits for the work."""
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class Recording:
    """Work that was captured once, to be run many times. record() makes one.

    It keeps alive all the memory that the work touches.

    >>> x = ws.zeros(2, ws.int64)
    >>> with ws.record() as step:
    ...     x += 1
    >>> step.replay()
    >>> x.tolist()
    [1, 1]
    """
    @property
    def _length(self) -> int: ...
    def replay(self, /, times: int = 1) -> None:
        """Queue the recorded work on the current stream, `times` times over. No Python code runs
        again.
        """
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class TraceLog:
    def stop(self) -> None: ...
    def save(self, path: _Path, /) -> None: ...
    def table(self) -> str: ...
    def entries(self) -> list[tuple[Any, ...]]: ...

@final
class PinnedMemory:
    def __new__(cls, size: int, device: DeviceLike, is_write_combined: bool = False, /) -> Self: ...

def record() -> Recording:
    """Capture this thread's work in a with statement, without running it. It gives a Recording.

    A replay uses the current contents of the arrays, and the numbers as they were recorded. It
    costs one call however many kernels it holds. Anything that reads a value back, such as `item`
    or `if x:`, raises ValueError inside the block.

    >>> x = ws.ones(2, ws.int64)
    >>> with ws.record() as step:
    ...     x *= 2
    >>> step.replay(times=10)
    >>> x.tolist()
    [1024, 1024]
    """

def timer(device: DeviceLike = None) -> Timer:
    """Time the work in a with statement, by the clock of `device`. It gives a Timer.

    `device` defaults to the current one. The time includes any that the device spent waiting for
    the host, such as a first call's compile.

    >>> with ws.timer() as timer:
    ...     x = ws.arange(1000) * 2
    >>> timer.seconds >= 0
    True
    """

def devices() -> list[Device]:
    """A list of every usable Device. The cpu device is always among them.

    >>> ws.Device("cpu") in ws.devices()
    True
    """

def default_device() -> Device:
    """The Device that new arrays go to.

    It is that of the enclosing with statement, or else the one that WARPSMITH_DEVICE names.
    Otherwise it is a CUDA GPU, an OpenCL GPU or the CPU, in that order of preference.

    >>> with ws.Device("cpu"):
    ...     ws.default_device()
    Device('cpu')
    """

def synchronize() -> None:
    """Wait until all work on every device is done.

    Reading a value waits by itself, so this is needed mainly before reading the host's clock, and
    after get_async.

    >>> x = ws.arange(1000) * 2
    >>> ws.synchronize()
    """

def stream_of_kind(device: DeviceLike, kind: int, /) -> Stream: ...
def register_pinned(address: int, size: int, device: DeviceLike, /) -> None: ...
def unregister_pinned(address: int, /) -> None: ...
def held_pinned_blocks(device: DeviceLike, /) -> int: ...
def available_memory(device: Device, /) -> int: ...
def get_limit(device: Device, limit: int, /) -> int: ...
def set_limit(device: Device, limit: int, value: int, /) -> None: ...
def from_address(
    owner: object,
    device: Device,
    address: int,
    dtype: DTypeLike,
    shape: Shape,
    strides: Shape | None,
    is_read_only: bool,
    stream: int,
    /,
) -> Array: ...
def device_of_address(address: int, /) -> Device: ...
def hand_over(array: Array, stream: int, /) -> int: ...
def info_report(as_json: bool, /) -> str: ...
def add_library_path(folder: _Path, /) -> None: ...
def cache_info() -> tuple[int, int, str]: ...
def cache_usage() -> tuple[int, int]: ...
def cache_clear() -> None: ...
