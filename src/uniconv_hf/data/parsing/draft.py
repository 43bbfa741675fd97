"""A program in parts, so that its scope and what it repeats of the previous query can be settled last."""

from dataclasses import dataclass

from uniconv_hf.data.parsing.notation import quoted


class Unsure(Exception):
    """The labels do not settle the program, so the message is left out."""


@dataclass(frozen=True)
class Draft:
    """Each item is written in the notation of docs/programs.md."""

    table: str
    asks_free: bool = False
    compares: bool = False
    select: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    check: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    limit: tuple[str, ...] = ()
    place: tuple[str, ...] = ()
    per: tuple[str, ...] = ()
    pick: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    any: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()

    def program(self, scope: str) -> str:
        words = [scope, *["free"] * self.asks_free, f"@{self.table}", *["compare"] * self.compares]
        for keyword in "select where check group order limit place per pick drop any unknown topic".split():
            if items := getattr(self, keyword):
                words += [keyword, *dict.fromkeys(items)]
        return " ".join(words)


def pointer(message: str, start: int, end: int) -> str:
    """Raises `Unsure` unless these characters are whole words that the notation can hold."""
    text, edges = message[start:end], (message[max(start - 1, 0) : start + 1], message[end - 1 : end + 1])
    if not text or text != text.strip() or "[" in text or "]" in text:
        raise Unsure(f"{text!r} cannot be quoted")
    if (start and edges[0].isalnum()) or (end < len(message) and edges[1].isalnum()):
        raise Unsure(f"{text!r} is part of a word")
    return quoted(message, start, end) if text.lower() in message[: end - 1].lower() else f"[{text}]"
