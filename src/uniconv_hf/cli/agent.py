"""The agent that `uniconv chat` and `uniconv serve` talk through."""

import asyncio
import inspect
import pkgutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from uniconv_hf.errors import UniConvError

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.agent.booking import Book


def load_agent(
    model: str | None, database: str | None, book: str | None, domains: list[str] | None, confirm: str = "doubtful"
) -> "Agent":
    from uniconv_hf.agent.booking import confirmation

    policy, callback = confirmation(confirm), None if book is None else _callback(book)
    from uniconv_hf.agent.agent import Agent

    agent = Agent.from_pretrained(model, database, callback, domains=domains or None, confirm=policy)
    if not agent.model.config.tracks:
        raise UniConvError(f"{model} is a context-to-text model, which tracks no state; use an end_to_end one.")
    return agent


def _callback(name: str) -> "Book":
    """The module may be in the working directory."""
    module, _, function = name.partition(":")
    if not (module and function):
        raise UniConvError(f"--book {name!r} names no function; write module:function, as in bookings:book.")
    sys.path.insert(0, str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(f"{module.removesuffix('.py')}:{function}")
        inspect.signature(found).bind(None)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise UniConvError(f"--book {name} cannot be used ({error}); name a function that takes a request.") from None
    return (lambda request: asyncio.run(found(request))) if inspect.iscoroutinefunction(found) else found
