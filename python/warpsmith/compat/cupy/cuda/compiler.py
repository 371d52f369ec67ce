"""The exception for source that does not compile."""

from warpsmith import CompileError

CompileException = CompileError
