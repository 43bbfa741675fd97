"""`uniconv study`"""

from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import Assignments, Data
from uniconv_hf.errors import UniConvError
from uniconv_hf.study.grid import REDUCED_SETTINGS, grid, reduced_grid


def study(
    data: Data,
    output: Annotated[Path, typer.Option(help="The study's folder. Its finished cells are skipped.")],
    hosts: Annotated[list[str] | None, typer.Option("--host", help="spanptr, seqptr, hd or trade.")] = None,
    schemes: Annotated[list[str] | None, typer.Option("--scheme", help="none, enc, sum, cat or pws.")] = None,
    ratios: Annotated[list[int] | None, typer.Option("--ratio", help="0, 10 and so on to 100.")] = None,
    seeds: Annotated[list[int] | None, typer.Option("--seed", min=0, help="Default: 0.")] = None,
    domains: Annotated[list[str] | None, typer.Option("--domain", help="Default: all, and restaurant.")] = None,
    reduced: Annotated[bool, typer.Option("--reduced", help="30 small cells, for a CPU.")] = False,
    assignments: Assignments = None,
    max_minutes: Annotated[float | None, typer.Option(min=0.001, help="A time limit for each cell.")] = None,
    keep_models: Annotated[bool, typer.Option("--keep-models", help="Keep each cell's model.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the cells.")] = False,
) -> None:
    """Rerun the CSG paper. Each axis may be repeated; by default the grid is the paper's, which needs a GPU."""
    axes = hosts or (), schemes or (), ratios or (), seeds or (), domains or ()
    if reduced and any(axes):
        raise UniConvError(
            "--reduced is a whole grid; leave it out to choose hosts, schemes, ratios, seeds or domains."
        )
    cells = reduced_grid() if reduced else grid(*axes)
    if dry_run:
        print(*(cell.name for cell in cells), sep="\n")
        return
    from uniconv_hf.study.run import run_study

    settings = [*(REDUCED_SETTINGS if reduced else ()), *(assignments or ())]
    print(run_study(data, output, cells, settings, max_minutes, keep_models).read_text(encoding="utf-8"))
