"""Registers the Auto classes and the pipeline as soon as `transformers` is imported, and never imports it for that."""

import sys
import threading
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_with_transformers() -> None:
    if "transformers" in sys.modules:
        _register()
    else:
        sys.meta_path.insert(0, _Watcher())


def _register() -> None:
    import_module("uniconv_hf.pipeline").register()


class _Watcher:
    """Finds nothing itself. It also waits for our own modules to finish, since registering needs them whole."""

    def __init__(self) -> None:
        self._thread = threading.local()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "transformers" and not name.startswith("uniconv_hf."):
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _Watcher))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
        return spec

    def run(self, loader: Any, module: ModuleType) -> None:
        depth = getattr(self._thread, "depth", 0)
        self._thread.depth = depth + 1
        try:
            loader.exec_module(module)
        finally:
            self._thread.depth = depth
        if not depth and "transformers" in sys.modules and self in sys.meta_path:
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            _register()


class _Loader:
    """Stands in for a loader only until its module runs."""

    def __init__(self, loader: Any, watcher: _Watcher) -> None:
        self._loader, self._watcher = loader, watcher

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._watcher.run(self._loader, module)
