"""Tells the user's own modules from those that are installed in Python."""

from __future__ import annotations

import os
import sysconfig
from collections.abc import Sequence
from importlib.machinery import PathFinder

INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def is_own(path: object, folders: list[str]) -> bool:
    roots = tuple(os.path.join(folder, "") for folder in folders)
    return isinstance(path, str) and path.startswith(roots) and not path.startswith(INSTALLED)


class ImportLog:
    """Notes the files of the user's own modules as Python looks for them, so even one that fails to import."""

    def __init__(self) -> None:
        self.paths: list[str] = []

    def find_spec(self, fullname: str, path: Sequence[str] | None, target: object = None, /) -> None:
        spec = PathFinder.find_spec(fullname, path)
        if spec and spec.origin and not spec.origin.startswith(INSTALLED):
            self.paths.append(os.path.abspath(spec.origin))

    def take(self) -> list[str]:
        paths, self.paths = self.paths, []
        return paths
