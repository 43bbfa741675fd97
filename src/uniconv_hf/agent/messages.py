"""What the agent takes as a message."""

from uniconv_hf.errors import UniConvError
from uniconv_hf.respond.phrasebook import Phrasebook, fixed

MAX_MESSAGE_CHARACTERS = 1000


def refusal(message: str, phrasebook: Phrasebook) -> str | None:
    """The reply to a message that is not read at all."""
    if len(message) > MAX_MESSAGE_CHARACTERS:
        return fixed("long_message", phrasebook, limit=f"{MAX_MESSAGE_CHARACTERS:,}")
    return None if message else fixed("empty_message", phrasebook)


def as_text(message: str) -> str:
    """Stripped, and without the lone surrogates that undecodable bytes leave, which JSON cannot hold."""
    if not isinstance(message, str):
        raise UniConvError(f"A message must be text, not {type(message).__name__}.")
    return message.strip().encode(errors="replace").decode()
