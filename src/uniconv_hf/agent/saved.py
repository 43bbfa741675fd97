"""The tables in a model's folder. They have a schema file only where it differs from the model's own schema."""

from pathlib import Path

from uniconv_hf.models.folder import TABLES
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database
from uniconv_hf.tables.folder import read_tables, sheet_files
from uniconv_hf.tables.stated import SCHEMA_FILE


def save_tables(database: Database, model_folder: Path, trained: Schema) -> None:
    folder = model_folder / TABLES
    database.save(folder)
    if database.schema.domains != trained.domains:
        database.schema.save(folder / SCHEMA_FILE)
    else:
        (folder / SCHEMA_FILE).unlink(missing_ok=True)


def saved_tables(model_folder: Path, trained: Schema) -> Database:
    """They are opened as they were saved, with nothing inferred."""
    folder = model_folder / TABLES
    schema = Schema.load(folder / SCHEMA_FILE) if (folder / SCHEMA_FILE).is_file() else trained
    return Database(read_tables(folder, schema) if sheet_files(folder) else {}, schema)
