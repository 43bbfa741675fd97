"""What waits in the dispatcher's queue, and what a client hears when it fails."""

import logging
import sqlite3
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from uniconv_hf.agent.moves import Move
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import StorageError

logger = logging.getLogger(__name__)

MAX_SENDER_CHARACTERS = 256
RESTART = ("/restart", "/reset")
STORAGE_ERRORS = (sqlite3.Error, StorageError)


class Overloaded(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(eq=False)
class Job:
    sender: str
    message: str = ""
    metadata: Any = None
    message_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    moves: Sequence[Move] | None = None
    after: int | None = None
    chore: Callable[[], Any] | None = None
    """Is done in the place of a turn."""
    future: Future[Any] = field(default_factory=Future)
    arrived: float = field(default_factory=time.monotonic)
    not_before: float = 0.0
    """When to try again for a conversation that another server is answering."""


def told(error: Exception) -> Exception:
    """What the client is to hear of it."""
    if isinstance(error, STORAGE_ERRORS):
        logger.error("The store failed: %s", error)
        return Overloaded(503, "The conversation could not be stored, so nothing was done; try again in a moment.")
    if isinstance(error, UniConvError | Overloaded):
        return error
    logger.error("A turn failed.", exc_info=error)
    return Overloaded(500, "The turn failed; try again.")
