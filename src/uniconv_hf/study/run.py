"""Trains and scores the cells that a study still lacks. Several processes may share one study's folder."""

import logging
import shutil
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.loading import load_corpus
from uniconv_hf.data.oov import config_name, open_pairs
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.csg import evaluate_tracker
from uniconv_hf.models.architectures import load
from uniconv_hf.models.csg.config import CSGConfig
from uniconv_hf.study import results
from uniconv_hf.study.grid import ALL_DOMAINS, Cell
from uniconv_hf.study.report import write_report
from uniconv_hf.training.run import train
from uniconv_hf.training.run_folder import RunFolder
from uniconv_hf.training.settings import parse_assignments

logger = logging.getLogger(__name__)

_OF_THE_GRID = {
    "csg_scheme": "--scheme",
    "seed": "--seed",
    "domain": "--domain",
    "value_head": "--host",
    "gate": "--host",
}


def run_study(
    data: str | Path,
    output: Path,
    cells: Sequence[Cell],
    assignments: Sequence[str] = (),
    max_minutes: float | None = None,
    keep_models: bool = False,
) -> Path:
    """Returns the report. A cell's seed is its training's alone: all cells of a ratio withhold the same words."""
    fields, settings = parse_assignments(assignments, CSGConfig)
    if taken := sorted((fields | settings).keys() & _OF_THE_GRID):
        raise UniConvError(f"{taken[0]} is part of the grid; choose it with {_OF_THE_GRID[taken[0]]}, not --set.")
    CSGConfig(**fields)
    corpus_of = lru_cache(maxsize=1)(partial(load_corpus, data))
    whole = corpus_of(None)
    whole.split("test")
    for domain in {cell.domain for cell in cells} - {ALL_DOMAINS}:
        open_pairs(whole.schema, domain)
    chosen = sorted(f"{key}={'null' if value is None else value}" for key, value in (fields | settings).items())
    manifest = results.Manifest(
        data=whole.name, data_fingerprint=whole.fingerprint, assignments=chosen, max_minutes=max_minutes
    )
    results.start(output, manifest)
    for number, cell in enumerate(cells, 1):
        try:
            lock = FileLock(output / "runs" / f"{cell.name}.lock").acquire(blocking=False)
        except Timeout:
            logger.info("Another process is running %s.", cell.name)
            continue
        with lock:
            if not results.result_file(output, cell).exists():
                logger.info("Cell %d of %d: %s.", number, len(cells), cell.name)
                _run_cell(corpus_of(config_name(cell.ratio)), output, cell, chosen, max_minutes)
                if not keep_models:
                    shutil.rmtree(output / "runs" / cell.name)
    return write_report(output)


def _run_cell(corpus: Corpus, output: Path, cell: Cell, assignments: list[str], max_minutes: float | None) -> None:
    folder, domain = output / "runs" / cell.name, "null" if cell.domain == ALL_DOMAINS else cell.domain
    own = [*assignments, f"csg_scheme={cell.scheme}", f"domain={domain}", f"seed={cell.seed}"]
    run = RunFolder(folder)
    progress = run.read_progress() if run.has_checkpoint else None
    if progress is None or not progress.finished:  # Resuming a finished run would grant it a second time limit.
        split = config_name(cell.ratio)
        progress = train(corpus, folder, cell.host, own, None, max_minutes, not run.is_unused, data_config=split)
    model, processor = load(folder)
    result = results.Result(
        cell=cell,
        figures=evaluate_tracker(model.to("cuda" if torch.cuda.is_available() else "cpu"), processor, corpus),
        epochs=progress.epochs_done,
        best_epoch=progress.kept["epoch"],
        minutes=progress.seconds / 60,
    )
    results.write_result(output, result)
