"""The package's kinds of model, by their `model_type`."""

from pathlib import Path
from typing import Any, NamedTuple

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.csg.config import CSGConfig
from uniconv_hf.models.csg.modeling import CSGForStateTracking
from uniconv_hf.models.csg.processor import CSGProcessor
from uniconv_hf.models.folder import model_type
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor


class Architecture(NamedTuple):
    config: Any
    model: Any
    processor: Any


UNICONV, CSG = UniConvConfig.model_type, CSGConfig.model_type
ARCHITECTURES = {
    UNICONV: Architecture(UniConvConfig, UniConvForDialogue, UniConvProcessor),
    CSG: Architecture(CSGConfig, CSGForStateTracking, CSGProcessor),
}


def load(folder: Path) -> tuple[Any, Any]:
    """The model and the processor in a folder, of whichever kind."""
    if (found := model_type(folder)) not in ARCHITECTURES:
        raise UniConvError(f"{folder} holds a model of type {found!r}; give one that uniconv-hf trained.")
    return ARCHITECTURES[found].model.from_pretrained(folder), ARCHITECTURES[found].processor.from_pretrained(folder)
