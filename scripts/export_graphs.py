"""Writes the packaged model's graphs into the package. Run it after changing the model's code or its config."""

from uniconv_hf import pretrained_path
from uniconv_hf.models.folder import READER
from uniconv_hf.runtime.bundle import bundle_name
from uniconv_hf.runtime.export import export
from uniconv_hf.runtime.finding import PACKAGED_GRAPHS

if __name__ == "__main__":
    PACKAGED_GRAPHS.mkdir(exist_ok=True)
    for stale in PACKAGED_GRAPHS.glob("*.zip"):
        stale.unlink()
    for folder in (pretrained_path(), pretrained_path() / READER):
        export(folder, PACKAGED_GRAPHS / bundle_name(folder))
