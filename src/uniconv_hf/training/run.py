"""Sets up a run, new or resumed, and hands it to the loop."""

import atexit
import logging
import math
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import torch
from accelerate import Accelerator, PartialState
from accelerate.state import AcceleratorState
from accelerate.utils import broadcast_object_list, parse_flag_from_env
from filelock import FileLock, Timeout

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.loading import OWN_FORMATS, data_format, load_corpus, with_targets
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.hub import is_hub_id
from uniconv_hf.models.architectures import ARCHITECTURES, CSG, load
from uniconv_hf.tables import Database
from uniconv_hf.training.batches import Batches
from uniconv_hf.training.building import build
from uniconv_hf.training.csg import TurnBatches, build_tracker, validate_tracker
from uniconv_hf.training.loop import Loop
from uniconv_hf.training.own_states import own_states
from uniconv_hf.training.plan import Plan, new_plan, resumed_plan
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.run_folder import RunFolder
from uniconv_hf.training.settings import DEFAULT_PRESET, FINE_TUNE, Settings
from uniconv_hf.training.steps import BatchSource
from uniconv_hf.training.validation import validate

logger = logging.getLogger(__name__)


def train(
    data: str | Path | Corpus,
    output: str | Path,
    preset: str | None = None,
    assignments: Sequence[str] = (),
    init: str | Path | None = None,
    max_minutes: float | None = None,
    resume: bool = False,
    overwrite: bool = False,
    data_config: str | None = None,
) -> Progress:
    """What `uniconv train` does. `output` is then a loadable model."""
    if max_minutes is not None and not 0 < max_minutes < math.inf:
        raise UniConvError(f"--max-minutes cannot be {max_minutes}; give a number above 0.")
    processes = PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU"))
    folder = RunFolder(Path(output).expanduser())
    if resuming := _check_output(folder, resume, overwrite, init):
        plan = resumed_plan(folder.read_plan(), preset, assignments, data_config)
    else:
        is_own = init is not None and not isinstance(data, Corpus) and data_format(data) in OWN_FORMATS
        plan = new_plan(preset, FINE_TUNE if is_own else DEFAULT_PRESET, assignments, init)
        plan.data_config = data_config
    plan.settings = _with_launchers_precision(plan.settings, assignments)
    settings, is_csg = plan.settings, plan.model_type == CSG
    if settings.report_to != "none" and not find_spec(settings.report_to):
        raise UniConvError(f"report_to={settings.report_to} needs that package; pip install {settings.report_to}.")

    with processes.main_process_first():
        corpus, dialogues, validation = _read(data, plan, resuming)
    torch.manual_seed(settings.seed)
    if continues := resuming and folder.has_checkpoint:
        processor = ARCHITECTURES[plan.model_type].processor.from_pretrained(folder.path)
        model = ARCHITECTURES[plan.model_type].model(processor.config)
    elif is_csg:
        model, processor = build_tracker(plan.model, corpus.schema, dialogues, settings, corpus.withheld)
    else:
        start = None if plan.init is None else load(Path(plan.init))
        model, processor = build(plan.model, corpus.schema, dialogues, settings, start, corpus.withheld)
    precision = broadcast_object_list([_precision(settings, processes.device)])[0]
    tracker = None if settings.report_to == "none" else settings.report_to
    AcceleratorState._reset_state()  # As transformers does, or an earlier run in this process would fix the precision.
    accelerator = Accelerator(mixed_precision=precision, log_with=tracker, project_dir=folder.logs.parent)
    database = None if is_csg else Database(corpus.tables, corpus.schema)
    batches: BatchSource = (
        Batches(dialogues, database, processor, settings, own_states(plan, corpus.schema, dialogues, accelerator))
        if database
        else TurnBatches(dialogues, processor, settings)
    )

    with _locked(folder) if accelerator.is_main_process else nullcontext():
        if accelerator.is_main_process:
            logger.info(
                "Training %.1fM parameters on %d dialogues; preset %s, device %s, %d process(es), mixed precision: %s.",
                *(model.num_parameters() / 1e6, len(dialogues), plan.preset),
                *(accelerator.device, accelerator.num_processes, precision),
            )
            if not continues:
                folder.clear()
            folder.write_plan(plan)
            if not continues:
                folder.write_processor(processor, database)
        accelerator.wait_for_everyone()
        accelerator.init_trackers(folder.logs.name)
        check = partial(validate_tracker if is_csg else validate, model, processor, validation, accelerator)
        progress = Loop(model, batches, check, settings, folder, accelerator).run(max_minutes)
    for opened in accelerator.trackers:  # `end_training` would also end the process group, which a later run needs.
        opened.finish()
    accelerator.wait_for_everyone()
    atexit.register(_leave, processes)
    return progress


def _leave(processes: PartialState) -> None:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        processes.destroy_process_group()


def _read(data: str | Path | Corpus, plan: Plan, resuming: bool) -> tuple[Corpus, list[Dialogue], list[Dialogue]]:
    """The corpus, and its training and validation dialogues. Notes in the plan what they are."""
    if not isinstance(data, Corpus):
        logger.info("Reading %s.", data)
    corpus = data if isinstance(data, Corpus) else load_corpus(data, plan.data_config)
    if resuming and plan.data_fingerprint != corpus.fingerprint:
        raise UniConvError(
            f"{corpus.name} is not the data that the run was trained on; give that, or use --init instead."
        )

    def part(split: str, limit: int | None) -> list[Dialogue]:
        return corpus.split(split)[:limit] if plan.model_type == CSG else with_targets(corpus, split, limit)

    dialogues = part("train", plan.settings.train_dialogues)
    if not dialogues:
        raise UniConvError(f"No training dialogue of {corpus.name} has a turn; give data with messages in it.")
    validation = part("validation", plan.settings.validation_dialogues) if corpus.splits.get("validation") else []
    plan.data_fingerprint = corpus.fingerprint
    plan.data_name = str(data) if not isinstance(data, Corpus) and is_hub_id(data) else corpus.name
    plan.dialogues, plan.validation_dialogues = len(dialogues), len(validation)
    return corpus, dialogues, validation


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


@contextmanager
def _locked(folder: RunFolder) -> Iterator[None]:
    try:
        lock = FileLock(folder.lock_file).acquire(blocking=False)
    except Timeout:
        raise UniConvError(f"Another run is writing to {folder.path}; wait for it, or give another folder.") from None
    with lock:
        yield


def _with_launchers_precision(settings: Settings, assignments: Sequence[str]) -> Settings:
    """`accelerate launch` overrules a preset and a resumed run. Only a precision that is `--set` overrules it."""
    launched = os.environ.get("ACCELERATE_MIXED_PRECISION")
    if launched is None or launched == settings.mixed_precision:
        return settings
    is_set = any(assignment.partition("=")[0].strip() == "mixed_precision" for assignment in assignments)
    if is_set and settings.mixed_precision != "auto":
        logger.warning("--set mixed_precision=%s overrules the launcher's %s.", settings.mixed_precision, launched)
        return settings
    if launched not in ("no", "bf16", "fp16"):
        raise UniConvError(f"The launcher's --mixed_precision cannot be {launched}; use no, bf16 or fp16.")
    return settings.model_copy(update={"mixed_precision": launched})


def _precision(settings: Settings, device: torch.device) -> str:
    """`auto` takes bf16 only where it is faster."""
    if settings.mixed_precision != "auto":
        return settings.mixed_precision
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
