"""Importing this module lets einops' rearrange, reduce, repeat, pack and einsum take arrays."""

from einops._backends import NumpyBackend  # type: ignore[import-not-found, unused-ignore]

import warpsmith


class Backend(NumpyBackend):  # type: ignore[misc, unused-ignore]
    """einops finds it among the subclasses of its own."""

    framework_name = "warpsmith"

    def __init__(self) -> None:
        self.np = warpsmith

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, warpsmith.Array)
