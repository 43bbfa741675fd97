"""`uniconv chat`"""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from uniconv_hf.cli.agent import load_agent, report
from uniconv_hf.cli.options import (
    Audience,
    Book,
    Cancel,
    Confirm,
    Contact,
    Domains,
    Handoff,
    Json,
    LedgerFile,
    Model,
    Runtime,
    SchemaFile,
    Tables,
    Wording,
)
from uniconv_hf.errors import UniConvError
from uniconv_hf.query.english import English
from uniconv_hf.query.operators import in_signs
from uniconv_hf.query.tree import Query, state_operator

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.agent.conversation import Conversation
    from uniconv_hf.agent.turn import AgentTurn
    from uniconv_hf.schema import Schema

_NAMES_SHOWN = 4


def chat(
    model: Model = None,
    database: Tables = None,
    book: Book = None,
    domains: Domains = None,
    as_json: Json = False,
    confirm: Confirm = "doubtful",
    cancel: Cancel = None,
    handoff: Handoff = None,
    contact: Contact = None,
    ledger: LedgerFile = None,
    runtime: Runtime = "auto",
    schema: SchemaFile = None,
    wording: Wording = None,
    audience: Audience = "owner",
) -> None:
    """Talk on the terminal, or answer lines from a pipe. /reset starts again and /quit leaves."""
    callbacks = cancel, handoff, contact, ledger
    agent = load_agent(model, database, book, domains, confirm, *callbacks, runtime, schema, wording, audience)
    report(agent)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    console, notes = Console(highlight=False, soft_wrap=True), Console(stderr=True, highlight=False, markup=False)
    if sys.stdin.isatty():
        notes.print(f"{agent.greeting} (/reset starts again, /quit leaves.)")
    conversation = agent.conversation()
    for line in _lines():
        command = line.strip().removeprefix("\ufeff").lower()
        if command in ("/quit", "/exit"):
            break
        if (latest := agent.refreshed()) is not agent:
            agent, conversation = latest, _carried_on(conversation, latest, notes)
        if command == "/reset":
            conversation = agent.conversation()
            notes.print("Starting again.")
        elif as_json:
            print(json.dumps(asdict(conversation.say(line))), flush=True)
        else:
            console.print(_shown(conversation.say(line), agent.database.schema))


def _carried_on(conversation: "Conversation", agent: "Agent", notes: Console) -> "Conversation":
    try:
        return agent.conversation(conversation.record)
    except UniConvError:
        notes.print("The schema has changed, so the search starts again.")
        kept = {name: getattr(conversation.record, name) for name in ("id", "bookings", "contact")}
        return agent.conversation(type(conversation.record)(**kept))


def _lines() -> Iterator[str]:
    prompt = "you> " if sys.stdin.isatty() and sys.stdout.isatty() else ""
    if prompt:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its line editing, where there is one)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input(prompt)


def _beyond_the_state(query: Query, values: dict[str, str], schema: "Schema") -> list[str]:
    others = [
        c
        for c in query.conditions
        if "|".join(c.values) != values.get(c.column)
        or c.operator != state_operator(schema.slot(query.domain, c.column))
    ]
    order = [f"sorted by {query.sort.column}{', descending' * query.sort.descending}"] if query.sort else []
    filters = [English(schema, query.domain).filters([one]) for one in query.filters]
    return [*map(in_signs, others), *filters, *order]


def _shown(turn: "AgentTurn", schema: "Schema") -> Text:
    parts = {domain: [f"{slot}={value}" for slot, value in slots.items()] for domain, slots in turn.state.items()}
    if turn.query and (beyond := _beyond_the_state(turn.query, turn.state.get(turn.query.domain, {}), schema)):
        parts.setdefault(turn.query.domain, []).extend(beyond)
    details = [f"{domain}: {', '.join(own)}" for domain, own in parts.items()]
    if (
        turn.domain
        and turn.match_count is not None
        and turn.query
        and (turn.query.conditions or turn.query.filters or turn.query.sort or turn.domain in turn.state)
    ):
        names = [schema.domains[turn.domain].name_of(row) for row in turn.matches[:_NAMES_SHOWN]] + ["..."] * (
            turn.match_count > _NAMES_SHOWN
        )
        details.append(f"{turn.match_count} {'match' if turn.match_count == 1 else 'matches'}: {', '.join(names)}")
    lines = "".join(f"\n     {detail.removesuffix(': ')}" for detail in details)
    reply = re.sub(r"(?:(?<=:)|;) (?=\(\d+\) )", "\n     ", turn.reply)  # A numbered list gets a line for each row.
    return Text.assemble(("bot> ", "bold"), reply, (lines, "dim"))
