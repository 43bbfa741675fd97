"""`uniconv check`, `uniconv prepare` and `uniconv example`"""

import shutil
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.options import DataArgument, check_writable
from uniconv_hf.errors import UniConvError


def check(
    data: DataArgument,
    write_schema: Annotated[
        bool, typer.Option("--write-schema", help="Write the inferred schema.yaml into the data's folder, to edit.")
    ] = False,
) -> None:
    """Summarise dialogues, schema and tables, and list their problems."""
    from uniconv_hf.data.loading import data_format, read_corpus
    from uniconv_hf.data.summary import summary

    corpus = read_corpus(data)
    print(*summary(corpus), sep="\n")
    errors = [problem for problem in corpus.problems if problem.is_error]
    for problem in sorted(corpus.problems, key=lambda problem: problem.is_error):
        print(f"{'error' if problem.is_error else 'warning'}: {problem.message}")
    print(f"{len(errors)} error(s), {len(corpus.problems) - len(errors)} warning(s)")
    if errors:
        raise UniConvError(errors[0].message + (f" That is the first of {len(errors)} errors." if errors[1:] else ""))
    if write_schema:
        file = Path(data).expanduser() / "schema.yaml"
        if not corpus.schema_is_inferred:
            raise UniConvError(f"{data} has a schema already; edit that, or remove it to infer one again.")
        if not file.parent.is_dir():
            raise UniConvError(f"{data} is not a folder; unpack it, and give the folder.")
        corpus.schema.save(file)
        print(f"Wrote {file}.")
    elif corpus.schema_is_inferred and data_format(data) == "jsonl":
        print("To edit the inferred schema, add --write-schema.")


def prepare(
    data: DataArgument,
    output: Annotated[Path, typer.Option(help="A new or empty folder.")],
    seed: Annotated[int, typer.Option(help="For the draw of the words to withhold.")] = 0,
) -> None:
    """Write a Parquet dataset, with the CSG paper's out-of-vocabulary splits."""
    from uniconv_hf.data import oov, prepared
    from uniconv_hf.data.loading import load_corpus
    from uniconv_hf.schema import multiwoz_schema
    from uniconv_hf.study.paper import TABLE_1

    prepared.check_unused(output)
    check_writable(output / prepared.MANIFEST, "the dataset")
    corpus = load_corpus(data)
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that it cleans up.
    try:
        manifest = prepared.prepare(corpus, output, seed)
    finally:
        signal.signal(signal.SIGTERM, before)
    pairs = oov.open_pairs(corpus.schema)
    turns = {split: list(oov.samples(dialogues, pairs)) for split, dialogues in corpus.splits.items()}
    print(f"Wrote {output}, with the configs {', '.join([oov.DEFAULT_CONFIG, *manifest.withheld])}.")
    if manifest.withheld:
        is_multiwoz = pairs == oov.open_pairs(multiwoz_schema())
        print("Turns in each oov config:", ", ".join(f"{len(found):,} {split}" for split, found in turns.items()))
        print("Test values with one and with several withheld words, in %" + " (the paper's Table 1)" * is_multiwoz)
        for number, (name, words) in enumerate(manifest.withheld.items()):
            shares = zip(oov.unknown_value_shares(turns.get("test", []), set(words)), TABLE_1.values(), strict=True)
            shown = "".join(f"{share:6.0f}" + f" ({papers[number]:2d})" * is_multiwoz for share, papers in shares)
            print(f"{name:<8} {len(words):4d} words {shown}")


def example(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write the tutorial's dialogues and table, for an invented evening school."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UniConvError(f"{folder} exists and is not an empty folder; give a new one.")
    source = Path(__file__).parents[1] / "example"
    shutil.copytree(source, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    print(f"Wrote {folder}. Next: uniconv check {folder}")
