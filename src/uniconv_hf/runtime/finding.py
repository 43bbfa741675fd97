"""Where a model's graphs come from: the package, the cache, or an export."""

import logging
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from uniconv_hf.cache import cache_folder
from uniconv_hf.errors import UniConvError
from uniconv_hf.runtime.bundle import Traced, bundle_name, read_bundle
from uniconv_hf.runtime.network import NoGraph

logger = logging.getLogger(__name__)

PACKAGED_GRAPHS = Path(__file__).parent / "graphs"


def graphs_of(folder: Path) -> dict[str, Traced]:
    """The package's, or the cache's, or else new ones, which are kept if the cache can be written."""
    name = bundle_name(folder)
    if found := read_bundle(PACKAGED_GRAPHS / name):
        return found
    kept = None
    with suppress(UniConvError):
        kept = cache_folder() / "graphs" / name
    if kept and (found := read_bundle(kept)):
        return found
    logger.info("Preparing %s for ONNX Runtime. This is done once for each design.", folder)
    with tempfile.TemporaryDirectory() as scratch:
        _export(folder, new := Path(scratch) / name)
        if kept:
            with suppress(OSError):  # A file that is read while half written fails its checksums.
                kept.parent.mkdir(exist_ok=True)
                kept.write_bytes(new.read_bytes())
        return read_bundle(new)


def _export(folder: Path, file: Path) -> None:
    """In another process unless this one has torch already, so that this one stays small."""
    problem = None
    if "torch" in sys.modules:
        from uniconv_hf.runtime.export import export

        try:
            export(folder, file)
        except Exception as error:
            problem = str(error)
    else:
        command = [sys.executable, "-P", "-m", "uniconv_hf.runtime.export", str(folder), str(file)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        problem = done.stderr if done.returncode else None
    if problem is not None:
        raise NoGraph(f"{folder} could not be exported to ONNX ({problem.strip().rpartition(chr(10))[2][:300]}).")
