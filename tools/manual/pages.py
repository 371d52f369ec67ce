"""What the generated pages share."""

import re
from typing import NamedTuple


class Page(NamedTuple):
    path: str  # below docs/
    title: str
    summary: str
    text: str


def escaped(prose: str) -> str:
    """Plain text as Markdown, in which only `code` keeps a meaning."""
    parts = re.split(r"(`[^`]*`)", prose)
    parts[::2] = [re.sub(r"([\\*_\[\]])", r"\\\1", p).replace("<", "&lt;") for p in parts[::2]]
    return "".join(parts)


def fenced(code: str, language: str) -> str:
    return f"```{language}\n{code}\n```"


def first_sentence(text: str) -> str:
    return re.split(r"(?<=\.) ", " ".join(text.split("\n\n")[0].split()))[0]
