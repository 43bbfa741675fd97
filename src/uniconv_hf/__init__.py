"""A small, fast task-oriented assistant that answers from your tables: UniConv and CSG for Hugging Face."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from uniconv_hf.registration import register_with_transformers

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.agent.booking import Booking, BookingRefused, BookingRequest, CancelRequest, HandoffRequest
    from uniconv_hf.agent.conversation import Conversation
    from uniconv_hf.agent.turn import AgentTurn
    from uniconv_hf.diary.ledger import Ledger
    from uniconv_hf.errors import UniConvError
    from uniconv_hf.models.config import UniConvConfig
    from uniconv_hf.models.csg.config import CSGConfig
    from uniconv_hf.models.csg.modeling import CSGForStateTracking
    from uniconv_hf.models.csg.processor import CSGProcessor
    from uniconv_hf.models.folder import pretrained_path
    from uniconv_hf.models.modeling import UniConvForDialogue
    from uniconv_hf.models.processor import UniConvProcessor
    from uniconv_hf.query.tree import Answer, Condition, Order, Query
    from uniconv_hf.schema import Schema
    from uniconv_hf.tables import Database

__all__ = [
    "Agent",
    "AgentTurn",
    "Answer",
    "Booking",
    "BookingRefused",
    "BookingRequest",
    "CSGConfig",
    "CSGForStateTracking",
    "CSGProcessor",
    "CancelRequest",
    "Condition",
    "Conversation",
    "Database",
    "HandoffRequest",
    "Ledger",
    "Order",
    "Query",
    "Schema",
    "UniConvConfig",
    "UniConvError",
    "UniConvForDialogue",
    "UniConvProcessor",
    "pretrained_path",
]

_MODULES = {
    "agent.agent": ("Agent",),
    "agent.conversation": ("Conversation",),
    "agent.turn": ("AgentTurn",),
    "agent.booking": ("Booking", "BookingRefused", "BookingRequest", "CancelRequest", "HandoffRequest"),
    "tables": ("Database",),
    "errors": ("UniConvError",),
    "diary.ledger": ("Ledger",),
    "models.config": ("UniConvConfig",),
    "models.csg.config": ("CSGConfig",),
    "models.csg.modeling": ("CSGForStateTracking",),
    "models.csg.processor": ("CSGProcessor",),
    "models.folder": ("pretrained_path",),
    "models.modeling": ("UniConvForDialogue",),
    "models.processor": ("UniConvProcessor",),
    "query.tree": ("Answer", "Condition", "Order", "Query"),
    "schema": ("Schema",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


# ONNX Runtime reads this when it is imported, and every module of the package is imported after this one.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
register_with_transformers()
