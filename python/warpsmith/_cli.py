"""The warpsmith command."""

import argparse
import sys

from . import Error, _core, cache_info


def _info(arguments: argparse.Namespace) -> None:
    print(_core.info_report(arguments.json), end="")


def _cache(arguments: argparse.Namespace) -> None:
    entries, size = _core.cache_usage()
    if arguments.clear:
        _core.cache_clear()
    folder = cache_info().path or "no folder (set WARPSMITH_CACHE_DIR)"
    print(f"{folder}: {'removed ' * arguments.clear}{entries} entries, {size / 2**20:.1f} MiB")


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
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (Error, OSError) as error:
        print(f"warpsmith: {error}", file=sys.stderr)
        return 1
    return 0
