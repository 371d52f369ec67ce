"""PyOpenCL's interface, on Warpsmith's opencl devices."""

# ruff: noqa: F403

import importlib as _importlib
from collections.abc import Callable as _Callable

from .._left_out import left_out as _left_out
from .._left_out import left_out_class as _left_out_class
from . import cltypes as cltypes
from . import tools as tools
from ._enums import *
from ._errors import *
from ._runtime.buffers import *
from ._runtime.devices import *
from ._runtime.devices import Context as Context
from ._runtime.events import *
from ._runtime.formats import *
from ._runtime.images import *
from ._runtime.kernels import *
from ._runtime.maps import *
from ._runtime.programs import *
from ._runtime.queues import *
from ._runtime.source import INCLUDE as _INCLUDE
from ._runtime.svm import *
from ._runtime.transfers import *
from .typing import HasBufferInterface as HasBufferInterface
from .typing import WaitList as WaitList
from .version import VERSION as VERSION
from .version import VERSION_STATUS as VERSION_STATUS
from .version import VERSION_TEXT as VERSION_TEXT

__version__ = VERSION_TEXT
_PYPY = False
CtxFactory = _Callable[[], Context]

_LEFT_OUT = {
    "OpenGL interop": "GLBuffer GLRenderBuffer GLTexture enqueue_acquire_gl_objects "
    "enqueue_release_gl_objects get_apple_cgl_share_group",
    "pipes": "Pipe",
    "built-in kernels": "create_program_with_built_in_kernels",
}
globals().update(
    (name, (_left_out_class if name[0].isupper() else _left_out)(f"pyopencl.{name}", feature))
    for feature, names in _LEFT_OUT.items()
    for name in names.split()
)


def _find_pyopencl_include_path() -> str:
    return str(_INCLUDE)


def have_gl() -> bool:
    return False


def __getattr__(name: str) -> object:
    if name != "_cl":
        raise AttributeError(f"module 'pyopencl' has no attribute '{name}'")
    return _importlib.import_module(f"{__name__}._cl")
