"""Keeps what users wrote out of a server's log. Our own lines never quote it, but an error's text may."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _WithoutErrorText(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return f"{''.join(traceback.format_tb(trace))}{kind.__name__} (--log-messages adds its text)"


@contextmanager
def keep_messages_out(is_wanted: bool) -> Iterator[None]:
    formatters = {handler: handler.formatter for handler in logging.getLogger().handlers if is_wanted}
    for handler in formatters:
        handler.setFormatter(_WithoutErrorText())
    try:
        yield
    finally:
        for handler, formatter in formatters.items():
            handler.setFormatter(formatter)
