"""Runs statements in DuckDB, under limits of time and memory, where they can reach no file and no network.

A process has one DuckDB, since one takes tens of milliseconds to start. It stores nothing: each thread has a connection
of its own, which reads the tables' arrays in place. So a database that is no longer used needs no closing.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache

import duckdb
import numpy as np

from uniconv_hf.errors import QueryTooLarge

MAX_SECONDS = 5.0
MAX_MEMORY = "1GiB"
_OFF = ("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")
_PARSED = 512
_REMEMBERED = 64
"""So many relations stay registered with a connection, and so in memory."""

Arrays = Mapping[str, np.ndarray]

_threads = threading.local()
_starting = threading.Lock()


@cache
def _duckdb(process: int, memory: str) -> duckdb.DuckDBPyConnection:
    """A forked process must not share its parent's."""
    root = duckdb.connect(config={"temp_directory": "", "memory_limit": memory, "threads": 1})
    root.execute("; ".join(f"SET GLOBAL {setting} = false" for setting in _OFF))
    root.execute("SET GLOBAL lock_configuration = true")
    return root


def execute(
    sql: str, values: Mapping[str, object], relations: Mapping[str, Arrays], is_small: bool
) -> list[np.ndarray]:
    """The result's columns, in which NULL is NaN. A statement that `is_small` is spared the cost of a timer."""
    connection, registered = _connection()
    for name, arrays in relations.items():
        if registered.pop(name, None) is not arrays:
            connection.register(name, arrays)
        registered[name] = arrays
    for name in list(registered)[: -max(_REMEMBERED, len(relations))]:
        connection.unregister(name)
        del registered[name]
    try:
        with _limited(None if is_small else connection.interrupt):
            columns = connection.execute(_threads.parsed(sql)[0], values).fetchnumpy().values()
    except duckdb.InterruptException:
        raise QueryTooLarge(f"That takes over {MAX_SECONDS:g} seconds to work out; ask about fewer rows.") from None
    except (duckdb.OutOfMemoryException, MemoryError):
        raise QueryTooLarge(f"That takes over {MAX_MEMORY} of memory to work out; ask about fewer rows.") from None
    return [np.ma.filled(own.astype(float), np.nan) if hasattr(own, "mask") else np.asarray(own) for own in columns]


def _connection() -> tuple[duckdb.DuckDBPyConnection, dict[str, Arrays]]:
    with _starting:
        root = _duckdb(os.getpid(), MAX_MEMORY)
        if getattr(_threads, "root", None) is not root:
            _threads.root, _threads.connection, _threads.registered = root, root.cursor(), {}
            _threads.parsed = lru_cache(_PARSED)(_threads.connection.extract_statements)
    return _threads.connection, _threads.registered


@contextmanager
def _limited(interrupt: Callable[[], None] | None) -> Iterator[None]:
    if interrupt is None:
        yield
        return
    timer = threading.Timer(MAX_SECONDS, interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
