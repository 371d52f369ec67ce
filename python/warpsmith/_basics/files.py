"""Arrays in files. The library reads and writes a .npy file by its path, and NumPy all the rest."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import _core
from .._base.host import is_for_devices
from .._base.kinds import as_dtype, stored_dtype
from .._base.operands import device_like
from .._core import Array
from .buffers import can_share, over_host
from .conversion import on_host
from .creation import asarray

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import ArrayLike, DTypeLike

    from .._core import DeviceLike

__all__ = [
    "fromfile",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]


def _is_path(file: object) -> bool:
    return isinstance(file, str | bytes | os.PathLike)


def _with_suffix(path: Any, suffix: str) -> str:
    name = os.fsdecode(path)
    return name if name.endswith(suffix) else name + suffix


@contextlib.contextmanager
def _replacing(file: Any, suffix: str = "") -> Iterator[Any]:
    """What to write to. For a path, that is a new file which takes its place once it is whole."""
    if not _is_path(file):
        yield file
        return
    given = _with_suffix(file, suffix)
    if os.path.exists(given) and not os.path.isfile(given):  # such as a pipe
        yield given
        return
    path = os.path.realpath(given)
    if os.path.exists(path):
        os.close(os.open(path, os.O_WRONLY))  # raises if it is protected
    # NumPy chooses a compression by the extension.
    name = f".{os.urandom(8).hex()}{suffix or os.path.splitext(given)[1]}"
    temporary = os.path.join(os.path.dirname(path), name)
    try:
        open(temporary, "xb").close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, given) from None
    try:
        if os.path.exists(path):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        yield temporary
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise


def _as_stored(host: Any) -> Any:
    return host.view(stored_dtype(host.dtype))


def _uploaded_if_numbers(found: Any, device: DeviceLike) -> Any:
    """Text, dates and objects stay as NumPy read them."""
    is_numbers = isinstance(found, np.ndarray) and is_for_devices(found)
    return asarray(_as_stored(found), device=device) if is_numbers else found


class NpzFile(Mapping[str, Array]):
    """The arrays of a .npz file by name. A look-up reads one, and uploads it if it can."""

    def __init__(self, archive: Any, device: DeviceLike) -> None:
        self._archive, self._device = archive, _core.Device(device)
        self.files: list[str] = archive.files

    def __getitem__(self, name: str) -> Any:
        return _uploaded_if_numbers(self._archive[name], self._device)

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the file."""
        self._archive.close()


def _is_archive(path: Any) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        if file.read(2) != b"PK":
            return False
    import zipfile

    if not zipfile.is_zipfile(path):
        raise ValueError(f"{os.fsdecode(path)} starts as a .npz archive does, but is damaged")
    return True


def _mapped(host: np.memmap[Any, Any], device: DeviceLike) -> Array:
    if host.mode == "c" and not can_share(host, device):
        return asarray(host, device=device)
    if host.mode == "r+" and not can_share(host, device):
        raise ValueError(
            f"mmap_mode='r+' needs the cpu device and numbers in native byte order, not "
            f"{_core.Device(device)} and {host.dtype}; load the file, and later save it"
        )
    return over_host(host, device)


def load(
    file: Any,
    mmap_mode: Any = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: Any = "ASCII",
    *,
    max_header_size: int | None = None,
    device: DeviceLike = None,
) -> Any:
    """Read a .npy file as an array, or a .npz file as a mapping of them.

    On the cpu device, `mmap_mode` maps the file. On another, "r" uploads a read-only copy, "c" a
    writable one, and "r+" is refused. With `allow_pickle`, NumPy unpickles objects, which runs code
    from the file; they stay on the host. `fix_imports` and `encoding` are pickle's options.

    `max_header_size` bounds the header of a file that NumPy reads. Arrays go to `device`, by
    default the current one.
    """
    if mmap_mode in ("w+", "write"):
        raise ValueError(f"mmap_mode={mmap_mode!r} would erase the file; use 'r+' to change it")
    is_plain = mmap_mode is None and not allow_pickle and max_header_size is None
    if _is_path(file) and not _is_archive(file) and is_plain:
        return _core.load(file, device)
    limit = {} if max_header_size is None else {"max_header_size": max_header_size}
    found = np.load(file, mmap_mode, allow_pickle, fix_imports, encoding, **limit)
    if isinstance(found, np.memmap):
        return _mapped(_as_stored(found), device)
    if isinstance(found, np.lib.npyio.NpzFile):
        return NpzFile(found, device)
    if allow_pickle:
        return _uploaded_if_numbers(found, device)
    return asarray(_as_stored(found), device=device)


