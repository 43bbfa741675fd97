"""`uniconv evaluate` and `uniconv score`"""

import json
import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from uniconv_hf.cli.options import Data, Json, Model, Runtime, Split, check_writable
from uniconv_hf.errors import UniConvError

logger = logging.getLogger(__name__)


def evaluate(
    data: Data,
    model: Model = None,
    split: Split = "test",
    limit: Annotated[int | None, typer.Option(min=1, help="Take only the split's first dialogues.")] = None,
    predictions: Annotated[Path | None, typer.Option(help="Also write the predictions to this file.")] = None,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report into this folder.")] = None,
    data_config: Annotated[
        str | None, typer.Option(help="The oov config that the model was trained on. Warns if it knows those words.")
    ] = None,
    rename_venues: Annotated[
        bool, typer.Option("--rename-venues", help="Give every venue an invented name first.")
    ] = False,
    as_agent: Annotated[
        bool, typer.Option("--agent", help="Score the assistant: the network with the reader and the rules.")
    ] = False,
    as_json: Json = False,
    runtime: Runtime = "torch",
) -> None:
    """Run a model's network over a split, and score it."""
    if not as_agent and runtime not in ("auto", "torch"):
        raise UniConvError(f"The network alone is scored in PyTorch; add --agent, or leave out --runtime {runtime}.")
    if predictions is not None:
        check_writable(predictions, "predictions")
    if report is not None:
        check_writable(report / "index.html", "the report")
    import torch

    from uniconv_hf.data.loading import load_corpus
    from uniconv_hf.evaluation import evaluate as evaluation
    from uniconv_hf.evaluation import renamed
    from uniconv_hf.evaluation.csg import tracker_evaluation
    from uniconv_hf.metrics import write_predictions
    from uniconv_hf.models.architectures import CSG, load
    from uniconv_hf.models.folder import PACKAGED, model_folder, model_type, pretrained_path
    from uniconv_hf.runtime.loading import load_network

    folder, device = (
        model_folder(model or pretrained_path(), "config.json"),
        "cuda" if torch.cuda.is_available() else "cpu",
    )
    if (is_csg := model_type(folder) == CSG) and predictions:
        raise UniConvError("A CSG tracker predicts only some turns and slots; leave out --predictions.")
    if is_csg and as_agent:
        raise UniConvError("A CSG tracker has no agent; leave out --agent.")
    corpus = load_corpus(data, data_config)
    corpus = renamed.rename_venues(corpus, split) if rename_venues else corpus
    logger.info("Evaluating on %d dialogues of the %s split.", len(corpus.split(split)[:limit]), split)
    about = {"data": data, "model": model or PACKAGED}
    name = Path(about["model"]).resolve().name
    if is_csg:
        tracker, processor = load(folder)
        _warn_of_known(corpus.withheld & processor.vocabulary.ids.keys(), data_config)
        figures, found, dialogues = tracker_evaluation(tracker.to(device), processor, corpus, split, limit)
        _print(figures | about, as_json)
        if report is not None:
            from uniconv_hf.evaluation.report import write_page

            own = replace(corpus, schema=processor.schema)
            logger.info("Wrote %s.", write_page(report, figures, found, dialogues, own, name))
        return
    agent = evaluation.load_agent(folder, corpus, device, runtime) if as_agent else None
    network = agent.network if agent else load_network(folder, "torch", device)
    _warn_of_known(corpus.withheld & network.inputs.tokenizer.get_vocab().keys(), data_config)
    if agent:
        database, result = agent.database, evaluation.evaluate_agent(agent, corpus, split, limit)
    else:
        database = evaluation.corpus_database(corpus, network.inputs.schema, needs_tables=network.design.replies)
        result = evaluation.evaluate_network(network, database, corpus, split, limit)
    _print(result.figures | about, as_json)
    if predictions is not None:
        write_predictions(result.predictions, predictions, result.figures["scored"])
    if report is not None:
        from uniconv_hf.evaluation.report import write_report

        logger.info("Wrote %s.", write_report(report, result, network, database, corpus, name))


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
    scores = metrics.score(found, corpus.split(split), corpus.tables, corpus.schema, warn_of_left_out=as_json)
    _print(scores.as_dict(), as_json)


def _warn_of_known(withheld: Collection[str], data_config: str | None) -> None:
    if withheld:
        logger.warning(
            "The model knows %d of the words that %s withholds, so these are not that config's scores. "
            "Words are withheld in training: train a model with that --data-config.",
            *(len(withheld), data_config),
        )


def _print(figures: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
        return
    intervals, left_out = figures.pop("intervals"), figures.pop("left_out")
    width = max(22, *(len(name) for name, value in figures.items() if value is not None))
    for name, value in figures.items():
        if isinstance(value, dict):
            for group, share in value.items():
                print(f"{f'{name} {group}':<{width + 3}} {share['accuracy']:>7.1f}  ({share['values']} values)")
        elif value is not None:
            interval = "  (95%: {:.1f} to {:.1f})".format(*intervals[name]) if name in intervals else ""
            print(f"{name:<{width}} {f'{value:.1f}' if isinstance(value, float) else value:>10}{interval}")
    for reason in dict.fromkeys(left_out.values()):
        print(f"Left out, as {reason}: {', '.join(name for name in left_out if left_out[name] == reason)}.")
