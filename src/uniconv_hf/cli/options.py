"""The options that several commands share."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.errors import UniConvError

_DATA = "A folder, an archive or a Hub dataset of dialogues, or multiwoz20, multiwoz21 or multiwoz24 to download one."
TABLES = "A CSV, TSV, JSON, Excel or SQLite file, a folder of them, or a PostgreSQL URL."

Data = Annotated[str, typer.Option(help=_DATA)]
DataArgument = Annotated[str, typer.Argument(help=_DATA)]
DataConfig = Annotated[str | None, typer.Option(help="oov_0, oov_10 and so on to oov_100: withholds those words.")]
Model = Annotated[str | None, typer.Option(help="A model's folder or Hub id. Default: the packaged model.")]
Tables = Annotated[
    str | None,
    typer.Option(envvar="UNICONV_DATABASE", help=f"{TABLES} Default: the model's own tables."),
]
SchemaFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The tables' schema. Default: a schema.yaml beside them.")
]
Audience = Annotated[
    str,
    typer.Option(
        metavar="owner|public",
        help="Who asks. The public is not told the business's own figures, or of private people.",
    ),
]
Wording = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own greeting and sentences; see `uniconv wording`.")
]
StoreArgument = Annotated[str, typer.Argument(envvar="UNICONV_STORE", help="A store's file or PostgreSQL URL.")]
CallbackSeconds = Annotated[float, typer.Option(min=0.1, max=600, help="How long a callback may take.")]
LogMessages = Annotated[
    bool, typer.Option("--log-messages", help="Log the text of errors too, which may quote what users wrote.")
]
Domains = Annotated[list[str] | None, typer.Option("--domain", help="Offer only this domain; may be repeated.")]
Book = Annotated[
    str | None,
    typer.Option(metavar="MODULE:FUNCTION", help="The booking callback. Default: a demo that books nothing."),
]
Cancel = Annotated[str | None, typer.Option(metavar="MODULE:FUNCTION", help="The callback that cancels a booking.")]
Handoff = Annotated[
    str | None, typer.Option(metavar="MODULE:FUNCTION", help="The callback that passes a conversation to a person.")
]
Contact = Annotated[
    list[str] | None, typer.Option(metavar="name,phone,email", help="What a booking needs to know of the customer.")
]
LedgerFile = Annotated[
    str | None,
    typer.Option(
        metavar="FILE|URL",
        envvar="UNICONV_LEDGER",
        help="Keep bookings in a SQLite file or in PostgreSQL.",
    ),
]
Confirm = Annotated[
    str,
    typer.Option(
        metavar="doubtful|always", help="Which bookings are stated, and wait for a yes, before they are made."
    ),
]
Runtime = Annotated[
    str, typer.Option(metavar="auto|torch|onnx", help="What runs the networks. auto takes ONNX Runtime where it can.")
]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Changes a setting or a field of the config.")
]
Split = Annotated[str, typer.Option(help="train, validation or test.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def check_writable(file: Path, what: str) -> None:
    """Before minutes of work, not after them."""
    nearest = next(path for path in (file, *file.absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == file) or not os.access(nearest, os.W_OK):
        raise UniConvError(f"Cannot write {what} to {file}; give a path in a writable folder.")


def check_extra(*modules: str) -> None:
    if lacking := [name for name in modules if not find_spec(name)]:
        raise UniConvError(f"Serving needs {lacking[0]}; install the package with its extra, as uniconv-hf[serve].")
