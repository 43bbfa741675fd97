"""Trains the packaged model further under `transformers.Trainer`:

python examples/trainer.py multiwoz21 runs/trainer 200
"""

import os
import sys

from transformers import Trainer, TrainingArguments

from uniconv_hf import UniConvForDialogue, UniConvProcessor, pretrained_path
from uniconv_hf.data.loading import load_corpus, with_targets
from uniconv_hf.training.collator import DialogueCollator

if "LOCAL_RANK" not in os.environ:  # Several GPUs take `accelerate launch`, as DataParallel cannot split the batches.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
data, output, steps = sys.argv[1:]
model, processor = (kind.from_pretrained(pretrained_path()) for kind in (UniConvForDialogue, UniConvProcessor))
arguments = TrainingArguments(output, max_steps=int(steps), per_device_train_batch_size=4, save_strategy="no")
trainer = Trainer(model, arguments, DialogueCollator(processor), with_targets(load_corpus(data), "train"))
trainer.train()
model.trained_on = data
model.save_pretrained(output)  # With the processor and the tables, so `uniconv chat --model` takes it.
