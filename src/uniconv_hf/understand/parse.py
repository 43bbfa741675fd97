"""All that was understood of a message, and the moves that a clause makes by its intent alone."""

from dataclasses import dataclass

from uniconv_hf.agent import moves as m
from uniconv_hf.reading import Intent
from uniconv_hf.understand.reader import Reading

BARE_MOVES: dict[Intent, m.Move] = {
    Intent.MUSE: m.Suppose(),
    Intent.NO: m.Deny(),
    Intent.DECLINE: m.Deny(of_booking=True),
    Intent.ANOTHER: m.Select(is_other=True),
    Intent.UNDO: m.Undo(),
    Intent.CLEAR: m.Drop(),
    Intent.LIST: m.List(),
    Intent.COUNT: m.List(only_count=True),
    Intent.CHANGE: m.Change(),
    Intent.CANCEL: m.Cancel(),
    Intent.STATUS: m.Status(),
    Intent.HUMAN: m.HandOff(),
    Intent.HELP: m.Greet(),
    Intent.THANKS: m.Close(),
    Intent.BYE: m.Close(is_final=True),
    Intent.FIND: m.Search(),
    Intent.PICK: m.Select(),
}


@dataclass(frozen=True)
class Parse:
    """Its query is in its moves. So are its other readings, as a `Doubt`, and the words left over, as `Unclear`."""

    domain: str
    moves: list[m.Move]
    reading: Reading | None = None
    is_untrained: bool = False
    """It speaks of a table or a column that the model was not trained on, or asks what the model never was."""
    confidence: float = 1.0
