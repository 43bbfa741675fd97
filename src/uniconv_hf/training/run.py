"""Sets up a run, new or resumed, and hands it to the loop."""

import logging
import math
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import broadcast_object_list, parse_flag_from_env
from filelock import FileLock, Timeout

from uniconv_hf.data.loading import load_corpus, with_targets
from uniconv_hf.database import Database
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.folder import model_folder
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.training.batches import Batches
from uniconv_hf.training.building import build
from uniconv_hf.training.loop import Loop
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.run_folder import Plan, RunFolder
from uniconv_hf.training.settings import DEFAULT_PRESET, Settings, model_fields, parse_assignments, read_preset

logger = logging.getLogger(__name__)

_FREE_ON_RESUME = {"epochs", "max_steps", "validate_steps", "checkpoint_steps", "mixed_precision"}


def train(
    data: str | Path,
    output: str | Path,
    preset: str | None = None,
    assignments: Sequence[str] = (),
    init: str | Path | None = None,
    max_minutes: float | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Progress:
    """What `uniconv train` does. `output` is then a loadable model."""
    if max_minutes is not None and not 0 < max_minutes < math.inf:
        raise UniConvError(f"--max-minutes cannot be {max_minutes}; give a number above 0.")
    processes = PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU"))
    folder = RunFolder(Path(output).expanduser())
    resuming = _check_output(folder, resume, overwrite, init)
    plan = _resumed_plan(folder.read_plan(), preset, assignments) if resuming else _new_plan(preset, assignments, init)
    settings = plan.settings

    logger.info("Reading %s.", data)
    corpus = load_corpus(data)
    if resuming and plan.data_fingerprint != corpus.fingerprint:
        raise UniConvError(f"{data} is not the data that {output} was trained on; give that, or use --init instead.")
    plan.data_fingerprint = corpus.fingerprint
    with processes.main_process_first():
        dialogues = with_targets(corpus, "train", settings.train_dialogues)
        has_validation = bool(corpus.splits.get("validation"))
        validation = with_targets(corpus, "validation", settings.validation_dialogues) if has_validation else []
    database = Database(corpus.tables, corpus.schema)

    torch.manual_seed(settings.seed)
    continues = resuming and folder.has_checkpoint
    if continues:
        processor = UniConvProcessor.from_pretrained(folder.path)
        model = UniConvForDialogue(processor.config)
    else:
        model, processor = build(plan.model, corpus.schema, dialogues, settings, _load(plan.init))
    precision = broadcast_object_list([_precision(settings, processes.device)])[0]
    accelerator = Accelerator(mixed_precision=precision)
    logger.info(
        "Training %.1fM parameters on %d dialogues; device %s, %d process(es), mixed precision: %s.",
        *(model.num_parameters() / 1e6, len(dialogues), accelerator.device, accelerator.num_processes, precision),
    )

    with _locked(folder) if accelerator.is_main_process else nullcontext():
        if accelerator.is_main_process:
            if not continues:
                folder.clear()
            folder.write_plan(plan)
            if not continues:
                folder.write_processor(processor, database)
        accelerator.wait_for_everyone()
        batches = Batches(dialogues, database, processor, settings)
        progress = Loop(model, processor, batches, validation, settings, folder, accelerator).run(max_minutes)
    accelerator.end_training()
    return progress


def _check_output(folder: RunFolder, resume: bool, overwrite: bool, init: str | Path | None) -> bool:
    """Whether there is a run to resume."""
    if resume and overwrite:
        raise UniConvError("--resume and --overwrite contradict each other; give one.")
    if folder.is_unused:
        if resume:
            logger.warning("%s holds no run to resume, so this one starts from the beginning.", folder.path)
        return False
    if not folder.has_plan:
        raise UniConvError(f"{folder.path} exists and holds no training run; give --output a new or empty folder.")
    if not (resume or overwrite):
        raise UniConvError(f"{folder.path} holds a training run; add --resume or --overwrite, or give another folder.")
    if resume and not folder.has_checkpoint and (folder.path / "model.safetensors").exists():
        raise UniConvError(
            f"{folder.path} has a model but no checkpoint; go on from it with --init and a new --output."
        )
    if overwrite and init is not None and Path(init).resolve() == folder.path.resolve():
        raise UniConvError(f"--overwrite would erase {init}, which --init starts from; give another --output.")
    return resume


def _new_plan(preset: str | None, assignments: Sequence[str], init: str | Path | None) -> Plan:
    """With `init` and no preset, the model keeps its design. With both, the preset's fields change it."""
    chosen = read_preset(preset or DEFAULT_PRESET)
    model, training = parse_assignments(assignments)
    fields = chosen["model"]
    if init is not None:
        init = model_folder(init, "config.json").resolve()
        config = UniConvConfig.from_pretrained(init)
        fields = {name: getattr(config, name) for name in model_fields()} | (fields if preset else {})
    UniConvConfig(**fields | model)  # Refuses a bad combination before the data is read.
    return Plan(
        preset=preset or DEFAULT_PRESET,
        init=None if init is None else str(init),
        data_fingerprint="",
        model=fields | model,
        settings=Settings(**chosen["training"] | training),
    )


def _resumed_plan(plan: Plan, preset: str | None, assignments: Sequence[str]) -> Plan:
    model, training = parse_assignments(assignments)
    stored = UniConvConfig(**plan.model).to_dict() | plan.settings.model_dump() | {"preset": plan.preset}
    for key, value in (model | training | {"preset": preset or plan.preset}).items():
        if value != stored[key] and key not in _FREE_ON_RESUME:
            raise UniConvError(f"The run has {key}={stored[key]}, not {value}; keep it, or start anew with --init.")
    return plan.model_copy(update={"settings": plan.settings.model_copy(update=training)})


def _load(name: str | None) -> tuple[UniConvForDialogue, UniConvProcessor] | None:
    if name is None:
        return None
    folder = model_folder(name, "model.safetensors")
    return UniConvForDialogue.from_pretrained(folder), UniConvProcessor.from_pretrained(folder)


@contextmanager
def _locked(folder: RunFolder) -> Iterator[None]:
    try:
        lock = FileLock(folder.lock_file).acquire(blocking=False)
    except Timeout:
        raise UniConvError(f"Another run is writing to {folder.path}; wait for it, or give another folder.") from None
    with lock:
        yield


def _precision(settings: Settings, device: torch.device) -> str:
    """`auto` follows `accelerate launch` if that chose one, and otherwise takes bf16 only where it is faster."""
    if settings.mixed_precision != "auto":
        return settings.mixed_precision
    if (launched := os.environ.get("ACCELERATE_MIXED_PRECISION", "no")) != "no":
        return launched
    if device.type != "cpu":
        return "bf16" if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False) else "no"
    return "bf16" if _product_seconds(torch.bfloat16) < 0.75 * _product_seconds(torch.float32) else "no"


def _product_seconds(dtype: torch.dtype) -> float:
    matrix, times = torch.ones(512, 512, dtype=dtype), []
    for _ in range(12):
        start = time.perf_counter()
        torch.mm(matrix, matrix)
        times.append(time.perf_counter() - start)
    return min(times)
