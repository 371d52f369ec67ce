"""The warpsmith command."""

import argparse
import contextlib
import os
import runpy
import sys
import types

from . import Device, Error, _core, cache_info, compat, trace
from .compat import _replace
from .compat._aliases import PACKAGES


def _info(arguments: argparse.Namespace) -> None:
    print(_core.info_report(arguments.json), end="")


def _cache(arguments: argparse.Namespace) -> None:
    entries, size = _core.cache_usage()
    if arguments.clear:
        _core.cache_clear()
    folder = cache_info().path or "no folder (set WARPSMITH_CACHE_DIR)"
    print(f"{folder}: {'removed ' * arguments.clear}{entries} entries, {size / 2**20:.1f} MiB")


def _replace_packages(arguments: argparse.Namespace) -> None:
    if not arguments.undo:
        print(f"{_replace.replace(arguments.packages)}: added {', '.join(arguments.packages)}")
        return
    for name in arguments.packages:
        print(f"{name}: {'removed' if _replace.undo(name) else 'no replacement is installed'}")


def _run_code(code: str) -> None:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    exec(compile(code, "<string>", "exec"), vars(main))


def _run(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Run a program as `python` would. Its children inherit the device, checks and replacements."""
    words = next(w for w in (arguments.module, arguments.code, arguments.script) if w is not None)
    is_script = words is arguments.script
    words = words[1:] if words[:1] == ["--"] else words
    if not words:
        parser.error("name a script, or a module with -m, or give code with -c")
    if arguments.check:
        os.environ["WARPSMITH_CHECK"] = "1"
    if arguments.device:
        os.environ["WARPSMITH_DEVICE"] = arguments.device
        try:
            Device(arguments.device)
        except (Error, ValueError) as error:
            parser.exit(1, f"warpsmith: {error}\n")
    if is_script and not os.path.exists(words[0]):
        parser.error(f"there is no file {words[0]}")
    try:
        tracing = contextlib.nullcontext() if arguments.trace is None else trace(arguments.trace)
    except OSError as error:
        parser.exit(1, f"warpsmith: {error}\n")
    if replaced := [name for name in PACKAGES if name not in arguments.keep]:
        compat.install(*replaced)
    sys.argv = words
    try:
        with tracing:
            if arguments.code is not None:
                sys.path[0], sys.argv = "", ["-c", *words[1:]]
                _run_code(words[0])
            elif arguments.module is not None:
                sys.path[0] = os.getcwd()
                runpy.run_module(words[0], run_name="__main__", alter_sys=True)
            else:
                sys.path[0] = os.path.dirname(os.path.realpath(words[0]))
                runpy.run_path(words[0], run_name="__main__")
    except Exception as error:
        frames = error.__traceback__  # shown from where the program's own begin
        while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, "runpy"):
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="warpsmith", description="Run your own code on a GPU.")
    parser.add_argument("--version", action="version", version=f"warpsmith {_core.version}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    info = commands.add_parser("info", help="list the devices, and say why a back end is missing")
    info.add_argument("--json", action="store_true", help="print JSON, with every attribute")
    info.set_defaults(run=_info)
    cache = commands.add_parser("cache", help="show the cache of compiled kernels")
    cache.add_argument("--clear", action="store_true", help="remove its entries")
    cache.set_defaults(run=_cache)
    replace = commands.add_parser("replace", help="put replacements into this environment")
    replace.add_argument("--undo", action="store_true", help="take them out again")
    replace.add_argument("packages", nargs="+", choices=PACKAGES)
    replace.set_defaults(run=_replace_packages)
    run = commands.add_parser(
        "run",
        help="run a Python program",
        usage="%(prog)s [--device D] [--check] [--trace FILE] [--keep PACKAGE] "
        "(SCRIPT | -m MODULE | -c CODE) [ARGS]",
    )
    run.add_argument("--device", metavar="D", help="the default device: cuda, opencl:1, cpu, ...")
    run.add_argument("--check", action="store_true", help="report kernels' bugs, with their lines")
    run.add_argument(
        "--trace", metavar="FILE", help="write a timeline, and print a table by kernel"
    )
    run.add_argument(
        "--keep", action="append", default=[], choices=PACKAGES, help="do not replace this package"
    )
    run.add_argument("-c", dest="code", nargs=argparse.REMAINDER, help="code, and its arguments")
    run.add_argument(
        "-m", dest="module", nargs=argparse.REMAINDER, help="a module, and its arguments"
    )
    run.add_argument("script", nargs=argparse.REMAINDER, help="a script, and its arguments")
    run.set_defaults(run=None)
    arguments = parser.parse_args(argv)
    if arguments.run is None:
        _run(run, arguments)
        return 0
    try:
        arguments.run(arguments)
    except (Error, OSError) as error:
        print(f"warpsmith: {error}", file=sys.stderr)
        return 1
    return 0
