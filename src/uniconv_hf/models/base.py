"""How this package's configs, models and processors are loaded, saved and pushed. A saved model is a whole one."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from huggingface_hub import ModelCard, ModelCardData
from safetensors import SafetensorError
from safetensors.torch import load_file
from transformers import GenerationConfig, PretrainedConfig, PreTrainedModel
from transformers.utils import GENERATION_CONFIG_NAME

from uniconv_hf.errors import UniConvError
from uniconv_hf.hub import is_hub_id
from uniconv_hf.models import folder as files
from uniconv_hf.models.folder import FORMAT_VERSION
from uniconv_hf.schema import Schema

_LASTING_SECTIONS = ("Usage\n", "Licences\n", "Limits\n", "Citation\n")
_PUSH_OPTIONS = (
    "with_tables",
    "private",
    "token",
    "revision",
    "create_pr",
    "commit_message",
    "commit_description",
    "tags",
)


class BaseConfig(PretrainedConfig):
    auto_classes: ClassVar[dict[str, str]] = {}
    """The package's class for each of `transformers`' Auto classes."""

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        files.check_version(self.format_version)
        self.check()

    def check(self) -> None:
        raise NotImplementedError

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        cls.check_type(config_dict.get("model_type"))
        return super().from_dict(config_dict, **kwargs)

    @classmethod
    def check_type(cls, found: str | None) -> None:
        files.check_type(found, cls.model_type)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        """Adds the file that `trust_remote_code=True` runs, which only imports from the installed package."""
        module, names = Path(files.REMOTE_CODE).stem, sorted(self.auto_classes.values())
        self.auto_map = {auto: f"{module}.{name}" for auto, name in self.auto_classes.items()}
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        (Path(save_directory) / files.REMOTE_CODE).write_text(
            '"""Lets `trust_remote_code=True` load this folder. It needs the package uniconv-hf."""\n\n'
            f"from uniconv_hf import {', '.join(names)}  # noqa: F401\n"
        )
        super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing: `transformers` would copy this module into every folder that is saved afterwards."""


