"""`uniconv serve`"""

import logging
import os
import socket
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli.agent import load_agent
from uniconv_hf.cli.options import Book, Cancel, Confirm, Contact, Domains, Handoff, LedgerFile, Model, Tables
from uniconv_hf.errors import UniConvError

logger = logging.getLogger(__name__)


def serve(
    model: Model = None,
    database: Tables = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 5005,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    store: Annotated[Path, typer.Option(help="The SQLite file of conversations.")] = Path("conversations.sqlite"),
    book: Book = None,
    domains: Domains = None,
    token: Annotated[
        str | None, typer.Option(envvar="UNICONV_TOKEN", help="A secret that the API and the page then require.")
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option("--cors", metavar="ORIGIN", help="A site that may call the API; may be repeated."),
    ] = None,
    page: Annotated[bool, typer.Option(help="Also serve the chat page.")] = True,
    confirm: Confirm = "doubtful",
    cancel: Cancel = None,
    handoff: Handoff = None,
    contact: Contact = None,
    ledger: LedgerFile = None,
    callback_seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long a callback may take.")] = 15.0,
) -> None:
    """Serve Rasa's REST channel and a chat page."""
    if lacking := [name for name in ("fastapi", "uvicorn", *["gradio"] * page) if not find_spec(name)]:
        raise UniConvError(f"Serving needs {lacking[0]}; install the package with its extra, as uniconv-hf[serve].")
    if (
        os.environ.get("UNICONV_TOKEN") == "" and token is None
    ):  # A secret that failed to load must not open the server.
        raise UniConvError("UNICONV_TOKEN is set but empty; give it a secret, or unset it.")
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    import uvicorn

    from uniconv_hf.serve.api import create_app

    with _bound(host, port) as listener:
        agent = load_agent(model, database, book, domains, confirm, cancel, handoff, contact, ledger)
        app = create_app(agent, store, token, origins or (), page, callback_seconds)
        address, port = listener.getsockname()[:2]
        if token is None and not (address.startswith("127.") or address == "::1"):
            logger.warning("There is no --token, so whoever reaches %s can read and erase conversations.", host)
        listener.listen()
        logger.info(
            "Serving on http://%s:%d, with conversations in %s.", f"[{host}]" if ":" in host else host, port, store
        )
        grace = round(2 * callback_seconds) + 5  # A change books, and then cancels.
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=grace)).run([listener])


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
