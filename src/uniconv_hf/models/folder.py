"""Where a model's files are."""

from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from uniconv_hf.errors import UniConvError

TABLES = "tables"


def pretrained_path() -> Path:
    """The folder of the packaged model."""
    return Path(__file__).parents[1] / "pretrained"


def model_folder(name: str | Path, *needed: str, revision: str | None = None) -> Path:
    """A local folder, or a Hub repository's files, checked to hold the needed ones."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        problem = f"No model at {str(name)!r}; give a model's folder, or its Hub id as owner/name"
        if str(name).count("/") != 1 or folder.parent.exists():
            raise UniConvError(f"{problem}.")
        try:
            validate_repo_id(str(name))
            folder = Path(snapshot_download(str(name), revision=revision))
        except (HFValidationError, OSError) as error:
            raise UniConvError(f"{problem} ({type(error).__name__}).") from None
    for file in needed:
        if not (folder / file).is_file():
            raise UniConvError(f"{folder} has no {file}; give the folder of a whole trained model.")
    return folder
