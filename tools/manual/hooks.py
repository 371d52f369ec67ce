"""MkDocs calls these. They add the pages that lie outside docs/, and those that are generated."""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

from tools.manual import c_reference, python_reference
from tools.manual.pages import escaped

_ROOT = Path(__file__).parents[2]
_OUTSIDE = {"index.md": "README.md", "changelog.md": "CHANGELOG.md"}
_OUTSIDE |= {"contributing.md": "CONTRIBUTING.md"}
# By the heading in docs/reference.md under which they are listed.
_GENERATED = {"Python": list(python_reference.pages()), "C": list(c_reference.pages())}


def on_config(config: Any) -> None:
    (section,) = [entry["Reference"] for entry in config.nav if "Reference" in entry]
    section[1:1] = [
        {language: [{page.title.removeprefix("warpsmith."): page.path} for page in pages]}
        for language, pages in _GENERATED.items()
    ]


def on_files(files: Any, config: Any) -> None:
    texts = {path: (_ROOT / name).read_text() for path, name in _OUTSIDE.items()}
    texts |= {page.path: page.text for pages in _GENERATED.values() for page in pages}
    for path, text in texts.items():
        files.append(File.generated(config, path, content=text))


def _with_site_links(markdown: str, path: str) -> str:
    """Links are written for the repository, in which some pages lie above docs/."""
    source = _OUTSIDE.get(path, f"docs/{path}")
    moved = {name: f"docs/{place}" for place, name in _OUTSIDE.items()}

    def relink(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), match[0]))
        return posixpath.relpath(moved.get(target, target), posixpath.dirname(f"docs/{path}"))

    return re.sub(r"(?<=\]\()[\w./-]+\.(?:md|svg)(?=[)#])", relink, markdown)


def on_page_markdown(markdown: str, page: Any, **others: object) -> str:
    if page.file.src_uri == "reference.md":
        for language, pages in _GENERATED.items():
            rows = [f"| [{p.title}]({p.path}) | {escaped(p.summary)} |\n" for p in pages]
            end = markdown.index("\n## ", markdown.index(f"\n## {language}\n") + 1)
            table = f"\n| Page | Has |\n|---|---|\n{''.join(rows)}"
            markdown = markdown[:end] + table + markdown[end:]
    # In a table, GitHub needs a bar in code to be escaped, and MkDocs would show the backslash.
    markdown = re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\|", "|"), markdown)
    return _with_site_links(markdown, page.file.src_uri)
