"""`uniconv init`"""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import check_writable
from uniconv_hf.errors import UniConvError


def init(
    tables: Annotated[Path, typer.Argument(help="A CSV, TSV, JSON, Excel or SQLite file, or a folder of them.")],
    output: Annotated[
        Path | None, typer.Option(help="The folder to write to, which gets a copy of the tables. Default: their own.")
    ] = None,
) -> None:
    """Write the schema that is inferred from your tables, to correct and to add to."""
    from uniconv_hf.database import Database
    from uniconv_hf.database.opening import SCHEMA_FILE, table_paths
    from uniconv_hf.database.schema_file import schema_text
    from uniconv_hf.schema import multiwoz_schema

    tables = tables.expanduser()
    home = tables if tables.is_dir() else tables.parent
    folder = (output or home).expanduser()
    file = folder / SCHEMA_FILE
    if existing := next((path for path in (file, home / SCHEMA_FILE) if path.exists()), None):
        raise UniConvError(f"{existing} exists already; edit it, or move it away to infer the schema again.")
    check_writable(file, "the schema")
    database = Database.open(tables, multiwoz_schema())
    is_elsewhere = folder.resolve() != home.resolve()
    copies = [path for path in table_paths(tables) if is_elsewhere]
    if taken := next((folder / path.name for path in copies if (folder / path.name).exists()), None):
        raise UniConvError(f"{taken} exists already; give another folder as --output.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in copies:
        shutil.copyfile(path, folder / path.name)
    file.write_text(schema_text(database), encoding="utf-8")
    for domain in database.domains:
        kinds = [
            f"{name} ({slot.kind})"
            for name, slot in database.schema.domains[domain].slots.items()
            if database.has_cells(domain, name)
        ]
        print(f"{domain}: {database.count(domain, {}):,} rows of {', '.join(kinds)}")
    print(f"Wrote {file}{', beside a copy of the tables' * is_elsewhere}.")
    print(f"Next: uniconv chat --database {shlex.quote(str(folder if is_elsewhere else tables))}")
