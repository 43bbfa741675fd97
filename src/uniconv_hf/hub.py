"""What the package needs of the Hugging Face Hub, for models and datasets alike."""

from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from uniconv_hf.errors import UniConvError

HUB_ERRORS: tuple[type[Exception], ...] = (HFValidationError, *HfHubHTTPError.__bases__)
"""The bases are `OSError` and the error of whichever HTTP library this version of the client uses."""


def is_hub_id(name: str | Path) -> bool:
    """Whether it has the form `owner/name`, and is no path here."""
    return str(name).count("/") == 1 and not Path(name).expanduser().parent.exists()


def download(name: str, problem: str, **options: Any) -> Path:
    """A repository's files. `problem` is the message for a name that is none."""
    if name.count("/") != 1 or Path(name).exists():
        raise UniConvError(f"{problem}.")
    try:
        validate_repo_id(name)
        return Path(snapshot_download(name, **options))
    except HUB_ERRORS as error:
        raise UniConvError(f"{problem} ({type(error).__name__}).") from None
