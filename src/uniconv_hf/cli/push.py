"""`uniconv push`"""

from pathlib import Path
from typing import Annotated

import typer


def push(
    folder: Annotated[str, typer.Argument(help="A model's folder, `packaged`, or a folder from `uniconv prepare`.")],
    repository: Annotated[str, typer.Argument(help="As owner/name. It is created if need be.")],
    private: Annotated[bool, typer.Option("--private", help="Make a new repository private.")] = False,
) -> None:
    """Upload a model or a prepared dataset to the Hugging Face Hub."""
    from uniconv_hf.data.prepared import MANIFEST, read_prepared
    from uniconv_hf.models.architectures import load
    from uniconv_hf.models.folder import model_folder, upload

    path, patterns = Path(folder).expanduser(), {}
    if (path / MANIFEST).is_file():
        read_prepared(path)
        files = [MANIFEST, "README.md", "*.parquet"]
        patterns = {"repo_type": "dataset", "allow_patterns": files, "delete_patterns": ["*.parquet"]}
    else:
        load(path := model_folder(folder, "config.json"))  # Nothing damaged is uploaded.
    print(upload(path, repository, private or None, **patterns))
