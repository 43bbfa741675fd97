"""Shows how far a pass over dialogues has come."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

logger = logging.getLogger(__name__)

Advance = Callable[[int], None]
_TURNS_A_LINE = 500


@contextmanager
def meter(label: str, total: int) -> Iterator[Advance]:
    """Gives a function that counts finished turns. A terminal gets a bar, and a log gets lines."""
    console, done = Console(stderr=True), 0

    def log(turns: int) -> None:
        nonlocal done
        done += turns
        if done % _TURNS_A_LINE < turns:
            logger.info("%s: %d of %d turns.", label, done, total)

    if not console.is_interactive:
        yield log
        return
    with Progress(console=console, transient=True) as progress:
        task = progress.add_task(label, total=total)
        yield lambda turns: progress.advance(task, turns)
