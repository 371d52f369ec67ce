"""Putting the replacements into this Python environment, and taking them out."""

import base64
import hashlib
import importlib.machinery
import importlib.metadata
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ._aliases import PACKAGES, SITE

_INSTALLER = "warpsmith\n"


def _folder() -> Path:
    return Path(sysconfig.get_path("purelib"))


def _own_metadata(package: str) -> list[Path]:
    installers = _folder().glob(f"{package}-*.dist-info/INSTALLER")
    return [file.parent for file in installers if file.read_text() == _INSTALLER]


def _is_stand_in(file: Path) -> bool:
    return file.is_file() and b"warpsmith.compat._aliases" in file.read_bytes()


def _real_package(package: str) -> str | None:
    """Where it is installed, if it is."""
    path = [folder for folder in sys.path[1:] if not Path(folder).is_relative_to(SITE)]
    for name in PACKAGES[package]:
        for folder in path:
            spec = importlib.machinery.PathFinder.find_spec(name, [folder])
            if spec and spec.origin and not _is_stand_in(Path(spec.origin)):
                return spec.origin
    for found in importlib.metadata.distributions(name=package, path=path):
        if found.read_text("INSTALLER") != _INSTALLER:
            return str(found.locate_file(""))
    return None


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def replace(packages: Sequence[str]) -> Path:
    """Returns the folder that they are in. If one is refused, none is written."""
    for package in packages:
        if place := _real_package(package):
            raise FileExistsError(
                f"the real {package} is installed ({place}); uninstall it, or use warpsmith run"
            )
    for package in packages:
        undo(package)
        source = SITE / package
        (described,) = source.glob("*.egg-info")
        metadata, names = f"{described.stem}.dist-info", [f"{x}.py" for x in PACKAGES[package]]
        files = {f"{metadata}/INSTALLER": _INSTALLER.encode()}
        files[f"{metadata}/METADATA"] = described.read_bytes()
        files |= {name: (source / name).read_bytes() for name in names}
        record = "".join(_record(*file) for file in files.items()) + f"{metadata}/RECORD,,\n"
        (_folder() / metadata).mkdir(parents=True)
        for name, data in (files | {f"{metadata}/RECORD": record.encode()}).items():
            (_folder() / name).write_bytes(data)
    return _folder()


def undo(package: str) -> bool:
    """Whether there was anything to remove. It leaves a real package alone."""
    modules = [_folder() / f"{name}.py" for name in PACKAGES[package]]
    own, metadata = list(filter(_is_stand_in, modules)), _own_metadata(package)
    for module in own:
        for file in (module, *_folder().glob(f"__pycache__/{module.stem}.*.pyc")):
            file.unlink()
    for folder in metadata:
        shutil.rmtree(folder)
    return bool(own or metadata)
