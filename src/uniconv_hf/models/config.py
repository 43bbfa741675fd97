"""UniConv's config, as `transformers` knows it."""

from typing import ClassVar

from uniconv_hf.models.base import BaseConfig
from uniconv_hf.models.design import Design
from uniconv_hf.models.folder import UNICONV
from uniconv_hf.models.outputs import LOGITS


class UniConvConfig(Design, BaseConfig):
    """docs/model.md describes each field."""

    model_type = UNICONV
    keys_to_ignore_at_inference: ClassVar[list[str]] = [
        *(f"{part}_loss" for part in ("value", "gate", "request", "focus", "act", "reply")),
        *LOGITS,
        "attentions",
        "hidden_states",
    ]
    auto_classes: ClassVar[dict[str, str]] = {
        "AutoConfig": "UniConvConfig",
        "AutoModel": "UniConvForDialogue",
        "AutoProcessor": "UniConvProcessor",
    }