def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
    """Write a .npy file. As in NumPy, a path that lacks the suffix gains it.

    `allow_pickle` concerns only host arrays of objects, which NumPy writes.
    """
    if _is_path(file) and isinstance(arr, Array):
        _core.save(_with_suffix(file, ".npy"), arr)
        return
    with _replacing(file, ".npy") as target:
        np.save(target, on_host(arr), allow_pickle)


def _save_all(write: Any, file: Any, args: Any, named: dict[str, Any], allow_pickle: bool) -> None:
    arrays = {name: on_host(x) for name, x in named.items()}
    if not allow_pickle and any(
        np.asarray(x).dtype.hasobject for x in (*on_host(args), *arrays.values())
    ):
        raise ValueError("objects cannot be saved without allow_pickle")
    with _replacing(file, ".npz") as target:
        write(target, *on_host(args), **arrays)


def savez(file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    """Write arrays into a .npz file. Those without a name are arr_0, arr_1 and so on.

    `allow_pickle` is as for save.
    """
    _save_all(np.savez, file, args, kwds, allow_pickle)


def savez_compressed(
    file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike
) -> None:
    """Like savez, but compressed."""
    _save_all(np.savez_compressed, file, args, kwds, allow_pickle)


def savetxt(fname: Any, X: ArrayLike, *arguments: Any, **options: Any) -> None:
    """Write a vector or a matrix as text, with the options of NumPy's savetxt."""
    with _replacing(fname) as target:
        np.savetxt(target, on_host(X), *arguments, **options)


def _uploaded(found: Any, device: DeviceLike) -> Any:
    """Unpacked records are a list of columns."""
    if isinstance(found, np.ma.MaskedArray):
        raise TypeError("there are no masked arrays on a device; use filling_values, not usemask")
    if isinstance(found, list):
        return [_uploaded_if_numbers(x, device) for x in found]
    return _uploaded_if_numbers(found, device)


def loadtxt(
    fname: Any,
    *arguments: Any,
    device: DeviceLike = None,
    like: Array | None = None,
    **options: Any,
) -> Any:
    """Read a table of numbers, with the options of NumPy's loadtxt.

    NumPy reads the file on the host. It is made on `device`, or on that of the array `like`, or
    else on the current one.
    """
    return _uploaded(np.loadtxt(fname, *arguments, **options), device_like(like, device))


def genfromtxt(
    fname: Any,
    *arguments: Any,
    device: DeviceLike = None,
    like: Array | None = None,
    **options: Any,
) -> Any:
    """Read a table that may have gaps, with the options of NumPy's genfromtxt.

    NumPy reads the file on the host. It is made on `device`, or on that of the array `like`, or
    else on the current one.
    """
    return _uploaded(np.genfromtxt(fname, *arguments, **options), device_like(like, device))


def fromfile(
    file: Any,
    dtype: DTypeLike = float,
    count: int = -1,
    sep: str = "",
    offset: int = 0,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """Read bare elements, or with a separator their text, as a vector.

    It takes `count` elements of `dtype`, or by default all. `sep` is the separator, and `offset`
    the bytes to skip in a binary file. It is made on `device`, or on that of the array `like`, or
    else on the current one.
    """
    return asarray(
        np.fromfile(file, as_dtype(dtype), count, sep, offset), device=device_like(like, device)
    )


def tofile(self: Array, fid: Any, /, sep: str = "", format: str = "%s") -> None:
    with _replacing(fid) as target:
        self.get().tofile(target, sep, format)


def dumps(self: Array, /) -> bytes:
    import pickle

    return pickle.dumps(self)


def dump(self: Array, /, file: Any) -> None:
    with _replacing(file) as target:
        if _is_path(target):
            with open(target, "wb") as opened:
                opened.write(dumps(self))
        else:
            target.write(dumps(self))
