"""What a frozen program needs: our modules and headers, and what the extras installed.

Drivers are loaded by name when the program runs, so none is ever bundled.
"""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from warpsmith._runtime.devices import _WHEEL_FOLDERS

# The extension imports some modules by name, and so do the replacements. These import large
# packages, and are bundled only if the program names them.
_OPTIONAL = ("warpsmith._pyinstaller", "warpsmith.dask", "warpsmith.einops")
hiddenimports = collect_submodules("warpsmith", filter=lambda name: not name.startswith(_OPTIONAL))
excludedimports = ["pytest"]

_PATTERNS = (
    *("libnvrtc.so*", "libnvrtc-builtins.so*", "libcublas.so*", "libcublasLt.so*", "zig"),
    *("nvrtc64_*_0.dll", "nvrtc-builtins64_*.dll", "cublas64_*.dll", "cublasLt64_*.dll", "zig.exe"),
)
_roots = [Path(root) for root in sys.path if root]
binaries = [
    (str(library), folder)
    for root in _roots
    for folder in _WHEEL_FOLDERS
    for pattern in _PATTERNS
    for library in (root / folder).glob(pattern)
]
datas = collect_data_files("warpsmith", includes=["compat/*/include/**/*"]) + [
    (str(headers), str(headers.relative_to(root)))
    for root in _roots
    for package in ("cu13", "cuda_runtime", "cuda_nvcc", "cuda_cccl")
    if (headers := root / "nvidia" / package / "include").is_dir()
]
