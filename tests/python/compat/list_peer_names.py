"""Prints a part of peer_names.txt. Run it where the real package is installed.

python list_peer_names.py pyopencl
"""

import ast
import contextlib
import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
import types
import warnings

# These need a GPU to import, or are only the packages' own.
SKIPPED = re.compile(r"auto|debug|ndarray|\.gl\b|\._(cl|driver|monkeypatch|mymako|pvt_struct)$")
# Without parameters, these take anything, or are a base that nobody calls.
UNCLEAR = "__call__", "get_build_info", "CudaModule"


def from_text(text):
    """The parameters in the first line of a docstring of nanobind's or Boost.Python's."""
    line = text.strip().partition("\n")[0]
    if line.endswith(":"):
        found = re.findall(r"(\[?) ?,? ?\(\w+\)(\w+)(=?)", line)
        names = [
            ("_" if re.fullmatch(r"arg\d+", n) else n) + "=" * bool(a or b) for a, n, b in found
        ]
        return names if names and "(tuple)args" not in line else None
    try:
        given = ast.parse(f"def {line.rpartition(' -> ')[0]}: ...").body[0].args
    except SyntaxError:
        return None
    names = ["_"] * len(given.posonlyargs) + [argument.arg for argument in given.args]
    first = len(names) - len(given.defaults)
    return [name + "=" * (place >= first) for place, name in enumerate(names)]


def parameters(function):
    """Their names: _ if it has none, with = if it is optional, and after * if it must be named."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        signature = None
    if signature is None or list(signature.parameters) == ["args", "kwargs"]:
        if inspect.isclass(function):
            return (parameters(function.__init__) or [None])[1:] or None
        return from_text(function.__doc__ or "") if not inspect.isfunction(function) else None
    names = []
    for name, own in signature.parameters.items():
        if own.kind in (own.VAR_POSITIONAL, own.KEYWORD_ONLY) and "*" not in names:
            names.append("*")
        if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD) and name[0] != "_":
            is_optional = own.default is not own.empty
            names.append(("_" if own.kind == own.POSITIONAL_ONLY else name) + "=" * is_optional)
    if names == ["*"]:
        return None
    return names[:-1] if names[-1:] == ["*"] else names


def spell(name, value, owner=None):
    is_plain = callable(value) and not (
        inspect.isclass(value) and issubclass(value, int | Exception)
    )
    names = parameters(value) if is_plain and not hasattr(value, "__members__") else None
    is_unbound = inspect.isclass(owner) and not isinstance(
        inspect.getattr_static(owner, name), staticmethod | classmethod
    )
    is_unbound &= type(value).__name__ != "nb_func"
    if names is None or (name in UNCLEAR and not names[is_unbound:]):
        return name
    return f"{name}({','.join(names[is_unbound:])})"


def members(kind):
    inherited = {
        name for base in kind.__mro__ if base.__module__ == "builtins" for name in dir(base)
    }
    names = [
        name for name in dir(kind) if (name == "__call__" and name in vars(kind)) or name[0] != "_"
    ]
    return [spell(name, getattr(kind, name, None), kind) for name in names if name not in inherited]


def show(place, names):
    if names:
        print(place)
        print(textwrap.indent(textwrap.fill(" ".join(names), 98, break_long_words=False), "  "))


def main(top):
    warnings.simplefilter("ignore")
    package, seen = importlib.import_module(top), set()
    print(f"# {top} {getattr(package, 'VERSION_TEXT', '')}")
    found = pkgutil.walk_packages(package.__path__, f"{top}.", lambda name: None)
    for place in [top, *(module.name for module in found if not SKIPPED.search(module.name))]:
        public = {}
        with contextlib.suppress(ImportError):
            public = vars(importlib.import_module(place))
        own = {
            name: value
            for name, value in public.items()
            if name[0] != "_"
            and name != "TYPE_CHECKING"
            and not isinstance(value, types.ModuleType)
            and type(value).__module__
            not in ("typing", "typing_extensions", "logging", "__future__")
            and (not callable(value) or (getattr(value, "__module__", None) or top).startswith(top))
        }
        show(place, [spell(name, value) for name, value in own.items()])
        for name, value in own.items():
            if inspect.isclass(value) and value not in seen:
                seen.add(value)
                show(f"{place}:{name}", members(value))


if __name__ == "__main__":
    main(sys.argv[1])
