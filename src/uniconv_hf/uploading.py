"""Uploads a model's files to the Hub. Tables go up unasked only if their cells are public already.

They are known by their cells, since a folder's name and history say nothing of what was edited in it.
"""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.hub import HUB_ERRORS
from uniconv_hf.language.text import identifier
from uniconv_hf.models.folder import CURVES, MODEL_FILES, READER_FILES, SCHEMA, TABLES, pretrained_path
from uniconv_hf.schema import multiwoz_schema
from uniconv_hf.tables import Database
from uniconv_hf.tables.folder import read_tables

logger = logging.getLogger(__name__)

_MULTIWOZ = frozenset(("9802341b097e6d07", "038625980cbc4b00", "ce06e759cf094156", "948a709f4ea5f2da"))
"""The digests of version 2.1's four tables."""
_STAYING = "Your own tables are not uploaded. To publish them, give --with-tables, or `with_tables=True` in Python."


def upload(
    folder: Path,
    repo_id: str,
    private: bool | None = None,
    token: Any = None,
    with_tables: bool = False,
    **options: Any,
) -> str:
    """Uploads a model's files in one commit, and returns its address. `options` are `upload_folder`'s."""
    if "allow_patterns" not in options:
        tables = [f"{TABLES}/*"] if with_tables or folder_may_go_up(folder / TABLES) else []
        options["allow_patterns"] = [*MODEL_FILES, *tables, *READER_FILES]
    # Earlier weights go too, as a single file would be loaded in place of newer shards.
    options.setdefault("delete_patterns", [f"{TABLES}/*", *READER_FILES, CURVES, "model*.safetensors*"])
    api = HfApi(token=token)
    try:
        repo_id = api.create_repo(repo_id, private=private, repo_type=options.get("repo_type"), exist_ok=True).repo_id
        return api.upload_folder(repo_id=repo_id, folder_path=folder, **options).commit_url
    except HUB_ERRORS as error:
        raise UniConvError(
            f"Could not push to {repo_id!r} ({error}); check the name, the connection and `hf auth login`."
        ) from None


def may_go_up(tables: Mapping[str, Sequence[Row]]) -> bool:
    """Whether each is the packaged town's or MultiWOZ's. If not, it says so."""
    try:
        is_public = _digests(tables) <= _MULTIWOZ | _digests(read_tables(pretrained_path() / TABLES, multiwoz_schema()))
    except UniConvError:  # They do not even have those tables' names and kinds.
        is_public = False
    if not is_public:
        logger.warning(_STAYING)
    return is_public


def folder_may_go_up(folder: Path) -> bool:
    files = [file for file in folder.rglob("*") if file != folder / SCHEMA]
    try:
        tables = read_tables(folder, multiwoz_schema())
    except UniConvError:
        tables = {}
    if len(tables) < len(files):
        logger.warning(_STAYING)
    return 0 < len(tables) == len(files) and may_go_up(tables)


def _digests(tables: Mapping[str, Sequence[Row]]) -> set[str]:
    """They are the same for a table as it was read and as it was saved."""
    database = Database(tables, multiwoz_schema())
    cells = ([sorted(map(identifier, row.values())) for row in database.rows(domain)] for domain in database.domains)
    return {hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16] for rows in cells}
