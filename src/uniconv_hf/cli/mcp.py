"""`uniconv mcp`"""

import sys
from contextlib import closing, redirect_stdout
from typing import Annotated

import typer

from uniconv_hf.cli import options as o
from uniconv_hf.cli.agent import load_agent, report
from uniconv_hf.cli.logs import keep_messages_out


def mcp(
    model: o.Model = None,
    database: o.Tables = None,
    store: Annotated[
        str | None, typer.Option(metavar="FILE|URL", help="Where conversations are kept. Default: only until it ends.")
    ] = None,
    book: o.Book = None,
    domains: o.Domains = None,
    confirm: o.Confirm = "doubtful",
    cancel: o.Cancel = None,
    handoff: o.Handoff = None,
    contact: o.Contact = None,
    ledger: o.LedgerFile = None,
    callback_seconds: o.CallbackSeconds = 15.0,
    runtime: o.Runtime = "auto",
    schema: o.SchemaFile = None,
    wording: o.Wording = None,
    log_messages: o.LogMessages = False,
    audience: o.Audience = "owner",
) -> None:
    """Offer the agent to a Model Context Protocol client, on standard input and output."""
    o.check_extra("mcp", "prometheus_client")
    from uniconv_hf.serve.dispatcher import Dispatcher
    from uniconv_hf.serve.mcp import mcp_server
    from uniconv_hf.serve.store import open_store

    with redirect_stdout(sys.stderr):  # A callback's module may print.
        callbacks = cancel, handoff, contact, ledger
        agent = load_agent(model, database, book, domains, confirm, *callbacks, runtime, schema, wording, audience)
    report(agent)
    with keep_messages_out(not log_messages), closing(Dispatcher(agent, open_store(store), callback_seconds)) as desk:
        mcp_server(desk).run()
