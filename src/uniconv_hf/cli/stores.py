"""`uniconv migrate` and `uniconv forget`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import StoreArgument
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import is_postgres, shown


def migrate(
    file: Annotated[Path, typer.Argument(help="A store or a ledger in SQLite. Its contents stay.")],
    url: Annotated[str, typer.Argument(envvar="UNICONV_STORE", help="The PostgreSQL database to copy it into.")],
) -> None:
    """Copy a store or a ledger into PostgreSQL. Running it again copies only what is missing."""
    from uniconv_hf.diary.ledger import Ledger
    from uniconv_hf.serve.store import is_served, open_store
    from uniconv_hf.tables.sqlite_file import LEDGER_ID, application_id, is_own_file

    if not is_postgres(url):
        raise UniConvError("Give the file first, and then a URL such as postgresql://user@host/database.")
    if not is_own_file(file := file.expanduser()):
        raise UniConvError(f"{file} is neither a store nor a ledger; give the file that --store or --ledger named.")
    if application_id(file) == LEDGER_ID:
        new, there = Ledger(url).take(Ledger(file))
        print(f"Copied {new} booking(s) to {shown(url)}; {there} were there already.")
        return
    if is_served(file):
        raise UniConvError(f"A server is using {file}; stop it first, or its later turns would be left behind.")
    with closing(open_store(file, "reading")) as source, closing(open_store(url)) as target:
        new, clashing = target.take(source)
    print(f"Copied {new} conversation(s) to {shown(url)}.")
    if clashing:
        raise UniConvError(
            f"{len(clashing)} conversation(s), such as {clashing[0]!r}, were not copied, as others there have their "
            "ids; delete those and run this again, or keep them."
        )


def forget(
    store: StoreArgument,
    older_than: Annotated[float, typer.Option(metavar="DAYS", min=0, max=36500, help="Counted from the last turn.")],
) -> None:
    """Erase old conversations. Servers may be running."""
    from uniconv_hf.serve.store import open_store

    with closing(open_store(store, "tidying")) as opened:
        print(f"Erased {opened.forget(older_than)} conversation(s).")
