"""What the templates of elementwise, reduction and scan kernels share."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._devices import Context
from ._dtypes import Argument, Arguments, dtype_to_ctype, get_or_register_dtype
from ._structs import dtype_to_c_struct

Pairs = Mapping[str, Any] | Iterable[tuple[str, Any]]

_PROCESSOR = re.compile(r"//CL(?::(\w+))?//")


class Renderer:
    """Fills in a template's texts, for one choice of types and values."""

    def __init__(self, processor: str | None, type_aliases: Pairs, var_values: Pairs) -> None:
        self.processor, self.values = processor, dict(var_values)
        self.types: dict[str, np.dtype[Any]] = {
            name: get_or_register_dtype(own) if isinstance(own, str) else np.dtype(own)
            for name, own in dict(type_aliases).items()
        }

    def __call__(self, text: Any) -> Any:
        """A text may name its own processor, by starting with "//CL:mako//"."""
        if text is None:
            return None
        named = _PROCESSOR.match(text)
        processor = (named and named[1]) or self.processor
        text = text[named.end() :] if named else text
        if processor == "mako":
            from mako.template import Template  # type: ignore[import-untyped, import-not-found, unused-ignore]

            return Template(text, strict_undefined=True).render(**self.values)
        if processor not in (None, "printf"):
            raise RuntimeError(f"unknown template processor '{processor}'; use 'mako' or 'printf'")
        return text % self.values if processor else text

    def arguments(self, *lists: Arguments) -> list[str | Argument]:
        def resolve(word: re.Match[str]) -> str:
            return dtype_to_ctype(self.types[word[0]]) if word[0] in self.types else word[0]

        items = [item for given in lists for item in ([given] if isinstance(given, str) else given)]
        return [
            re.sub(r"\w+", resolve, self(item)) + "\n" if isinstance(item, str) else item
            for item in items
        ]

    def preamble(self, context: Context, dtypes: Iterable[Any], *texts: str) -> str:
        """Declares the structs among the aliases and these dtypes, and then the aliases."""
        own = "\n".join(map(self, texts))
        declared = (
            dtype_to_c_struct(context.devices[0], dtype)
            for dtype in map(np.dtype, (*dtypes, *self.types.values()))
        )
        # A struct comes after those in it, which may be there already.
        structs = dict.fromkeys(part for text in declared for part in text.split("\n\n") if part)
        aliases = (f"typedef {dtype_to_ctype(own)} {name};" for name, own in self.types.items())
        return "\n".join([*structs, *aliases, own])


class KernelTemplateBase:
    def __init__(self, template_processor: str | None = None) -> None:
        self.template_processor = template_processor
        self._built: dict[Any, Any] = {}

    def build_inner(self, context: Context, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def build(self, context: Context, *args: Any, **kwargs: Any) -> Any:
        """What build_inner gives, made once for these arguments."""
        key = context, args, tuple(sorted(kwargs.items()))
        try:
            hash(key)
        except TypeError:
            return self.build_inner(context, *args, **kwargs)
        if key not in self._built:
            self._built[key] = self.build_inner(context, *args, **kwargs)
        return self._built[key]
