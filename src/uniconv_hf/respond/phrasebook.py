"""The plain sentences by name, and a builder's own wordings of them."""

import difflib
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import read_yaml

FORMAT_VERSION = 1
SENTENCES = Path(__file__).with_name("sentences.yaml")
MAX_SENTENCE_CHARACTERS = 1000
_PART = re.compile(r"\{([^{}]*)\}")
_NEEDED = {"booking", "bookings", "reference"}
"""A yes to a sentence without them would be no consent, and a confirmation without them no use."""

Phrasebook = Mapping[str, str]
"""The sentences that a builder has changed."""


@cache
def standard() -> dict[str, str]:
    return {name: text for name, text in read_yaml(SENTENCES).items() if name != "format_version"}


def with_parts(text: str, part: Callable[[str], str]) -> str:
    """In one pass, so that a part is never read for placeholders. An empty one takes the space before it along."""
    return re.sub(f"( ?){_PART.pattern}", lambda found: (own := part(found[2])) and found[1] + own, text).strip()


def fixed(name: str, phrasebook: Phrasebook, **parts: str) -> str:
    """A sentence whose parts are finished text."""
    return with_parts(phrasebook.get(name, standard()[name]), parts.__getitem__)


def read_phrasebook(wording: Phrasebook | str | Path | None) -> Phrasebook:
    if wording is None:
        return {}
    place = "wording" if isinstance(wording, Mapping) else Path(wording).expanduser()
    if isinstance(place, Path) and not place.is_file():
        raise UniConvError(f"No wording file at {str(wording)!r}; `uniconv wording` prints one to start from.")
    stated = (read_yaml(place, is_strict=True) if isinstance(place, Path) else wording) or {}
    if not isinstance(stated, Mapping):
        raise UniConvError(f'{place} must have a line for each sentence, such as greeting: "Hello!".')
    if str(version := stated.get("format_version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise UniConvError(f"{place} has format_version {version}, which this release cannot read; upgrade uniconv-hf.")
    phrasebook: dict[str, str] = {}
    for written, text in stated.items():
        if (name := str(written).strip().lower()) == "format_version":
            continue
        if problem := _problem(name, text):
            raise UniConvError(f"{place}: {problem}.")
        if (text := " ".join(text.split())) != standard()[name]:
            phrasebook[name] = text
    return phrasebook


def _problem(name: str, text: object) -> str | None:
    if name not in standard():
        close = difflib.get_close_matches(name, standard(), 1)
        return (
            f"there is no sentence {name!r}; {f'did you mean {close[0]}' if close else '`uniconv wording` lists them'}"
        )
    if not isinstance(text, str) or not text.strip():
        return f"{name} must be a sentence; put it in quotes"
    if len(text) > MAX_SENTENCE_CHARACTERS:
        return f"{name} is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters; shorten it"
    known, used = _PART.findall(standard()[name]), _PART.findall(text)
    if unknown := [part for part in used if part not in known]:
        allowed = ", ".join(f"{{{part}}}" for part in known) or "none"
        return f"{name} has no placeholder {{{unknown[0]}}}; it can have {allowed}"
    if {"{", "}"} & set(_PART.sub("", text)):
        return f"{name} has a brace without its partner; write a placeholder as {{name}}"
    if lacking := _NEEDED & set(known) - set(used):
        return f"{name} must keep {{{min(lacking)}}}, or the user would not know what is booked"
    return None
