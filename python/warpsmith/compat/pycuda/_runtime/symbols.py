"""From a symbol of the Itanium C++ ABI, which CUDA's device code uses everywhere, to its name."""

import re

_NUMBERS = {
    "v": "void", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char", "s": "short",
    "t": "unsigned short", "i": "int", "j": "unsigned", "l": "long", "m": "unsigned long",
    "x": "long long", "y": "unsigned long long", "f": "float", "d": "double",
}  # fmt: skip
_SUFFIXES = {"P": "*", "R": "&", "K": " const", "V": " volatile"}


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._seen: list[str] = []  # what S_, S0_ and so on stand for

    def _take(self, pattern: str) -> str:
        match = re.match(pattern, self._text)
        self._text = self._text[match.end() if match else 0 :]
        return match[0] if match else ""

    def _note(self, name: str) -> str:
        self._seen.append(name)
        return name

    def _part(self, before: str) -> str:
        """The name so far, with one more identifier or list of arguments."""
        if earlier := self._take("S[0-9A-Z]*_"):
            return self._seen[int(earlier[1:-1], 36) + 1 if earlier != "S_" else 0]
        if self._take("I"):
            return self._note(f"{before}<{self._arguments()}>")
        identifier = self._take(f".{{{int(self._take('L?[0-9]+').lstrip('L'))}}}")
        return self._note(f"{before}::{identifier}" if before else identifier)

    def name(self) -> str:
        is_nested, name = self._take("N"), self._part("")
        while not self._take("E") if is_nested else self._text.startswith("I"):
            name = self._part(name)
        return name

    def _type(self) -> str:
        if letter := self._take(f"[{''.join(_NUMBERS)}]"):
            return _NUMBERS[letter]
        if letter := self._take(f"[{''.join(_SUFFIXES)}]"):
            return self._note(self._type() + _SUFFIXES[letter])
        return self.name()

    def _arguments(self) -> str:
        arguments = []
        while not self._take("E"):
            if self._take("J"):
                arguments.append(self._arguments())
            elif self._take("L"):
                kind, value = self._type(), self._take("n?[0-9]+E")[:-1].replace("n", "-")
                arguments.append(f"({kind}){int(value)}")
            else:
                arguments.append(self._type())
        return ", ".join(filter(None, arguments))


def demangled(symbol: str) -> str:
    """The name in the source of a function or a variable. Anything else is given back."""
    try:
        return _Reader(symbol[2:]).name() if symbol.startswith("_Z") else symbol
    except (ValueError, IndexError, RecursionError):
        return symbol
