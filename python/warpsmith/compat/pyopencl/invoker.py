"""What libraries that generate their own calls of kernels, such as loopy, import."""

from ._arrays.dtypes import VectorArg as VectorArg

# The codes of the module struct that Kernel._set_arg_buf_pack_multi takes.
BUF_PACK_TYPECHARS = list("cbBhHiIlLfd")
