"""`uniconv init`"""

import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from uniconv_hf.cli.options import TABLES, check_writable
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import is_postgres

if TYPE_CHECKING:
    from uniconv_hf.tables import Database
    from uniconv_hf.tables.audience import Withheld


def init(
    tables: Annotated[str, typer.Argument(help=TABLES)],
    output: Annotated[
        Path | None, typer.Option(help="The folder to write to, which gets a copy of the tables. Default: their own.")
    ] = None,
) -> None:
    """Write the schema that is inferred from your tables, to correct and to add to."""
    from uniconv_hf.diary.inference import likely_availability
    from uniconv_hf.schema import multiwoz_schema
    from uniconv_hf.tables import Database
    from uniconv_hf.tables.opening import table_paths
    from uniconv_hf.tables.schema_file import schema_text
    from uniconv_hf.tables.schema_mark import check_schema_mark
    from uniconv_hf.tables.stated import SCHEMA_FILE, hides_anything, schemas_beside, schemas_in

    path = None if is_postgres(tables) else Path(tables).expanduser()
    home = path and (path if path.is_dir() else path.parent)
    folder = (output or home or Path()).expanduser()
    file = folder / SCHEMA_FILE
    shadowed = [own for own in schemas_beside(path) if hides_anything(own)] if path else []
    if existing := next(iter([*schemas_in(folder), *schemas_in(home or folder), *shadowed]), None):
        raise UniConvError(f"{existing} exists already; edit it. A new one would not hide what that one hides.")
    if path:
        check_schema_mark(str(path.resolve()), None, hides=False)
    check_writable(file, "the schema")
    database = Database.open(tables, multiwoz_schema())
    copies = table_paths(path) if path and home and folder.resolve() != home.resolve() else []
    if taken := next((folder / own.name for own in copies if (folder / own.name).exists()), None):
        raise UniConvError(f"{taken} exists already; give another folder as --output.")
    withheld = _withheld_from_visitors(database)
    folder.mkdir(parents=True, exist_ok=True)
    for own in copies:
        shutil.copyfile(own, folder / own.name)
    diaries = {
        domain: likely_availability(database, domain) for domain in database.domains if database.has_rows(domain)
    }
    file.write_text(schema_text(database, withheld, diaries), encoding="utf-8")
    for domain in database.domains:
        kinds = [
            f"{name} ({slot.kind})"
            for name, slot in database.schema.domains[domain].slots.items()
            if database.has_cells(domain, name)
        ]
        print(f"{domain}: {database.count(domain, {}):,} rows of {', '.join(kinds)}")
    for part in withheld:
        print(f"Withheld{'' if part in database.withheld else ' from visitors'}: {part.name} ({part.reason})")
    print(f"Wrote {file}{', beside a copy of the tables' * bool(copies)}.")
    place = shlex.quote(str(folder if copies else path)) if path else f"URL --schema {shlex.quote(str(file))}"
    print(f"Next: uniconv chat --database {place}")


def _withheld_from_visitors(database: "Database") -> "tuple[Withheld, ...]":
    from uniconv_hf.tables.audience import NothingLeft

    try:
        return database.for_audience("public").withheld
    except NothingLeft as error:
        return error.withheld
