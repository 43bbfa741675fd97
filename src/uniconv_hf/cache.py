"""The folder for what can be fetched or made again."""

import os
from pathlib import Path

from uniconv_hf.errors import UniConvError


def cache_path() -> Path:
    """It may not exist yet."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "uniconv-hf"
    return Path(os.environ.get("UNICONV_CACHE") or default).expanduser()


def cache_folder() -> Path:
    folder = cache_path()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UniConvError(f"Cannot make the cache {folder} ({error.strerror}); set UNICONV_CACHE.") from None
    return folder
