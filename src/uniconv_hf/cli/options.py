"""The options that several commands share."""

from typing import Annotated

import typer

Data = Annotated[
    str, typer.Option(help="A MultiWOZ archive or folder, or multiwoz20, multiwoz21 or multiwoz24 to download one.")
]
Model = Annotated[str | None, typer.Option(help="A model's folder or Hub id. Default: the packaged model.")]
Split = Annotated[str, typer.Option(help="train, validation or test.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
