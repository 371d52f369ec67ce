"""What the arguments that many functions share mean, for their docstrings."""

import inspect
from typing import Any


def describe_arguments(namespace: dict[str, Any], **meanings: str) -> None:
    """Ends each public function's docstring with a line for each of its arguments named here."""
    for function in {f for n, f in namespace.items() if n[0] != "_" and inspect.isfunction(f)}:
        if function.__doc__ and function.__module__.startswith(namespace["__name__"]):
            code = function.__code__
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            lines = [f"- `{name}`: {meanings[name]}" for name in names if name in meanings]
            function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__), "", *lines]).strip()
