"""What CSG adds to the packaged design: two short equal runs of its tracker, with `sum` and with `none`.

python benchmarks/csg_ablation.py --data multiwoz21 --output runs/ablation

It scores the network alone, since the agent would mend a badly copied name from its tables.
"""

import argparse
import json
from pathlib import Path

from accelerate import Accelerator

from uniconv_hf import UniConvForDialogue, UniConvProcessor
from uniconv_hf.data.loading import load_corpus
from uniconv_hf.evaluation.renamed import rename_venues
from uniconv_hf.training.run import train
from uniconv_hf.training.validation import validate

SETTINGS = ["task=dst", "max_steps=800", "batch_turns=24", "validation_dialogues=20"]
DIALOGUES = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="a MultiWOZ archive, folder or official name")
    parser.add_argument("--output", required=True, type=Path, help="a folder for the two runs, which it resumes")
    parser.add_argument("--preset", default="packaged")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a change to both runs")
    options = parser.parse_args()
    corpus, figures = load_corpus(options.data), {}
    tests = {"real": corpus.split("test"), "renamed": rename_venues(corpus, "test").split("test")}
    for scheme in ("sum", "none"):
        folder = options.output / scheme
        train(corpus, folder, options.preset, [*SETTINGS, *options.set, f"csg_scheme={scheme}"], resume=folder.exists())
        model, processor = UniConvForDialogue.from_pretrained(folder), UniConvProcessor.from_pretrained(folder)
        for names, dialogues in tests.items():
            scores = validate(model, processor, dialogues[:DIALOGUES], Accelerator(cpu=True))
            figures[f"{scheme}_{names}"] = {key: round(scores[key], 3) for key in ("joint_goal_accuracy", "value_loss")}
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
