"""Trains the packaged model's three stages, and writes OUTPUT/pretrained. Run it again to go on after a stop.

python scripts/train_packaged.py --data multiwoz21 --output runs/packaged
"""

import argparse
import logging
import shutil
from pathlib import Path

from accelerate import PartialState

from uniconv_hf import UniConvError, pretrained_path
from uniconv_hf.models.folder import TABLES
from uniconv_hf.training.run import train

STAGES = {
    "stage1": "max_steps=1200 title_rate=0",
    "stage2": "max_steps=5600 seed=1 learning_rate=0.0007 encoder_learning_rate=0.00016",
    "stage3": "max_steps=2200 seed=2 learning_rate=0.0004 encoder_learning_rate=0.0001 reply_loss_weight=0.07",
}


def package(stage: Path, folder: Path) -> None:
    """The model without its checkpoint, and with the invented town in place of the corpus's tables."""
    shutil.copytree(stage, folder, ignore=shutil.ignore_patterns("training", TABLES), dirs_exist_ok=True)
    shutil.copytree(pretrained_path() / TABLES, folder / TABLES, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="a MultiWOZ archive, folder or official name")
    parser.add_argument("--output", required=True, type=Path, help="a folder for the stages and the model")
    parser.add_argument("--preset", default="packaged")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a change to every stage")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("uniconv_hf").setLevel(logging.INFO)
    previous = None
    try:
        for name, settings in STAGES.items():
            folder, assignments = options.output / name, [*settings.split(), *options.set]
            train(options.data, folder, options.preset, assignments, init=previous, resume=folder.exists())
            previous = folder
    except UniConvError as error:
        parser.exit(2, f"{error}\n")
    if PartialState().is_main_process:
        package(folder, options.output / "pretrained")


if __name__ == "__main__":
    main()
