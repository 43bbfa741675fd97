"""`uniconv serve`"""

import logging
import os
import socket
from typing import Annotated

import typer

from uniconv_hf.cli import options as o
from uniconv_hf.cli.agent import load_agent, report
from uniconv_hf.cli.logs import keep_messages_out
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import is_postgres, shown

logger = logging.getLogger(__name__)


def serve(
    model: o.Model = None,
    database: o.Tables = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 5005,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    store: Annotated[
        str,
        typer.Option(
            metavar="FILE|URL",
            envvar="UNICONV_STORE",
            help="Where conversations are kept: a SQLite file, or a PostgreSQL URL that several servers may share.",
        ),
    ] = "conversations.sqlite",
    book: o.Book = None,
    domains: o.Domains = None,
    token: Annotated[
        str | None, typer.Option(envvar="UNICONV_TOKEN", help="A secret that the API and the page then require.")
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option("--cors", metavar="ORIGIN", help="A site that may call the API; may be repeated."),
    ] = None,
    page: Annotated[bool, typer.Option(help="Also serve the chat page.")] = True,
    confirm: o.Confirm = "doubtful",
    cancel: o.Cancel = None,
    handoff: o.Handoff = None,
    contact: o.Contact = None,
    ledger: o.LedgerFile = None,
    callback_seconds: o.CallbackSeconds = 15.0,
    runtime: o.Runtime = "auto",
    schema: o.SchemaFile = None,
    wording: o.Wording = None,
    embed: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site that may frame /chat/, which is then public; may be repeated."),
    ] = None,
    keep_days: Annotated[
        float | None, typer.Option(min=0.01, max=36500, help="Erase a conversation so many days after its last turn.")
    ] = None,
    log_messages: o.LogMessages = False,
    audience: o.Audience = "public",
) -> None:
    """Serve Rasa's REST channel and a chat page."""
    o.check_extra("fastapi", "uvicorn", "prometheus_client")
    if token is None and os.environ.get("UNICONV_TOKEN") == "":  # A secret that failed to load must not open it.
        raise UniConvError("UNICONV_TOKEN is set but empty; give it a secret, or unset it.")
    if is_postgres(store) and ledger and not is_postgres(ledger):
        logger.warning("The ledger is a file; unless every server has that very file, give --ledger the URL too.")
    import uvicorn

    from uniconv_hf.runtime.sessions import favour_batches
    from uniconv_hf.serve.api import create_app

    favour_batches()
    with _bound(host, port) as listener, keep_messages_out(not log_messages):
        callbacks = cancel, handoff, contact, ledger
        agent = load_agent(model, database, book, domains, confirm, *callbacks, runtime, schema, wording, audience)
        address, port = listener.getsockname()[:2]
        is_exposed = not (address.startswith("127.") or address == "::1")
        app = create_app(
            agent,
            store,
            token,
            origins or (),
            page,
            callback_seconds,
            embed=embed or (),
            keep_days=keep_days,
            is_exposed=is_exposed,
        )
        report(agent, lists_tables=True)
        if token is None and is_exposed:
            logger.warning("There is no --token, so /conversations is closed, and whoever reaches %s can chat.", host)
        listener.listen()
        name = f"[{host}]" if ":" in host else host
        logger.info("Serving on http://%s:%d, with conversations in %s.", name, port, shown(store))
        grace = round(2 * callback_seconds) + 5  # A change books, and then cancels.
        config = uvicorn.Config(app, log_config=None, log_level="warning", timeout_graceful_shutdown=grace)
        uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Taken before the model loads, but not yet listening. Naming TCP makes asyncio send replies without delay."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise UniConvError(
            f"Cannot listen on {host}, port {port} ({error.strerror}); give another --host or --port."
        ) from None
    return listener
