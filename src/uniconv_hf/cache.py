"""The folder for what can be fetched or made again."""

import os
from pathlib import Path

from uniconv_hf.errors import UniConvError


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "uniconv-hf"
    folder = Path(os.environ.get("UNICONV_CACHE") or default).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UniConvError(f"Cannot make the cache {folder} ({error.strerror}); set UNICONV_CACHE.") from None
    return folder
