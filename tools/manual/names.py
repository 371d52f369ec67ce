"""The package's public names: what the reference lists, and what must have a docstring."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from types import ModuleType

import warpsmith as ws

# The replacements have the interfaces of other packages, whose own manuals describe them.
# einops is imported for its effect alone.
_UNLISTED = ("warpsmith.compat.", "warpsmith.einops")


def modules(package: ModuleType = ws) -> Iterator[ModuleType]:
    yield package
    for found in pkgutil.iter_modules(getattr(package, "__path__", ())):
        name = f"{package.__name__}.{found.name}"
        if not found.name.startswith("_") and not name.startswith(_UNLISTED):
            yield from modules(importlib.import_module(name))


def contents(module: ModuleType) -> dict[str, object]:
    """A module's public names, without the modules among them."""
    names = getattr(module, "__all__", None) or [n for n in dir(module) if not n.startswith("_")]
    found = {name: getattr(module, name) for name in sorted(names, key=str.lower)}
    return {name: value for name, value in found.items() if not inspect.ismodule(value)}


def is_defined_here(value: object) -> bool:
    """Whether it is a function or class of the package, and not a constant or one of NumPy's."""
    home = getattr(value, "__module__", None) or type(value).__module__
    return callable(value) and home.startswith("warpsmith")


def members(type_: type) -> dict[str, object]:
    """A class's public methods and properties, also those from the package's other classes."""
    found: dict[str, object] = {}
    for base in filter(is_defined_here, reversed(type_.__mro__)):
        for name in vars(base):
            value = getattr(type_, name, None)
            is_member = callable(value) or inspect.isdatadescriptor(value)
            is_field = name in getattr(type_, "_fields", ()) or inspect.ismemberdescriptor(value)
            if is_member and not is_field and not name.startswith("_"):
                found[name] = value
    return dict(sorted(found.items(), key=lambda item: item[0].lower()))


def documented() -> Iterator[tuple[str, object]]:
    """Every public function, class, method and property, by its whole name."""
    for module in modules():
        for name, value in contents(module).items():
            if is_defined_here(value):
                yield f"{module.__name__}.{name}", value
                for member, each in members(value).items() if isinstance(value, type) else ():
                    yield f"{module.__name__}.{name}.{member}", each
