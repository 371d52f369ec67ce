"""Putting headers in the place of their #include."""

import os
import re
from pathlib import Path

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_INCLUDE_OR_COMMENT = re.compile(_COMMENT.pattern + r'|#\s*include\s*[<"]([^>"\n]+)[>"]', re.S)
_ONCE = re.compile(r"#\s*pragma\s+once")


def _locate(name: str | None, includer: Path | None, folders: list[Path]) -> Path | None:
    places = [includer.parent, *folders] if includer else folders
    paths = (place / name for place in places) if name else ()
    return next((path.resolve() for path in paths if os.path.isfile(path)), None)


def _find(source: str, folders: list[Path], wanted: re.Pattern[str]) -> dict[Path, str]:
    """The texts of the headers that have the pattern, or lead to one that does."""
    texts: dict[Path, str] = {}
    includers: dict[Path, list[Path]] = {}
    unread: list[tuple[Path | None, str]] = [(None, source)]
    for includer, text in unread:
        for found in _INCLUDE_OR_COMMENT.finditer(text):
            path = _locate(found[1], includer, folders)
            if path and path not in texts:
                texts[path], includers[path] = path.read_text(errors="replace"), []
                unread.append((path, texts[path]))
            if path and includer:
                includers[path].append(includer)
    chosen = [path for path, text in texts.items() if wanted.search(_COMMENT.sub(" ", text))]
    for path in chosen:
        chosen += set(includers[path]) - set(chosen)
    return {path: texts[path] for path in chosen}


def with_headers(source: str, folders: list[Path], wanted: re.Pattern[str]) -> str:
    """Puts in those that have the pattern, and keeps files' names and lines' numbers."""
    texts = _find(source, folders, wanted)

    def expand(text: str, within: tuple[Path, ...]) -> str:
        includer = within[-1] if within else None

        def replace(found: re.Match[str]) -> str:
            path = _locate(found[1], includer, folders)
            if path is None or path not in texts:
                return f'#include "{path}"' if path and includer else found[0]
            if path in within:  # its guard would leave it out
                return ""
            own = f'#line 1 "{path}"\n{expand(_ONCE.sub("", texts[path]), (*within, path))}\n'
            if _ONCE.search(texts[path]):
                guard = "WS_ONCE_" + re.sub(r"\W", "_", str(path), flags=re.A)
                own = f"#ifndef {guard}\n#define {guard}\n{own}#endif\n"
            line = text.count("\n", 0, found.start()) + 1
            return f'{own}#line {line} "{includer or "kernel.cu"}"\n'

        return _INCLUDE_OR_COMMENT.sub(replace, text)

    return expand(source, ()) if texts else source
