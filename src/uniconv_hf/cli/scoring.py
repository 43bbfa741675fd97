"""`uniconv evaluate` and `uniconv score`"""

import json
import logging
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from uniconv_hf.cli.options import Data, Json, Model, Split
from uniconv_hf.errors import UniConvError

logger = logging.getLogger(__name__)


def evaluate(
    data: Data,
    model: Model = None,
    split: Split = "test",
    limit: Annotated[int | None, typer.Option(min=1, help="Take only the split's first dialogues.")] = None,
    predictions: Annotated[Path | None, typer.Option(help="Also write the predictions to this file.")] = None,
    rename_venues: Annotated[
        bool, typer.Option("--rename-venues", help="Give every venue an invented name first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run a model over a split, and score it."""
    if predictions is not None:
        _check_writable(predictions)
    import torch

    from uniconv_hf.data.loading import load_corpus
    from uniconv_hf.evaluation import evaluate as evaluation
    from uniconv_hf.evaluation import renamed
    from uniconv_hf.metrics import write_predictions
    from uniconv_hf.models.folder import model_folder, pretrained_path

    folder = model_folder(model or pretrained_path(), "config.json")
    corpus = load_corpus(data)
    corpus = renamed.rename_venues(corpus, split) if rename_venues else corpus
    logger.info("Evaluating on %d dialogues of the %s split.", len(corpus.split(split)[:limit]), split)
    agent = evaluation.load_agent(folder, corpus, "cuda" if torch.cuda.is_available() else "cpu")
    result = evaluation.evaluate(agent, corpus, split, limit)
    _print(result.figures | {"data": data, "model": model or "packaged"}, as_json)
    if predictions is not None:
        write_predictions(result.predictions, predictions)


def score(
    file: Annotated[Path, typer.Argument(help="Any system's predictions, in the MultiWOZ leaderboard's format.")],
    data: Data,
    split: Split = "test",
    as_json: Json = False,
) -> None:
    """Score a predictions file."""
    from uniconv_hf import metrics
    from uniconv_hf.data.loading import load_corpus

    corpus = load_corpus(data)
    found = metrics.read_predictions(file, corpus.schema)
    _print(metrics.score(found, corpus.split(split), corpus.tables, corpus.schema).as_dict(), as_json)


def _check_writable(file: Path) -> None:
    """Before minutes of work, not after them."""
    nearest = next(path for path in (file, *file.absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == file) or not os.access(nearest, os.W_OK):
        raise UniConvError(f"Cannot write predictions to {file}; give the path of a file in a writable folder.")


def _print(figures: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
        return
    intervals = figures["intervals"]
    for name, value in figures.items():
        if name != "intervals" and value is not None:
            interval = "  (95%: {:.1f} to {:.1f})".format(*intervals[name]) if name in intervals else ""
            print(f"{name:<22} {f'{value:.1f}' if isinstance(value, float) else value:>10}{interval}")
