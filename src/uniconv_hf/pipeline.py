"""The `task-oriented-dialogue` pipeline, and the package's place among the Auto classes of `transformers`."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booking import Book, Confirmation
from uniconv_hf.agent.conversation import Conversation
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.architectures import ARCHITECTURES
from uniconv_hf.models.folder import pretrained_path
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.search import generation_options
from uniconv_hf.models.transcript import Messages, exchanges_of
from uniconv_hf.tables import Database

TASK = "task-oriented-dialogue"
BATCH_SIZE = 32


class DialoguePipeline(Pipeline):
    """Answers a conversation's last message, after replaying the earlier ones with no side effect."""

    _load_processor = _load_tokenizer = _load_feature_extractor = False  # type: ignore[assignment]
    _load_image_processor = _load_video_processor = False  # type: ignore[assignment]

    def __init__(
        self,
        model: UniConvForDialogue,
        processor: UniConvProcessor | None = None,
        database: Database | str | Path | None = None,
        book: Book | None = None,
        confirm: Confirmation = "doubtful",
        **options: Any,
    ) -> None:
        own = {
            name: options.pop(name)
            for name in ("today", "now", "cancel", "ledger", "free", "handoff", "contact", "wording")
            if name in options
        }
        for name in ("local_files_only", "trust_remote_code"):  # `pipeline()` has used these already.
            options.pop(name, None)
        super().__init__(model, **options)
        self.agent = Agent.from_model(model, processor, database, book, confirm=confirm, **own)

    def __call__(self, messages: Any, batch_size: int | None = None, **options: Any) -> Any:  # type: ignore[override]
        """`messages` is a list of `{"role", "content"}`, or one message's text; or a list of either."""
        listed = [messages] if isinstance(messages, str | Mapping) else list(messages)
        single = isinstance(messages, str) or not listed or isinstance(listed[0], Mapping)
        conversations: list[Any] = [messages if isinstance(messages, str) else listed] if single else listed
        size, options = batch_size or self._batch_size or BATCH_SIZE, self._forward_params | options
        options = {"output_attentions": self.model.config.output_attentions} | generation_options(**options)
        turns = []
        for first in range(0, len(conversations), size):
            replayed = [self.preprocess(conversation) for conversation in conversations[first : first + size]]
            turns += self.postprocess(self._forward(replayed, **options))
        return turns[0] if single else turns

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, input_: str | Messages, **options: Any) -> Any:
        exchanges = exchanges_of([{"role": "user", "content": input_}] if isinstance(input_, str) else input_)
        # The same messages get the same id, so a repeated call asks for a booking under the same idempotency key.
        chat = self.agent.conversation(id=hashlib.sha256(json.dumps(exchanges).encode()).hexdigest()[:32])
        for (_, user), (reply, _) in pairwise(exchanges):
            chat.observe(user, reply)
        return chat, exchanges[-1][1]

    def _forward(self, input_tensors: Sequence[tuple[Conversation, str]], **options: Any) -> Any:  # type: ignore[override]
        return self.agent.say([chat for chat, _ in input_tensors], [text for _, text in input_tensors], **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> list[dict[str, Any]]:
        return [asdict(turn) for turn in model_outputs]

    def save_pretrained(self, save_directory: Any, **options: Any) -> None:
        if options.pop("push_to_hub", False):
            raise UniConvError("Save first, then upload the folder with `uniconv push`.")
        self.agent.save_pretrained(save_directory)


def register() -> None:
    for model_type, (config, model, processor) in ARCHITECTURES.items():
        AutoConfig.register(model_type, config, exist_ok=True)
        AutoModel.register(config, model, exist_ok=True)
        AutoProcessor.register(config, processor, exist_ok=True)
    default = {"model": (str(pretrained_path()), "main")}
    PIPELINE_REGISTRY.register_pipeline(TASK, DialoguePipeline, UniConvForDialogue, default, "text")