class BaseModel(PreTrainedModel):
    config_class: type[BaseConfig]
    accepts_loss_kwargs = False
    schema: Schema
    source_folder: Path | None = None
    """Where it was loaded from, which also has its processor and its tables."""
    trained_on: str | None = None
    """The data that it has been trained on outside `uniconv train`, for its card."""

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Self:
        """As in `transformers`, but a damaged folder is an error, never a model with random weights."""
        name, wants_report = pretrained_model_name_or_path, kwargs.pop("output_loading_info", False)
        folder = files.model_folder(name, "config.json", "model*.safetensors", **files.hub_options(kwargs))
        cls.config_class.check_type(files.model_type(folder))
        kwargs |= {"output_loading_info": True, "ignore_mismatched_sizes": True, "subfolder": "", "revision": "main"}
        try:
            loaded: Any = super().from_pretrained(folder, *args, **kwargs)
        except SafetensorError as error:
            raise UniConvError(f"The weights of {name} are damaged ({error}); copy the model again.") from None
        model, report = loaded
        if unfit := [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]:
            raise UniConvError(f"The weights of {name} lack {min(unfit)}; they do not fit its config.")
        model.source_folder = folder.absolute()
        if (folder / GENERATION_CONFIG_NAME).is_file():
            model.generation_config = GenerationConfig.from_pretrained(folder)
        model.name_or_path = model.config.name_or_path = str(name)
        return loaded if wants_report else model

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | Path, *args: Any, push_to_hub: bool = False, processor: Any = None, **kwargs: Any
    ) -> None:
        """`push_to_hub` uploads the whole model, where `transformers` would send only the files that it wrote.

        `Trainer`, which alone always passes `state_dict`, may upload all that it saves. So it gets only public tables.
        """
        repo_id = kwargs.pop("repo_id", None) or Path(save_directory).resolve().name
        push_options = {name: kwargs.pop(name) for name in _PUSH_OPTIONS if name in kwargs}
        with_tables = push_options.get("with_tables") or "state_dict" not in kwargs
        # A copy of each, as cuDNN keeps a GRU's weights in one buffer, which safetensors would take for tied ones.
        is_checkpoint = re.fullmatch(r"checkpoint-\d+", Path(save_directory).name)  # `Trainer` resumes from these.
        dtype = (
            torch.float16 if getattr(self.config, "storage_dtype", None) == "float16" and not is_checkpoint else None
        )
        kwargs["state_dict"] = {
            name: weight.to("cpu", dtype if weight.is_floating_point() else None, copy=True)
            for name, weight in (kwargs.get("state_dict") or self.state_dict()).items()
        }
        self._copy_companions(Path(save_directory), with_tables)
        super().save_pretrained(save_directory, *args, **kwargs)
        options, file = getattr(self, "generation_config", None), Path(save_directory) / GENERATION_CONFIG_NAME
        if options and (options != GenerationConfig() or file.exists()):
            options.to_json_file(file)
        if processor is not None:
            processor.save_pretrained(save_directory)
        self._write_card(Path(save_directory))
        if push_to_hub and self.should_save_on_this_rank(kwargs.get("is_main_process", args[0] if args else True)):
            self._upload(Path(save_directory), repo_id, **push_options)

    def push_to_hub(
        self, repo_id: str, *, processor: Any = None, max_shard_size: int | str | None = None, **options: Any
    ) -> str:
        """Uploads the model with its processor and card. `options` are `with_tables`, `private` and the like."""
        sharding: dict[str, Any] = {} if max_shard_size is None else {"max_shard_size": max_shard_size}
        with tempfile.TemporaryDirectory() as scratch:
            self.save_pretrained(scratch, processor=processor, **sharding)
            return self._upload(Path(scratch), repo_id, **options)

    def _upload(self, folder: Path, repo_id: str, tags: str | Sequence[str] | None = None, **options: Any) -> str:
        from uniconv_hf.uploading import upload  # It loads the tables' engine, which a model does not need.

        if not (folder / "processor_config.json").exists():
            raise UniConvError("This model was not loaded from a whole folder; pass its processor= as well.")
        if added := [*(self.model_tags or ()), *([tags] if isinstance(tags, str) else tags or ())]:
            card = ModelCard.load(folder / files.CARD) if (folder / files.CARD).is_file() else _new_card("")
            card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or ()), *added]))
            card.save(folder / files.CARD)
        return upload(folder, repo_id, **options)

    @classmethod
    def can_generate(cls) -> bool:
        """To `transformers` this means its own `generate()`, which these models lack."""
        return False

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing: the config writes the file for `trust_remote_code=True`."""

    def _replicate_for_data_parallel(self) -> Self:
        raise UniConvError(
            "DataParallel cannot split this model's batches; use `accelerate launch`, or set CUDA_VISIBLE_DEVICES=0."
        )

    def _maps(self, wanted: bool | None) -> dict[str, torch.Tensor] | None:
        """An empty mapping to collect attention maps in, if the call or else the config asks for them."""
        return {} if (self.config.output_attentions if wanted is None else wanted) else None

    def _copy_companions(self, target: Path, with_tables: bool) -> None:
        source = self.source_folder
        if source is None or (target.exists() and target.resolve() == source.resolve()):
            return
        tables = [] if (target / files.TABLES).exists() else sorted(source.glob(f"{files.TABLES}/*"))
        if tables and not with_tables:
            from uniconv_hf.uploading import folder_may_go_up

            tables = tables if folder_may_go_up(source / files.TABLES) else []
        for file in (*(source / name for name in (*files.PROCESSOR_FILES, files.SCHEMA, *files.READER_FILES)), *tables):
            if file.is_file():
                (target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target / file.relative_to(source))

    def _write_card(self, target: Path) -> None:
        """The source's run and scores hold only for the very same weights. Its usage, licences and limits last."""
        source = self.source_folder
        if source is None or (target / files.CARD).exists():
            return
        if (source / files.CARD).is_file() and _have_same_weights(source, target):
            for name in (name for name in (files.CARD, files.CURVES) if (source / name).is_file()):
                shutil.copyfile(source / name, target / name)
        else:
            text = (
                f"A `{type(self).__name__}` for the package uniconv-hf, changed from another model outside "
                "`uniconv train`. These weights have not been evaluated, and any further data's terms bind them too.\n"
            )
            if data := self.trained_on:  # A card names no local path.
                text += f"\nIt was trained further on `{data if is_hub_id(data) else Path(data).name}`.\n"
            card = (source / files.CARD).read_text(encoding="utf-8") if (source / files.CARD).is_file() else ""
            text += "".join(f"\n## {part}" for part in card.split("\n## ")[1:] if part.startswith(_LASTING_SECTIONS))
            _new_card(text).save(target / files.CARD)


def _new_card(text: str) -> ModelCard:
    header = ModelCardData(library_name="transformers", tags=["uniconv", "task-oriented-dialogue"]).to_yaml()
    return ModelCard(f"---\n{header}\n---\n\n{text}")


def _have_same_weights(first: Path, second: Path) -> bool:
    """The tensors are compared, as either folder may hold them in shards."""
    old, new = (
        {name: weight for file in folder.glob("model*.safetensors") for name, weight in load_file(file).items()}
        for folder in (first, second)
    )
    return old.keys() == new.keys() and all(old[name].equal(new[name]) for name in old)


class BaseProcessor:
    def save_pretrained(self, save_directory: str | Path) -> None:
        raise NotImplementedError

    def push_to_hub(self, repo_id: str, **options: Any) -> str:
        """Uploads the vocabularies, and leaves the repository's other files as they are."""
        from uniconv_hf.uploading import upload

        with tempfile.TemporaryDirectory() as scratch:
            self.save_pretrained(scratch)
            only: dict[str, Any] = {"allow_patterns": list(files.PROCESSOR_FILES), "delete_patterns": None}
            return upload(Path(scratch), repo_id, **only | options)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """`AutoProcessor` calls this. The config writes the file for `trust_remote_code=True`."""

    @staticmethod
    def _check_tensor_type(return_tensors: str | None) -> None:
        if return_tensors not in (None, "pt"):
            raise UniConvError(f"return_tensors cannot be {return_tensors!r}; this processor gives only 'pt'.")
