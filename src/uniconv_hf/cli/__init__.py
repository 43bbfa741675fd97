"""The `uniconv` command. Each command imports its libraries when it runs, so that none waits for another's."""

import io
import logging
import os
import sys

import typer

from uniconv_hf.cli.bookings import bookings
from uniconv_hf.cli.chat import chat
from uniconv_hf.cli.data import check, example, prepare
from uniconv_hf.cli.init import init
from uniconv_hf.cli.mcp import mcp
from uniconv_hf.cli.push import push
from uniconv_hf.cli.review import review
from uniconv_hf.cli.scoring import evaluate, score
from uniconv_hf.cli.serve import serve
from uniconv_hf.cli.stores import forget, migrate
from uniconv_hf.cli.study import study
from uniconv_hf.cli.test import test
from uniconv_hf.cli.train import train
from uniconv_hf.cli.wording import wording
from uniconv_hf.errors import UniConvError

app = typer.Typer(
    help="A small task-oriented assistant that answers from your tables.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_FOR_BUILDERS = (chat, serve, mcp, init, wording, test, review, bookings, migrate, forget)
for command in (*_FOR_BUILDERS, example, check, train, evaluate, score, prepare, study, push):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    """Results go to standard output, and progress to standard error. A user's mistake is one line and exit code 2."""
    if os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1") == "1" and "transformers" in sys.modules:
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()  # It read the variable when it was imported.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("uniconv_hf").setLevel(logging.INFO)
    try:
        app(arguments, prog_name="uniconv")
    except (UniConvError, OSError) as error:
        print(f"Error: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(2)
