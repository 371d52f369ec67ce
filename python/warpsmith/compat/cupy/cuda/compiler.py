"""The exception for source that does not compile."""

from warpsmith import CompileError

from .. import _modules

__getattr__, __dir__ = _modules.completion(__name__)
CompileException = NVCCException = JitifyException = CompileError
