"""What a frozen program needs: every module, and NVIDIA's packages where they are installed.

Drivers are loaded by name when the program runs, so none is ever bundled.
"""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

from warpsmith._runtime import _WHEEL_FOLDERS

hiddenimports = collect_submodules("warpsmith", filter=lambda name: "_pyinstaller" not in name)

_roots = [Path(root) for root in sys.path if root]
binaries = [
    (str(library), folder)
    for root in _roots
    for folder in _WHEEL_FOLDERS
    for pattern in ("libnvrtc.so*", "libnvrtc-builtins.so*", "libcublas.so*", "libcublasLt.so*")
    for library in (root / folder).glob(pattern)
]
datas = [
    (str(headers), str(headers.relative_to(root)))
    for root in _roots
    for package in ("cu13", "cuda_runtime", "cuda_nvcc", "cuda_cccl")
    if (headers := root / "nvidia" / package / "include").is_dir()
]
