"""The reference of the C library, from the comments of its headers.

A comment describes the declarations that follow it, up to the next comment or blank line.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .pages import Page, escaped, fenced, first_sentence

INCLUDE = Path(__file__).parents[2] / "include"
_PLUMBING = re.compile(r"#(include|ifndef WARPSMITH_|define WARPSMITH_)")
_DECLARED = re.compile(
    r"^WS_\w*API [^(;]*?(\w+)(?:\(|\[|;)|^(?:}|typedef .*) (\w+);|^#define (\w+)", re.MULTILINE
)


class Block(NamedTuple):
    comment: str
    code: str


def blocks(header: Path) -> Iterator[Block]:
    """The first is the comment on the whole header."""
    text = header.read_text().rstrip().removesuffix("#endif")
    comment: list[str] = []
    code: list[str] = []
    depth = 0
    for line in [*text.splitlines(), ""]:
        is_comment = not depth and line.startswith("//")
        is_gap = not depth and (not line or _PLUMBING.match(line))
        if (is_gap and (comment or code)) or (is_comment and code):
            yield Block("\n".join(comment), "\n".join(code))
            comment, code = [], []
        if is_comment:
            comment.append(line[3:])
        elif not is_gap:
            code.append(line)
            bare = line.partition("//")[0]
            depth += bare.count("{") - bare.count("}")


def _prose(comment: str) -> str:
    """Lines that start with a dash are a list, and other indented lines are code."""
    parts = []
    for part in re.split(r"((?:^- .*\n(?:  .*\n)*)+|(?:^  .*\n)+)", f"{comment}\n", flags=re.M):
        is_code = part.startswith("  ")
        parts.append(fenced(textwrap.dedent(part).rstrip(), "c") if is_code else escaped(part))
    return "\n\n".join(parts)


def _page(header: Path) -> Page:
    name = header.relative_to(INCLUDE).as_posix()
    about, *rest = blocks(header)
    parts, level = [f"# {name}", _prose(about.comment)], "##"
    for comment, code in rest:
        if section := re.fullmatch(r"---- (.*) ----", comment.replace("\n", " ")):
            title, _, more = section[1].partition(". ")
            parts += [f"## {escaped(title)}", escaped(more)]
            comment, level = "", "###"
        if declared := dict.fromkeys("".join(found) for found in _DECLARED.findall(code)):
            parts.append(f"{level} {escaped(', '.join(declared))}")
        parts += [fenced(code, "c") if code else "", _prose(comment)]
    path = f"reference/c/{header.stem}.md"
    return Page(path, header.name, first_sentence(about.comment), "\n\n".join(parts))


def pages() -> Iterator[Page]:
    return map(_page, [INCLUDE / "warpsmith.h", *sorted(INCLUDE.glob("warpsmith/*.h"))])
