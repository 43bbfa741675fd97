"""`uniconv push`"""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer


def push(
    folder: Annotated[str, typer.Argument(help="A model's folder, `packaged`, or a folder from `uniconv prepare`.")],
    repository: Annotated[str, typer.Argument(help="As owner/name. It is created if need be.")],
    private: Annotated[bool, typer.Option("--private", help="Make a new repository private.")] = False,
    with_tables: Annotated[
        bool, typer.Option("--with-tables", help="Upload your own tables too, whole. Public ones always go.")
    ] = False,
) -> None:
    """Upload a model or a prepared dataset to the Hugging Face Hub."""
    from uniconv_hf.data.prepared import MANIFEST, read_prepared
    from uniconv_hf.models.architectures import load
    from uniconv_hf.models.folder import model_folder
    from uniconv_hf.uploading import may_go_up, upload

    if not ((path := Path(folder).expanduser()) / MANIFEST).is_file():
        load(path := model_folder(folder, "config.json"))  # Nothing damaged is uploaded.
        print(upload(path, repository, private or None, with_tables=with_tables))
        return
    _, manifest = read_prepared(path)
    files = {"allow_patterns": [MANIFEST, "README.md", "*.parquet"], "delete_patterns": ["*.parquet"]}
    with tempfile.TemporaryDirectory() as scratch:
        if not (with_tables or may_go_up(manifest.tables)):
            path = Path(shutil.copytree(path, Path(scratch) / "data"))
            (path / MANIFEST).write_text(manifest.model_copy(update={"tables": {}}).model_dump_json(), encoding="utf-8")
        print(upload(path, repository, private or None, None, False, repo_type="dataset", **files))
