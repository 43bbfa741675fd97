"""Each of the CSG paper's 18 trackers is a value of this config. The defaults are its TRADE, without CSG."""

from dataclasses import field
from typing import Any, ClassVar

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseConfig
from uniconv_hf.schema import NAMED_KINDS, Schema, multiwoz_schema

_CHOICES = {
    "value_head": ("span", "pointer", "pgn"),
    "csg_scheme": ("none", "enc", "sum", "cat", "pws"),
    "gate": ("three_way", "sigmoid"),
}


class CSGConfig(BaseConfig):
    """docs/csg.md describes each field."""

    model_type = "uniconv_csg"
    auto_classes: ClassVar[dict[str, str]] = {
        "AutoConfig": "CSGConfig",
        "AutoModel": "CSGForStateTracking",
        "AutoProcessor": "CSGProcessor",
    }

    schema: dict[str, Any] = field(default_factory=lambda: multiwoz_schema().model_dump(exclude_defaults=True))
    vocab_size: int = 4096
    pad_token_id: int = 0

    domain: str | None = None
    hidden_size: int = 400
    dropout: float = 0.2
    value_head: str = "pgn"
    csg_scheme: str = "none"
    gate: str = "three_way"
    teacher_forcing: float = 0.5
    max_value_length: int = 10
    max_history_words: int = 1024

    def check(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UniConvError(f"{name} cannot be {getattr(self, name)!r}; use one of {', '.join(choices)}.")
        for name in ("hidden_size", "max_value_length", "max_history_words"):
            if getattr(self, name) < 1:
                raise UniConvError(f"{name} cannot be {getattr(self, name)}; use 1 or more.")
        if self.csg_scheme == "pws" and self.value_head != "pgn":
            raise UniConvError(f"csg_scheme 'pws' needs value_head 'pgn', not {self.value_head!r}.")
        if not (0 <= self.dropout < 1 and 0 <= self.teacher_forcing <= 1):
            raise UniConvError("dropout and teacher_forcing are shares; use values from 0 to 1.")

    def read_schema(self) -> Schema:
        """The schema's slots for names and places alone, in one fixed order. In MultiWOZ they are the paper's seven."""
        whole = Schema.model_validate(self.schema)
        pairs = sorted(pair for pair in whole.tracked_pairs if whole.slot(*pair).kind in NAMED_KINDS)
        if not pairs:
            raise UniConvError("The schema has no slot of the kind name or place, which is all that this model tracks.")
        if self.domain not in (None, *dict(pairs)):
            raise UniConvError(f"domain cannot be {self.domain!r}; use null, or one of {', '.join(dict(pairs))}.")
        domains: dict[str, Any] = {}
        for domain, slot in pairs:
            if self.domain in (None, domain):
                domains.setdefault(domain, {"slots": {}})["slots"][slot] = whole.slot(domain, slot)
        return Schema(domains=domains, variants=whole.variants)
