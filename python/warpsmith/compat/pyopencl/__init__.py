"""PyOpenCL's interface, on Warpsmith's opencl devices."""

# ruff: noqa: F403

from . import cltypes as cltypes
from . import tools as tools
from ._buffers import *
from ._devices import *
from ._enums import *
from ._errors import *
from ._errors import left_out as _left_out
from ._errors import left_out_class as _left_out_class
from ._events import *
from ._formats import *
from ._images import *
from ._kernels import *
from ._maps import *
from ._programs import *
from ._queues import *
from ._transfers import *
from .version import VERSION as VERSION
from .version import VERSION_STATUS as VERSION_STATUS
from .version import VERSION_TEXT as VERSION_TEXT

__version__ = VERSION_TEXT

_LEFT_OUT = {
    "OpenGL interop": "GLBuffer GLRenderBuffer GLTexture enqueue_acquire_gl_objects "
    "enqueue_release_gl_objects get_apple_cgl_share_group",
    "shared virtual memory": "SVM SVMAllocation SVMMap SVMPointer csvm_empty csvm_empty_like "
    "enqueue_svm_memfill enqueue_svm_migrate_mem fsvm_empty fsvm_empty_like svm_empty "
    "svm_empty_like",
    "pipes": "Pipe",
    "built-in kernels": "create_program_with_built_in_kernels",
}
globals().update(
    (name, (_left_out_class if name[0].isupper() else _left_out)(name, feature))
    for feature, names in _LEFT_OUT.items()
    for name in names.split()
)


def get_cl_header_version() -> tuple[int, int]:
    """The version of OpenCL whose calls Warpsmith makes."""
    return 1, 2


def have_gl() -> bool:
    return False
