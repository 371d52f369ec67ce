"""What every device that Warpsmith runs CUDA source on can do."""

from .tools import context_dependent_memoize as context_dependent_memoize


def platform_bits() -> int:
    return 64


def has_stack() -> bool:
    return True


def has_double_support() -> bool:
    return True


def sizeof(type_name: str, preamble: str = "") -> int:
    from .compiler import SourceModule

    source = f"{preamble}\n__device__ char ws_bytes[sizeof({type_name})];"
    return SourceModule(source).get_global("ws_bytes")[1]
