"""What the templates of elementwise, reduction and scan kernels share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._runtime.devices import Context, Device
from .dtypes import (
    Argument,
    Arguments,
    declarations,
    dtype_to_ctype,
    get_or_register_dtype,
    parse_arg_list,
)
from .structs import dtype_to_c_struct

Pairs = Mapping[str, Any] | Iterable[tuple[str, Any]]

_PROCESSOR = re.compile(r"//CL(?::(\w+))?//")


class _TextTemplate(NamedTuple):
    text: str
    processor: str | None

    def render(self, values: Mapping[str, Any]) -> str:
        if self.processor == "mako":
            from mako.template import Template  # type: ignore[import-untyped, import-not-found, unused-ignore]

            return str(Template(self.text, strict_undefined=True).render(**values))
        return self.text % values if self.processor else self.text


class Renderer:
    """Fills in a template's texts, for one choice of types and values."""

    def __init__(
        self,
        template: KernelTemplateBase,
        type_aliases: Pairs,
        var_values: Pairs,
        context: Context | None,
        options: Any,
    ) -> None:
        self.template, self.var_dict = template, dict(var_values)
        self.context, self.options = context, options
        self.type_aliases: dict[str, np.dtype[Any]] = {
            name: get_or_register_dtype(own) if isinstance(own, str) else np.dtype(own)
            for name, own in dict(type_aliases).items()
        }

    def __call__(self, text: Any) -> Any:
        return None if text is None else self.template.get_text_template(text).render(self.var_dict)

    def parse_type(self, typename: Any) -> np.dtype[Any]:
        if not isinstance(typename, str):
            dtype: np.dtype[Any] = np.dtype(typename)
            return dtype
        return (
            self.type_aliases[typename]
            if typename in self.type_aliases
            else get_or_register_dtype(typename)
        )

    def render_argument_list(self, *arg_lists: Arguments, with_offset: bool = False) -> list[Any]:
        return parse_arg_list(self.arguments(*arg_lists), with_offset)

    def get_rendered_kernel(self, txt: str, kernel_name: str) -> Any:
        from .._runtime.programs import Program  # which imports this, through tools

        if self.context is None:
            raise TypeError("this renderer was made without a context")
        return getattr(Program(self.context, self(txt)).build(self.options), self(kernel_name))

    def arguments(self, *lists: Arguments) -> list[str | Argument]:
        def resolve(word: re.Match[str]) -> str:
            own = self.type_aliases.get(word[0])
            return word[0] if own is None else dtype_to_ctype(own)

        items = [item for given in lists for item in ([given] if isinstance(given, str) else given)]
        return [
            re.sub(r"\w+", resolve, self(item)) + "\n" if isinstance(item, str) else item
            for item in items
        ]

    def get_type_decl_preamble(
        self, device: Device, decl_type_names: Iterable[Any], arguments: Arguments | None = None
    ) -> str:
        """Declares the structs among these types and the aliases, and then the aliases."""
        dtypes = [
            *map(self.parse_type, decl_type_names),
            *(item.dtype for item in declarations(arguments or "")),
        ]
        declared = (
            dtype_to_c_struct(device, own) for own in (*dtypes, *self.type_aliases.values())
        )
        # A struct comes after those in it, which may be there already.
        structs = dict.fromkeys(part for text in declared for part in text.split("\n\n") if part)
        aliases = (
            f"typedef {dtype_to_ctype(own)} {name};" for name, own in self.type_aliases.items()
        )
        return "\n".join([*structs, *aliases])

    def preamble(
        self, device: Device, dtypes: Iterable[Any], arguments: Arguments, *texts: str
    ) -> str:
        return "\n".join(
            [self.get_type_decl_preamble(device, dtypes, arguments), *map(self, texts)]
        )


class KernelTemplateBase:
    def __init__(self, template_processor: str | None = None) -> None:
        self.template_processor = template_processor
        self._built: dict[Any, Any] = {}

    def get_preamble(self) -> str | None:
        return None

    def get_text_template(self, txt: str) -> _TextTemplate:
        """A text may name its own processor, by starting with "//CL:mako//"."""
        named = _PROCESSOR.match(txt)
        processor = (named and named[1]) or self.template_processor
        if processor not in (None, "printf", "mako"):
            raise RuntimeError(f"unknown template processor '{processor}'; use 'mako' or 'printf'")
        return _TextTemplate(txt[named.end() :] if named else txt, processor)

    def get_renderer(
        self,
        type_aliases: Pairs,
        var_values: Pairs,
        context: Context | None = None,
        options: Any = None,
    ) -> Renderer:
        return Renderer(self, type_aliases, var_values, context, options)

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
