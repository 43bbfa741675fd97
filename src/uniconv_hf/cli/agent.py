"""The agent that `uniconv chat`, `serve`, `mcp` and `test` talk through."""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from uniconv_hf.errors import UniConvError

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent


def load_agent(
    model: str | None,
    database: str | None,
    book: str | None,
    domains: list[str] | None,
    confirm: str = "doubtful",
    cancel: str | None = None,
    handoff: str | None = None,
    contact: list[str] | None = None,
    ledger: str | Path | None = None,
    runtime: str = "auto",
    schema: Path | None = None,
    wording: Path | None = None,
) -> "Agent":
    from uniconv_hf.agent.booking import confirmation, contact_fields
    from uniconv_hf.diary.ledger import Ledger
    from uniconv_hf.respond.phrasebook import read_phrasebook

    if ledger and (book or cancel):
        raise UniConvError("--ledger books and cancels by itself; leave it out, or leave out --book and --cancel.")
    if cancel and not book:
        raise UniConvError("--cancel needs --book: the demo's bookings are not yours to cancel.")
    if schema and not database:
        raise UniConvError("--schema describes your tables; give them as --database.")
    names = {"book": book, "cancel": cancel, "handoff": handoff}
    options: dict[str, Any] = {"confirm": confirmation(confirm), "contact": contact_fields(contact)}
    options |= {option: _callback(option, name) for option, name in names.items() if name is not None}
    options["wording"] = read_phrasebook(wording)
    if ledger:
        opened = Ledger(ledger)
        options |= {"book": opened.book, "cancel": opened.cancel}
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.models.folder import pretrained_path
    from uniconv_hf.runtime.loading import load_network
    from uniconv_hf.tables import Database

    network = load_network(pretrained_path() if model is None else model, runtime)
    if not network.design.tracks:
        raise UniConvError(f"{model} is a context-to-text model, which tracks no state; use an end_to_end one.")
    tables = None if database is None else Database.open(database, trained=network.inputs.schema, schema_file=schema)
    return Agent.from_model(network, None, tables, domains=domains or None, **options)


def _callback(option: str, name: str) -> Callable[[Any], Any]:
    """The module may be in the working directory."""
    module, _, function = name.partition(":")
    if not (module and function):
        raise UniConvError(f"--{option} {name!r} names no function; write module:function, as in bookings:{option}.")
    sys.path.insert(0, str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(f"{module.removesuffix('.py')}:{function}")
        inspect.signature(found).bind(None)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise UniConvError(
            f"--{option} {name} cannot be used ({error}); name a function that takes a request."
        ) from None
    return found
