"""A run's output folder: the best model at the top, and what resuming needs under `training/`.

Every file is written under another name and then renamed, so a kill leaves the old file or the new one, whole.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.models.base import BaseModel
from uniconv_hf.models.folder import MODEL_FILES, SCHEMA, TABLES
from uniconv_hf.tables import Database
from uniconv_hf.training.card import write_card
from uniconv_hf.training.plan import FORMAT_VERSION, Plan
from uniconv_hf.training.progress import Progress


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._own = path / "training"
        self._plan, self._checkpoint = self._own / "plan.json", self._own / "checkpoint.safetensors"

    @property
    def has_plan(self) -> bool:
        return self._plan.is_file()

    @property
    def has_checkpoint(self) -> bool:
        return self._checkpoint.is_file()

    @property
    def is_unused(self) -> bool:
        """Missing, empty, or left by a run that was killed before it wrote anything."""
        if not self.path.is_dir():
            return not self.path.exists()
        begun = (self._own, self._own / "lock", self._own / "partial", self._own / "partial" / self._plan.name)
        return all(entry in begun for entry in self.path.rglob("*"))

    @property
    def lock_file(self) -> Path:
        return self._own / "lock"

    @property
    def logs(self) -> Path:
        return self._own / "logs"

    def read_plan(self) -> Plan:
        try:
            raw = json.loads(self._plan.read_bytes())
            if raw["format_version"] > FORMAT_VERSION:
                raise UniConvError(f"{self._plan} has format_version {raw['format_version']}; upgrade uniconv-hf.")
            return Plan.model_validate(raw)
        except ValidationError as error:
            raise UniConvError(f"{self._plan}: {first_problem(error)}") from None
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise UniConvError(f"{self._plan} is damaged ({error}); {self._way_on()}.") from None

    def write_plan(self, plan: Plan) -> None:
        with self._replacing(self._own) as partial:
            (partial / self._plan.name).write_text(plan.model_dump_json(indent=2) + "\n", encoding="utf-8")

    def clear(self) -> None:
        """Removes an earlier run's files, and no others."""
        own = [file for pattern in MODEL_FILES for file in self.path.glob(pattern)]
        for file in (*own, self._checkpoint, self._own / "history.json"):
            file.unlink(missing_ok=True)
        for folder in (self.path / TABLES, self.logs):
            shutil.rmtree(folder, ignore_errors=True)

    def write_processor(self, processor: Any, database: Database | None) -> None:
        if database is not None:
            with self._replacing(self.path / TABLES) as partial:
                database.save(partial)
        with self._replacing(self.path) as partial:
            processor.save_pretrained(partial)
            if database is not None:
                database.schema.save(partial / SCHEMA)

    def write_card(self, model: BaseModel, progress: Progress) -> None:
        with self._replacing(self.path) as partial:
            write_card(partial, self.read_plan(), progress, list(model.schema.domains))

    def write_model(self, model: BaseModel) -> None:
        with self._replacing(self.path, "model.safetensors") as partial:
            model.save_pretrained(partial)

    def write_checkpoint(self, model: BaseModel, optimizer: torch.optim.Optimizer, progress: Progress) -> None:
        # Copies, as cuDNN keeps a GRU's weights in one buffer, which safetensors refuses.
        tensors = {f"model/{name}": weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
        for name, parameter in model.named_parameters():
            tensors |= {f"{part}/{name}": value for part, value in optimizer.state.get(parameter, {}).items()}
        metadata = {"format_version": str(FORMAT_VERSION), "progress": progress.model_dump_json()}
        with self._replacing(self._own, self._checkpoint.name) as partial:
            save_file(tensors, partial / self._checkpoint.name, metadata)
            (partial / "history.json").write_text(json.dumps(progress.history, indent=1) + "\n", encoding="utf-8")

    def read_progress(self) -> Progress:
        with self._opened("cpu") as file:
            return Progress.model_validate_json(file.metadata()["progress"])

    def read_checkpoint(self, model: BaseModel, optimizer: torch.optim.Optimizer) -> Progress:
        parts: dict[str, dict[str, torch.Tensor]] = {}
        with self._opened(str(model.device)) as file:
            for key in file.keys():  # noqa: SIM118 (the file is not a dict)
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        model.load_state_dict(parts.pop("model"))
        for name, parameter in model.named_parameters():
            optimizer.state[parameter] = {part: values[name] for part, values in parts.items() if name in values}
        return self.read_progress()

    @contextmanager
    def _opened(self, device: str) -> Iterator[Any]:
        try:
            with safe_open(self._checkpoint, "pt", device=device) as file:
                yield file
        except SafetensorError as error:
            raise UniConvError(f"{self._checkpoint} is damaged ({error}); {self._way_on()}.") from None

    def _way_on(self) -> str:
        try:
            with safe_open(self.path / "model.safetensors", "pt"):
                return f"start anew with --init {self.path} and another --output"
        except (OSError, SafetensorError):
            return "start anew with --overwrite"

    @contextmanager
    def _replacing(self, target: Path, name: str = "") -> Iterator[Path]:
        """A scratch folder, whose files then replace those of `target`. `name` is the chief one."""
        partial = self._own / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        try:
            partial.mkdir(parents=True)
            yield partial
            target.mkdir(exist_ok=True)
            for file in sorted(partial.iterdir()):
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
                file.replace(target / file.name)
        except (OSError, SafetensorError) as error:
            shutil.rmtree(partial, ignore_errors=True)
            raise UniConvError(f"Cannot write {target / name} ({error}); make room, and go on with --resume.") from None
        partial.rmdir()
