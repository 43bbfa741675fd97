"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.errors import UniConvError

_DATA = "A folder, an archive or a Hub dataset of dialogues, or multiwoz20, multiwoz21 or multiwoz24 to download one."

Data = Annotated[str, typer.Option(help=_DATA)]
DataArgument = Annotated[str, typer.Argument(help=_DATA)]
DataConfig = Annotated[str | None, typer.Option(help="oov_0, oov_10 and so on to oov_100: withholds those words.")]
Model = Annotated[str | None, typer.Option(help="A model's folder or Hub id. Default: the packaged model.")]
Tables = Annotated[
    str | None,
    typer.Option(help="A CSV, TSV, JSON, Excel or SQLite file, or a folder of them. Default: the model's own tables."),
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
    Path | None, typer.Option(metavar="FILE", help="Keep bookings in this SQLite file, with no code of your own.")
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
