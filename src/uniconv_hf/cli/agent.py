"""The agent that `uniconv chat`, `serve`, `mcp` and `test` talk through."""

import inspect
import logging
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from uniconv_hf.errors import UniConvError

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent

logger = logging.getLogger(__name__)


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
    audience: str = "owner",
) -> "Agent":
    from uniconv_hf.agent.booking import confirmation, contact_fields
    from uniconv_hf.diary.ledger import Ledger
    from uniconv_hf.respond.phrasebook import read_phrasebook
    from uniconv_hf.tables.audience import audience_of

    if ledger and (book or cancel):
        raise UniConvError("--ledger books and cancels by itself; leave it out, or leave out --book and --cancel.")
    if cancel and not book:
        raise UniConvError("--cancel needs --book: the demo's bookings are not yours to cancel.")
    if schema and not database:
        raise UniConvError("--schema describes your tables; give them as --database.")
    names = {"book": book, "cancel": cancel, "handoff": handoff}
    options: dict[str, Any] = {"confirm": confirmation(confirm), "contact": contact_fields(contact)}
    options |= {option: _callback(option, name) for option, name in names.items() if name is not None}
    options |= {"wording": read_phrasebook(wording), "audience": audience_of(audience)}
    if ledger:
        options["ledger"] = Ledger(ledger)
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.models.folder import pretrained_path
    from uniconv_hf.runtime.loading import load_network
    from uniconv_hf.tables import Database

    network = load_network(pretrained_path() if model is None else model, runtime)
    if not network.design.tracks:
        raise UniConvError(f"{model} is a context-to-text model, which tracks no state; use an end_to_end one.")
    trained = network.inputs.schema
    tables = (
        None if database is None else Database.open(database, trained=trained, schema_file=schema, audience=audience)
    )
    return Agent.from_model(network, None, tables, domains=domains or None, **options)


def report(agent: "Agent", lists_tables: bool = False) -> None:
    """Says what was withheld, why and how to publish it. A server first `lists_tables` that its audience gets."""
    from uniconv_hf.tables.audience import Reason

    database, heading = agent.database, "Public" if agent.audience == "public" else "For the owner, so not for visitors"
    for domain in (domain for domain in database.domains if lists_tables):
        columns = [slot for slot in database.schema.domains[domain].slots if database.has_cells(domain, slot)]
        logger.info("%s: %s (%d rows) with %s.", heading, domain, database.count(domain, {}), ", ".join(columns))
    for withheld in database.withheld:
        if lists_tables or withheld.reason != Reason.SCHEMA:
            logger.info("%s", withheld)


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
