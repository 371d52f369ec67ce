"""Where an array's elements lie, as x.data gives it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .._core import Array


class Memory:
    """An array's memory. It is on a device, and so is no Python buffer."""

    def __init__(self, array: Array) -> None:
        self.obj, self.device, self.nbytes = array, array.device, array.nbytes

    @property
    def ptr(self) -> int:
        """The address of the first element. From now on, work on the array is not deferred."""
        if self.device.kind == "opencl":
            raise TypeError(f"memory on {self.device} has no address; pass the array to a kernel")
        if self.device.kind == "cpu":
            return np.from_dlpack(self.obj).ctypes.data
        return int(self.obj.__cuda_array_interface__["data"][0])

    def tobytes(self) -> bytes:
        """Download the elements' bytes."""
        return self.obj.tobytes()

    __bytes__ = tobytes
