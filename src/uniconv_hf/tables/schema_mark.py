"""Notes that a schema hid something from visitors, so that no restart serves the same tables without it.

The note is in the cache, since the tables' folder may be read-only. It holds the schema's path and nothing of its text,
whose comments quote cells. Where the cache cannot be written there is no note.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from uniconv_hf.cache import cache_path
from uniconv_hf.errors import UniConvError


def check_schema_mark(place: str, schema: Path | None, hides: bool) -> None:
    """Call it with the schema that is in force for the tables at a `place`, and whether that `hides` anything.

    An owner who edits a schema until it hides nothing means that. One who moves it away may not.
    """
    mark = cache_path() / "served" / hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
    with suppress(OSError):
        if schema and hides:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.write_bytes(os.fsencode(schema.absolute()))
            return
        earlier = Path(os.fsdecode(mark.read_bytes()))
        if schema is None or schema.absolute().parent != earlier.parent:
            raise UniConvError(
                f"Visitors last got {place} under {earlier}, which hid some of it and is not in use; "
                f"put it back or give it as --schema. To go on without it, delete {mark}."
            )
        mark.unlink()
