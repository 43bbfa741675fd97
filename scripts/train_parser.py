"""Trains the parser on a reader, and writes both to OUTPUT/reader. Run it again to go on from its last checkpoint."""

import argparse
import logging
import shutil
import zlib
from pathlib import Path
from random import Random

import torch

from uniconv_hf import pretrained_path
from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.data.parsing.asides import aside_examples
from uniconv_hf.data.parsing.example import Example
from uniconv_hf.data.parsing.labelled import labelled_examples, read_folder
from uniconv_hf.data.parsing.multiwoz import multiwoz_examples
from uniconv_hf.data.parsing.sampling.databases import spider_databases
from uniconv_hf.data.parsing.sampling.examples import sampled_examples
from uniconv_hf.data.parsing.searches import sgd_examples
from uniconv_hf.data.parsing.spider import HELD_OUT, cosql_examples, spider_examples
from uniconv_hf.data.parsing.wikisql import wikisql_examples
from uniconv_hf.data.parsing.written import written_examples
from uniconv_hf.models.folder import READER, UNICONV_PARSER, model_type
from uniconv_hf.models.parser.modeling import ParserForQueries
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.reader.processor import ReaderProcessor
from uniconv_hf.training.parser.run import ParserSettings, Trainer, new_parser

PHRASINGS = Path(__file__).parents[1] / "phrasings"
SHARES = {"spider": 22, "cosql": 11, "wikisql": 2, "written": 26, "sampled": 17, "labelled": 13, "sgd": 5, "asides": 3}
SHARES |= {"multiwoz": 1}
DRAWN, VALIDATED = 60_000, 300
WRITTEN_HELD_OUT = 16
"""One in so many of the written files' databases is for validation."""


def examples_of(data: Path, scratch: Path, rng: Random) -> dict[str, list[Example]]:
    for name in ("spider", "wiki"):
        shutil.unpack_archive(data / f"{name}.zip", scratch / name)
    spider, (tables, _), multiwoz = scratch / "spider", read_folder(PHRASINGS), read_multiwoz(data / "MultiWOZ_2.1.zip")
    sources = {
        "spider": spider_examples(spider),
        "cosql": cosql_examples(spider),
        "wikisql": wikisql_examples(scratch / "wiki" / "wikisql-train.jsonl"),
        "written": (one for file in sorted(PHRASINGS.glob("programs/*.txt")) for one in written_examples(file)),
        "sampled": sampled_examples(PHRASINGS, spider_databases(spider), DRAWN, rng),
        "labelled": labelled_examples(PHRASINGS, DRAWN, rng),
        "sgd": sgd_examples(data / "sgd.zip"),
        "asides": aside_examples(data / "utterances.zip", tables, rng),
        "multiwoz": multiwoz_examples(multiwoz.split("train"), multiwoz.schema, tables),
    }
    return {name: list(examples) for name, examples in sources.items()}


def is_held_out(source: str, example: Example) -> bool:
    if isinstance(example.tables, Path):
        return example.tables.stem in HELD_OUT
    return source == "written" and zlib.crc32(" ".join(example.tables.tables).encode()) % WRITTEN_HELD_OUT == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds the archives that docs/parser.md names.")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--reader", type=Path, default=pretrained_path() / READER, help="Any parser on it is dropped.")
    parser.add_argument("--steps", type=int, default=ParserSettings.steps)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("uniconv_hf.training").setLevel(logging.INFO)
    torch.manual_seed(options.seed)
    rng, sources, validation = Random(options.seed), {}, {}
    for name, examples in examples_of(options.data, options.output / "data", rng).items():
        sources[name] = SHARES[name], [one for one in examples if not is_held_out(name, one)]
        if held := [one for one in examples if is_held_out(name, one)]:
            validation[name] = rng.sample(held, min(len(held), VALIDATED))
    has_parser = model_type(options.reader) == UNICONV_PARSER
    model = new_parser((ParserForQueries if has_parser else ReaderForUnderstanding).from_pretrained(options.reader))
    settings = ParserSettings(steps=options.steps, seed=options.seed)
    Trainer(model, ReaderProcessor.from_pretrained(options.reader), settings).run(sources, validation, options.output)


if __name__ == "__main__":
    main()
