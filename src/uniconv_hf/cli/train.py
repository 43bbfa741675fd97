"""`uniconv train`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import Assignments, Data, DataConfig


def train(
    data: Data,
    output: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    preset: Annotated[
        str | None,
        typer.Option(
            help="packaged (the default), fine_tune (the default with --init on your own data), tiny, paper_dst, "
            "paper_context_to_text, paper_end_to_end, authors_dst, authors_context_to_text, authors_end_to_end, "
            "spanptr, seqptr, hd or trade."
        ),
    ] = None,
    assignments: Assignments = None,
    init: Annotated[str | None, typer.Option(help="A trained model to start from, such as `packaged`.")] = None,
    data_config: DataConfig = None,
    max_minutes: Annotated[float | None, typer.Option(help="A time limit, which the schedule is fitted to.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the folder's last checkpoint.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run that the folder holds.")] = False,
) -> None:
    """Train a model."""
    from uniconv_hf.training import run

    progress = run.train(data, output, preset, assignments or (), init, max_minutes, resume, overwrite, data_config)
    if os.environ.get("RANK", "0") == "0":
        print(f"Trained for {progress.step} steps ({progress.epochs_done:.2f} epochs). The model is in {output}.")
