"""A prepared dataset: a Parquet folder that `datasets.load_dataset` opens on its own, and that `--data` reads back."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from pydantic import BaseModel, ValidationError

from uniconv_hf.data import oov, rows
from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.schema import Schema

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
MANIFEST = "uniconv.json"


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    name: str
    seed: int
    withheld: dict[str, list[str]]
    """Each out-of-vocabulary config's words."""
    splits: list[str]
    dialogue_schema: Schema
    tables: dict[str, list[Row]]


def prepare(corpus: Corpus, output: Path, seed: int = 0) -> Manifest:
    """The folder gets its name only once it is whole."""
    check_unused(output)
    ratios = oov.RATIOS if oov.open_pairs(corpus.schema) else ()
    manifest = Manifest(
        name=corpus.name,
        seed=seed,
        withheld={oov.config_name(ratio): oov.withheld_words(corpus, ratio, seed) for ratio in ratios},
        splits=[split for split, dialogues in corpus.splits.items() if dialogues],
        dialogue_schema=corpus.schema,
        tables=corpus.tables,
    )
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with _scratch(output.with_name(f".{output.name}.partial")) as folder:
        configs = [_write_config(corpus, manifest, name, folder) for name in (oov.DEFAULT_CONFIG, *manifest.withheld)]
        (folder / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
        (folder / "README.md").write_text(_card(manifest, configs), encoding="utf-8")
        if output.exists():  # It is empty, and may be the working directory.
            for entry in sorted(folder.iterdir(), key=lambda entry: entry.name == MANIFEST):
                entry.rename(output / entry.name)
        else:
            folder.rename(output)
    return manifest


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """It has a fixed name, so that the next run removes what `kill -9` left."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def check_unused(output: Path) -> None:
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise UniConvError(f"{output} exists and is not an empty folder; give --output a new one.")


def read_prepared(folder: Path) -> tuple[Corpus, Manifest]:
    try:
        content = (folder / MANIFEST).read_bytes()
        if (version := json.loads(content).get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
            raise UniConvError(f"{folder} has format_version {version}, which is newer than this release; upgrade it.")
        manifest = Manifest.model_validate_json(content)
        files = {split: folder / oov.DEFAULT_CONFIG / f"{split}.parquet" for split in manifest.splits}
        splits = {split: list(map(rows.to_dialogue, pq.read_table(file).to_pylist())) for split, file in files.items()}
    except ValidationError as error:
        raise UniConvError(f"{folder / MANIFEST}: {first_problem(error)}; prepare the data again.") from None
    except (json.JSONDecodeError, AttributeError, KeyError, pa.ArrowException, FileNotFoundError) as error:
        raise UniConvError(f"{folder} is damaged ({error!r}); prepare the data again.") from None
    digest = hashlib.sha256(content + b"".join(file.read_bytes() for file in files.values()))
    return Corpus(manifest.dialogue_schema, manifest.tables, splits, digest.hexdigest(), manifest.name), manifest


def _write_config(corpus: Corpus, manifest: Manifest, name: str, folder: Path) -> dict[str, Any]:
    """Returns its entry in the card. `datasets` keys its cache by that entry, so it holds a hash of the content."""
    logger.info("Writing %s.", name)
    (folder / name).mkdir(parents=True)
    withheld, digest, files = manifest.withheld.get(name), hashlib.sha256(), []
    for split in manifest.splits:
        records: Iterable[rows.Record]
        if withheld is None:
            records, columns = rows.dialogue_rows(corpus, split), rows.DIALOGUE_COLUMNS
        else:
            notes = {"seed": str(manifest.seed), "withheld": json.dumps(withheld)}
            records, columns = rows.turn_rows(corpus, split, set(withheld)), rows.TURN_COLUMNS.with_metadata(notes)
        if table := pa.Table.from_pylist(list(records), columns):
            pq.write_table(table, folder / name / f"{split}.parquet", compression="zstd")
            digest.update((folder / name / f"{split}.parquet").read_bytes())
            files.append({"split": split, "path": f"{name}/{split}.parquet"})
    about = "Whole dialogues" if withheld is None else f"{len(withheld)} words withheld with seed {manifest.seed}"
    return {"config_name": name, "description": f"{about}; content {digest.hexdigest()[:16]}", "data_files": files}


def _card(manifest: Manifest, configs: list[dict[str, Any]]) -> str:
    header = {"pretty_name": manifest.name, "tags": ["task-oriented-dialogue", "uniconv"], "configs": configs}
    return f"""---
{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---

# {manifest.name}

Written by `uniconv prepare`. The dialogues and labels are their authors' work, under the licence of their source.

- `default` has one row a dialogue.
- `oov_0` to `oov_100` are the out-of-vocabulary splits of Yang, Huang and Mao (2020), with one row for each turn whose
  state holds a name or a place. That percentage of the words of validation and test values is withheld, drawn with seed
  {manifest.seed}. The text keeps those words: a row's `withheld` lists the ones that a model must read as unknown.

`{MANIFEST}` has each config's withheld words, the schema and the tables.
"""
