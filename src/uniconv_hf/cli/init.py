"""`uniconv init`"""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import TABLES, check_writable
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import is_postgres


def init(
    tables: Annotated[str, typer.Argument(help=TABLES)],
    output: Annotated[
        Path | None, typer.Option(help="The folder to write to, which gets a copy of the tables. Default: their own.")
    ] = None,
) -> None:
    """Write the schema that is inferred from your tables, to correct and to add to."""
    from uniconv_hf.schema import multiwoz_schema
    from uniconv_hf.tables import Database
    from uniconv_hf.tables.opening import SCHEMA_FILE, table_paths
    from uniconv_hf.tables.schema_file import schema_text

    path = None if is_postgres(tables) else Path(tables).expanduser()
    home = path and (path if path.is_dir() else path.parent)
    folder = (output or home or Path()).expanduser()
    file = folder / SCHEMA_FILE
    if existing := next((own for own in (file, (home or folder) / SCHEMA_FILE) if own.exists()), None):
        raise UniConvError(f"{existing} exists already; edit it, or move it away to infer the schema again.")
    check_writable(file, "the schema")
    database = Database.open(tables, multiwoz_schema())
    copies = table_paths(path) if path and home and folder.resolve() != home.resolve() else []
    if taken := next((folder / own.name for own in copies if (folder / own.name).exists()), None):
        raise UniConvError(f"{taken} exists already; give another folder as --output.")
    folder.mkdir(parents=True, exist_ok=True)
    for own in copies:
        shutil.copyfile(own, folder / own.name)
    file.write_text(schema_text(database), encoding="utf-8")
    for domain in database.domains:
        kinds = [
            f"{name} ({slot.kind})"
            for name, slot in database.schema.domains[domain].slots.items()
            if database.has_cells(domain, name)
        ]
        print(f"{domain}: {database.count(domain, {}):,} rows of {', '.join(kinds)}")
    print(f"Wrote {file}{', beside a copy of the tables' * bool(copies)}.")
    place = shlex.quote(str(folder if copies else path)) if path else f"URL --schema {shlex.quote(str(file))}"
    print(f"Next: uniconv chat --database {place}")
