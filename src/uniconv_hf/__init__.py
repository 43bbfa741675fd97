"""A small, fast task-oriented assistant that answers from your tables: UniConv and CSG for Hugging Face."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent, AgentTurn, Conversation
    from uniconv_hf.agent.booking import Booking, BookingRefused, BookingRequest
    from uniconv_hf.database import Database
    from uniconv_hf.errors import UniConvError
    from uniconv_hf.models.config import UniConvConfig
    from uniconv_hf.models.folder import pretrained_path
    from uniconv_hf.models.modeling import UniConvForDialogue
    from uniconv_hf.models.processor import UniConvProcessor
    from uniconv_hf.schema import Schema

__all__ = [
    "Agent",
    "AgentTurn",
    "Booking",
    "BookingRefused",
    "BookingRequest",
    "Conversation",
    "Database",
    "Schema",
    "UniConvConfig",
    "UniConvError",
    "UniConvForDialogue",
    "UniConvProcessor",
    "pretrained_path",
]

# Names load on first use, so that scoring and the database never wait for torch.
_MODULES = {
    "agent.agent": ("Agent", "AgentTurn", "Conversation"),
    "agent.booking": ("Booking", "BookingRefused", "BookingRequest"),
    "database": ("Database",),
    "errors": ("UniConvError",),
    "models.config": ("UniConvConfig",),
    "models.folder": ("pretrained_path",),
    "models.modeling": ("UniConvForDialogue",),
    "models.processor": ("UniConvProcessor",),
    "schema": ("Schema",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
