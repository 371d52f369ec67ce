"""Writes the stubs' docstrings and signatures as rows of a C table: docstrings.py OUTPUT STUB...

Editors read the stubs, and help() reads the extension. This way each docstring is written once.
"""

import ast
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path


def signature(name: str, function: ast.FunctionDef, is_method: bool) -> str:
    """The first lines of a C function's docstring, in the form that inspect.signature reads."""
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    parameters = ast.unparse(function.args)
    if function.name == "__new__":
        parameters = parameters.removeprefix("cls").removeprefix(", ")
    elif is_method:
        parameters = f"${parameters}"
    return f"{name}({parameters})\n--\n\n"


def rows(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, str, str]]:
    """The class, the name and the text of all that has a docstring."""
    for node, following in itertools.zip_longest(body, body[1:]):
        match node, following:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str())):
                text = ast.get_docstring(ast.Module([following], []))
                yield owner, name, text or ""
            case ast.FunctionDef(name) as function, _ if text := ast.get_docstring(function):
                is_property = "property" in map(ast.unparse, function.decorator_list)
                head = "" if is_property else signature(name, function, bool(owner))
                yield owner, name, head + text
            case ast.ClassDef(name) as type_, _:
                if text := ast.get_docstring(type_):
                    methods = {f.name: f for f in type_.body if isinstance(f, ast.FunctionDef)}
                    head = signature(name, methods["__new__"], True) if "__new__" in methods else ""
                    if (call := methods.get("__call__")) and (more := ast.get_docstring(call)):
                        text += f"\n\nWhen an instance is called:\n\n{more}"
                    yield "", name, head + text
                yield from rows(type_.body, name)


def literal(text: str) -> str:
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode()
    )
    return f'"{"".join(plain)}"'


def main(output: str, *stubs: str) -> None:
    trees = [ast.parse(Path(stub).read_text(encoding="utf-8")) for stub in stubs]
    lines = [f"{{{', '.join(map(literal, row))}}},\n" for tree in trees for row in rows(tree.body)]
    Path(output).write_text("".join(lines), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
