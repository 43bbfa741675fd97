"""Trains a model under Accelerate. It takes the options of `uniconv train`:

accelerate launch examples/train.py --data multiwoz21 --output runs/mine --max-minutes 60
"""

import sys

from uniconv_hf.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
